import { defineTool, HubError, type Tool } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import {
  BREAKPOINT_TYPES,
  type Breakpoint,
  type BreakpointRequest,
  type Breakpoints,
  type NumberedRequest,
  numbered,
} from "../breakpoints.ts";
import type { CreatorLink } from "../creator/link.ts";
import { isFor, isOnlyFor, languagesOf } from "../languages.ts";
import { placeInScripts } from "../placement.ts";
import { checkScriptRequest, scriptPath } from "../script/requests.ts";
import type { Session } from "../session.ts";
import type { Sessions } from "../sessions.ts";
import { checkExpression, checkLine, checkSymbol, hex, parseAddress } from "../untrusted.ts";
import { appArgument, languageArgument } from "./shared.ts";

const count = z.int().max(2 ** 31 - 1);
const Arguments = z.object({
  type: z.enum(BREAKPOINT_TYPES).optional(),
  file: z.string().optional(),
  line: count.min(1).optional(),
  function: z.string().optional(),
  address: z.string().optional(),
  size: count.min(1).max(4096).optional(),
  expression: z.string().optional(),
  language: languageArgument,
  condition: z.string().optional(),
  ignore_count: count.min(0).optional(),
  enabled: z.boolean().optional(),
  one_shot: z.boolean().optional(),
  app: appArgument,
});

const LOCATION_FIELDS = ["file", "line", "function", "address", "size", "expression"] as const;
type LocationField = (typeof LOCATION_FIELDS)[number];
const LOCATIONS: Record<BreakpointRequest["type"], LocationField[]> = {
  fileAndLine: ["file", "line"],
  function: ["function"],
  address: ["address"],
  throw: [],
  catch: [],
  main: [],
  watchAddress: ["address"],
  watchExpression: ["expression"],
};

function toRequest(args: Omit<z.output<typeof Arguments>, "app">): BreakpointRequest {
  const given = LOCATION_FIELDS.filter((field) => args[field]);
  const type =
    args.type ?? BREAKPOINT_TYPES.find((name) => LOCATIONS[name][0] === given[0] && given[0]) ?? "fileAndLine";
  const needed = LOCATIONS[type];
  const stray = given.filter((field) => !needed.includes(field) && !(field === "size" && type === "watchAddress"));
  if (stray.length > 0 || needed.some((field) => !given.includes(field))) {
    const takes = needed.length > 0 ? needed.join(" and ") : "no location";
    const got = given.join(", ") || "none";
    throw new HubError("INVALID_ARGUMENT", `A breakpoint of type ${type} takes ${takes}, but got ${got}.`);
  }
  const native = languagesOf({ ...args, type }).includes("native");
  const file = args.file ? checkLine("file", args.file) : undefined;
  return {
    type,
    language: args.language,
    file: file && !native ? scriptPath(file) : file,
    line: args.line,
    function: args.function ? checkSymbol("function", args.function) : undefined,
    address: args.address ? hex(parseAddress(args.address)) : undefined,
    size: args.size,
    expression: args.expression ? checkExpression("expression", args.expression) : undefined,
    condition: args.condition ? (native ? checkExpression : checkLine)("condition", args.condition) : undefined,
    ignore_count: args.ignore_count,
    enabled: args.enabled ?? true,
    one_shot: args.one_shot ?? false,
  };
}

/** A wrapper that starts the program as a child keeps the debugger to itself. */
function refuseWrapper({ app, native: backend }: Session): void {
  if (backend?.pid === undefined || app.pid === undefined || app.pid === backend.pid) return;
  throw new HubError(
    "UNSUPPORTED",
    `The debugger holds the wrapper (pid ${backend.pid}) and not the program that it started (pid ${app.pid}). Let the wrapper exec the program, or launch without debug and call debugger_start with app.`,
  );
}

function notDebugged(app: string): HubError {
  return new HubError("INVALID_STATE", `${app} is not being debugged. Call debugger_start with this app first.`);
}

export function breakpointTools(sessions: Sessions, creator: CreatorLink): Tool[] {
  /** Without a session they are the IDE's, or those that wait. */
  async function outsideSessions(signal: AbortSignal): Promise<Breakpoints> {
    return creator.configured ? creator.breakpoints(signal) : sessions.waiting;
  }

  async function locate(app: string | undefined, signal: AbortSignal): Promise<[Breakpoints, Session | undefined]> {
    await creator.discover(signal);
    const session = sessions.choose(app);
    if (session !== undefined) return [session.breakpoints, session];
    if (app && sessions.waiting.requests.length === 0) throw notDebugged(app);
    return [await outsideSessions(signal), undefined];
  }

  async function place(request: NumberedRequest, app: string | undefined, signal: AbortSignal): Promise<Breakpoint> {
    if (isOnlyFor("python", request)) await sessions.hub.discover(signal);
    const inScript = await placeInScripts(sessions, request, app);
    if (inScript !== undefined) return inScript;
    if (!isFor("native")(request) && !creator.configured) return sessions.waiting.add(request);
    // From here on a native debugger may get it, whatever its language.
    if (request.condition) checkExpression("condition", request.condition);
    await creator.discover(signal);
    const session = sessions.choose(app, ({ native }) => native !== undefined);
    if (session?.native === undefined) {
      if (app) throw notDebugged(app);
      return (await outsideSessions(signal)).add(request);
    }
    refuseWrapper(session);
    session.require(request.type === "watchExpression" ? "watchpoints_by_expression" : "breakpoints", session.native);
    return session.breakpoints.add(request, session.backend === session.native ? session.place : undefined);
  }

  const add = defineTool({
    name: "debugger_add_breakpoint",
    description:
      "Break at a C++, Python or QML line, a function, and more. One set with no session waits for the next.",
    profile: "core",
    effect: "change",
    input: Arguments,
    async run({ app, ...args }, { signal }) {
      const request = toRequest(args);
      await checkScriptRequest(request, sessions.settings.allowCalls);
      const { id, pending, actual_line, message } = await place(numbered(request), app, signal);
      return { data: { success: true, id, pending, actual_line, message } };
    },
  });

  const list = defineTool({
    name: "debugger_get_breakpoints",
    description: "List the breakpoints, with their hits and whether they are still pending.",
    profile: "automation",
    effect: "read",
    input: z.object({ app: appArgument }),
    async run({ app }, { signal }) {
      const [breakpoints] = await locate(app, signal);
      const own = await breakpoints.list();
      const waiting = (await sessions.waiting.list()).filter(({ id }) => !own.some((each) => each.id === id));
      return { data: { breakpoints: [...own, ...waiting] } };
    },
  });

  const remove = defineTool({
    name: "debugger_delete_breakpoint",
    description: "Delete a breakpoint.",
    profile: "core",
    effect: "change",
    input: z.object({ id: z.int(), app: appArgument }),
    async run({ id, app }, { signal }) {
      const [breakpoints, session] = await locate(app, signal);
      // What an ended run keeps for its restart can be deleted without naming it.
      const kept = session || creator.configured ? undefined : sessions.lastEnded()?.breakpoints;
      const waited = await sessions.waiting.remove(id);
      const success = (await breakpoints.remove(id)) || (await kept?.remove(id)) || waited;
      return { data: { success, message: success ? undefined : `There is no breakpoint ${id}.` } };
    },
  });

  return [add, list, remove];
}
