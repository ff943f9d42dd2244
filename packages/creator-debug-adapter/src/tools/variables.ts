import {
  type AppCall,
  defineAppTool,
  type Fields,
  HubError,
  messageOf,
  type Reply,
  type Tool,
} from "@qt-mcp-hub/protocol";
import { z } from "zod";
import type { Place, Variables } from "../backend.ts";
import { confines, permissionFor } from "../memory-policy.ts";
import type { Session } from "../session.ts";
import type { Sessions } from "../sessions.ts";
import { checkExpression, checkLine } from "../untrusted.ts";
import {
  continuation,
  DATA_TIMEOUT_MS,
  fitting,
  OPERATION_TIMEOUT_MS,
  offsetArgument,
  timeoutArgument,
} from "./shared.ts";

const CHILDREN_A_PAGE = 50;
const DISPLAY_FORMATS = [0, 5, 7, 12, 22, 23, 24, 25];
const UNREADABLE = /Cannot access memory|cannot be read/;
const NO_CHILDREN = { offset: 0, limit: 0 };

/** A script's back end parses the text itself. */
function checked({ target: session }: AppCall<Session>, what: string, text: string): string {
  return session.backend.language === "native" ? checkExpression(what, text) : checkLine(what, text);
}

async function atStop(
  { target: session, signal }: AppCall<Session>,
  timeoutMs: number,
  load: (variables: Variables, place: Place) => Promise<Fields>,
): Promise<Reply> {
  const { environment } = session.backend;
  const { policy } = session.setup;
  // To gdb, memory outside the policy's ranges is simply unreadable.
  const rule = confines(policy, environment.target_kind)
    ? permissionFor(policy, environment.target_kind).permission_reason
    : undefined;
  try {
    const data = await session.read(timeoutMs, signal, (place) => load(session.backend.variables, place));
    const { valueCaveat } = session.backend;
    return {
      data: { ...data, caveat: valueCaveat ?? (rule && UNREADABLE.test(JSON.stringify(data)) ? rule : undefined) },
    };
  } catch (error) {
    if (rule === undefined || !UNREADABLE.test(messageOf(error))) throw error;
    throw new HubError("PERMISSION_DENIED", `${messageOf(error)}. ${rule}`);
  }
}

export function listVariables(
  call: AppCall<Session>,
  { include_watchers = false, offset = 0, timeout_ms = DATA_TIMEOUT_MS },
): Promise<Reply> {
  return atStop(call, timeout_ms, async (variables, place) => {
    const rest = (await variables.list(place, include_watchers)).slice(offset);
    const shown = fitting(rest);
    const [frame] =
      rest.length + offset > 0 ? [] : await call.target.backend.stack(place.thread, { offset: place.frame, limit: 1 });
    const note =
      frame && frame.file === undefined
        ? "This frame has no debug information. Select a frame that has a file, or rebuild with -g."
        : undefined;
    return { variables: shown, ...continuation(offset, shown.length, rest.length > shown.length), note };
  });
}

export function variableTools(sessions: Sessions): Tool[] {
  const paused = { needs: sessions, when: "alive" } as const;
  const inameArgument = z.string().min(1);

  const list = defineAppTool({
    name: "debugger_get_variables",
    description: "The selected frame's arguments and locals, Qt types decoded.",
    profile: "core",
    effect: "read",
    ...paused,
    input: z.object({ include_watchers: z.boolean().optional(), offset: offsetArgument, timeout_ms: timeoutArgument }),
    run: (query, call) => listVariables(call, query),
  });

  const get = defineAppTool({
    name: "debugger_get_variable",
    description: "One variable with a page of its children.",
    profile: "core",
    effect: "read",
    ...paused,
    input: z.object({
      iname: inameArgument.describe("Like local.list.0"),
      offset: offsetArgument,
      limit: z.int().min(0).max(1000).optional(),
      timeout_ms: timeoutArgument,
    }),
    run: ({ iname, offset = 0, limit = CHILDREN_A_PAGE, timeout_ms = DATA_TIMEOUT_MS }, call) =>
      atStop(call, timeout_ms, async (variables, place) => {
        const { children = [], ...variable } = await variables.get(place, checkLine("iname", iname), { offset, limit });
        const shown = fitting(children, undefined, JSON.stringify(variable).length);
        const more = offset + shown.length < (variable.child_count ?? 0);
        return { variable: { ...variable, children: shown }, ...continuation(offset, shown.length, more) };
      }),
  });

  const set = defineAppTool({
    name: "debugger_set_variable",
    description: "Write a variable whose value_editable is true, and read it back.",
    profile: "automation",
    effect: "change",
    ...paused,
    input: z.object({ iname: inameArgument, value: z.string() }),
    run: ({ iname, value }, call) =>
      atStop(call, OPERATION_TIMEOUT_MS, async (variables, place) => {
        call.target.require("execution_control");
        await variables.set(place, checkLine("iname", iname), checked(call, "value", value));
        return { success: true, value: (await variables.get(place, iname, NO_CHILDREN)).value };
      }),
  });

  const evaluate = defineAppTool({
    name: "debugger_evaluate_expression",
    description: "Evaluate an expression in the selected frame. No assignments; calls only if the server allows them.",
    profile: "automation",
    get effect() {
      return sessions.allowsCalls ? "change" : "read";
    },
    ...paused,
    input: z.object({ expression: z.string() }),
    run: ({ expression }, call) =>
      atStop(call, OPERATION_TIMEOUT_MS, async (variables, place) => ({
        expression,
        ...(await variables.evaluate(place, checked(call, "expression", expression))),
      })),
  });

  const watch = defineAppTool({
    name: "debugger_add_watch_expression",
    description: "Keep an expression for debugger_get_variables with include_watchers; expand it by its iname.",
    profile: "diagnostics",
    effect: "session",
    ...paused,
    input: z.object({ expression: z.string(), name: z.string().optional() }),
    run: ({ expression, name }, call) =>
      atStop(call, DATA_TIMEOUT_MS, async (variables) => ({
        iname: await variables.watch(
          checked(call, "expression", expression),
          name ? checkLine("name", name) : undefined,
        ),
      })),
  });

  const unwatch = defineAppTool({
    name: "debugger_remove_watch_expression",
    description: "Remove a watch expression.",
    profile: "diagnostics",
    effect: "session",
    ...paused,
    input: z.object({ iname: inameArgument }),
    run: ({ iname }, call) =>
      atStop(call, DATA_TIMEOUT_MS, async (variables) => ({
        success: await variables.unwatch(checkLine("iname", iname)),
      })),
  });

  const format = defineAppTool({
    name: "debugger_set_display_format",
    description:
      "Set a variable's display_value: 0 auto, 5 Latin-1, 7 UTF-8, 12 array of 10, 22 dec, 23 hex, 24 bin, 25 oct.",
    profile: "diagnostics",
    effect: "session",
    ...paused,
    input: z.object({ iname: inameArgument, format: z.int() }),
    run: ({ iname, format: code }, call) =>
      atStop(call, DATA_TIMEOUT_MS, async (variables, place) => {
        if (!DISPLAY_FORMATS.includes(code)) {
          throw new HubError("INVALID_ARGUMENT", `format is ${code}; use one of ${DISPLAY_FORMATS.join(", ")}.`);
        }
        await variables.get(place, checkLine("iname", iname), NO_CHILDREN);
        await variables.setFormat(iname, code);
        return { success: true, display_value: (await variables.get(place, iname, NO_CHILDREN)).display_value };
      }),
  });

  return [list, get, set, evaluate, watch, unwatch, format];
}
