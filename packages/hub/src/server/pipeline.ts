import type { CallToolResult } from "@modelcontextprotocol/server";
import {
  CALL_DEADLINE_MS,
  DEFAULT_PATIENCE_MS,
  type ErrorCode,
  type Fields,
  type Hub,
  HubError,
  MAX_WAIT_MS,
  messageOf,
  type Reply,
  replyCharacters,
  TIMED_OUT,
  type Tool,
  within,
} from "@qt-mcp-hub/protocol";
import { EventEmitter } from "eventemitter3";
import type { Applications } from "../apps/applications.ts";
import type { Inbox } from "../apps/notices.ts";
import { runOnApplication } from "./app-call.ts";
import { parseArguments } from "./arguments.ts";
import { chooseApplication, ownerOfIds } from "./choose.ts";
import { passwordsOf } from "./passwords.ts";
import type { Registry } from "./registry.ts";
import { render } from "./reply.ts";
import { adviceOnUnlisted, innerCall } from "./unlisted.ts";

/** A short `timeout_ms` bounds a wait for a condition. It does not make a busy GUI thread a frozen one. */
const LEAST_PATIENCE_MS = 2_000;

const NOTICES_TOLD_BY: Partial<Record<ErrorCode, string[]>> = {
  APPLICATION_EXITED: ["exited"],
  APPLICATION_PAUSED: ["paused"],
  LAUNCH_FAILED: ["exited"],
};

export interface Caller {
  signal: AbortSignal;
  progress(message: string): void;
}

/** One call by a client. `args` are as given, so they may hold a password. */
export interface CallRecord {
  readonly id: number;
  readonly tool: string;
  readonly args: Fields;
  readonly startedAt: number;
  app?: string;
  durationMs?: number;
  error?: { code: ErrorCode; message: string };
}

interface Trace {
  tool?: Tool;
  app?: string;
  maxTokens?: number;
}

/** An adapter in plain JavaScript has had no compiler to tell it. */
function isReply(reply: Partial<Reply> | undefined): boolean {
  return typeof reply?.data === "object" && reply.data !== null;
}

/** The tool and arguments that a client means. */
function requestOf(name: string, given: Fields): { name: string; args: Fields; refusal?: unknown } {
  // Gemini CLI adds this to every schema, to order its own calls, and passes it on.
  // https://github.com/google-gemini/gemini-cli/pull/21933
  const { wait_for_previous: _, ...args } = given;
  try {
    return innerCall(name, args);
  } catch (refusal) {
    return { name, args: {}, refusal };
  }
}

/** The one way from a tool's name and arguments to its reply. */
export class Pipeline {
  readonly events = new EventEmitter<{ started: [CallRecord]; finished: [CallRecord] }>();
  #count = 0;

  constructor(
    private readonly hub: Hub,
    private readonly registry: Registry,
    private readonly applications: Applications,
  ) {}

  /** For the hub's own features: any tool whatever the toolset, with failures thrown as `HubError`. */
  async execute(name: string, args: Fields, caller: Caller): Promise<Reply> {
    return this.#run(this.registry.find(name, "hub"), args, caller, {});
  }

  /** For a client. It never throws. */
  async answer(calledName: string, calledArgs: Fields, caller: Caller, inbox: Inbox): Promise<CallToolResult> {
    const { name, args, refusal } = requestOf(calledName, calledArgs);
    const record: CallRecord = { id: ++this.#count, tool: name, args, startedAt: Date.now() };
    const started = performance.now();
    this.events.emit("started", record);
    const trace: Trace = {};
    const passwords = passwordsOf(this.hub);
    let reply: Reply;
    try {
      if (refusal) throw refusal;
      trace.tool = this.registry.find(name, "client");
      reply = await this.#run(trace.tool, args, caller, trace);
      if (!isReply(reply)) throw new Error("it returned no {data} object");
    } catch (thrown) {
      const { code, message, details } = this.#asHubError(thrown, name);
      record.error = { code, message: passwords.mask(message) };
      if (typeof details.app === "string") record.app = details.app;
      reply = { data: { error: { code, message, ...details } }, covers: NOTICES_TOLD_BY[code] };
    }
    record.app ??= trace.app ?? (typeof reply.data.app === "string" ? reply.data.app : undefined);
    record.durationMs = performance.now() - started;
    this.events.emit("finished", record);
    this.hub.logger.debug({ tool: name, ms: record.durationMs, error: record.error?.code }, "call");

    const canAskForMore = trace.tool !== undefined && "max_tokens" in trace.tool.input.shape;
    const data = trace.tool?.showsDebugData ? passwords.maskInDebugger(reply.data) : passwords.maskIn(reply.data);
    reply = { ...reply, data, outline: passwords.maskIn(reply.outline) };
    return render(reply, {
      isError: record.error !== undefined,
      // Nobody reads the reply to a cancelled call, so the news waits for the next one.
      events: caller.signal.aborted ? [] : passwords.maskIn(inbox.take(record.app, reply.covers ?? [])),
      characters: replyCharacters(trace.maxTokens),
      remedy: canAskForMore ? "Ask for less, or raise max_tokens." : "Ask for less at a time.",
      advise: (text) => adviceOnUnlisted(text, name, this.registry),
    });
  }

  async #run(tool: Tool, given: Fields, caller: Caller, trace: Trace): Promise<Reply> {
    const { app: id, ...own } = given;
    const args = parseArguments(tool.name, tool.input, tool.needs ? own : given);
    if (tool.needs && id !== undefined && id !== null && typeof id !== "string") {
      throw new HubError("INVALID_ARGUMENT", `${tool.name}: app must be an id from hub_launch or hub_status.`);
    }
    if (typeof args.max_tokens === "number") trace.maxTokens = args.max_tokens;
    const asked = typeof args.timeout_ms === "number" ? args.timeout_ms : DEFAULT_PATIENCE_MS;
    const timeoutMs = Math.min(Math.max(asked, LEAST_PATIENCE_MS), MAX_WAIT_MS);
    const deadline = Date.now() + CALL_DEADLINE_MS;

    const reply = await within(CALL_DEADLINE_MS, caller.signal, async (signal) => {
      const call = { hub: this.hub, signal, timeoutMs, deadline, progress: caller.progress };
      if (!tool.needs) return tool.run(args, call);
      const { adapters } = this.registry;
      const named = typeof id === "string" && id !== "" ? id : ownerOfIds(args, this.applications);
      const app = await chooseApplication(tool.needs, named, { applications: this.applications, adapters }, signal);
      trace.app = app.id;
      return runOnApplication(tool, args, app, adapters, call);
    });
    if (reply !== TIMED_OUT) return reply;
    throw new HubError(
      "TIMEOUT",
      `${tool.name} did not finish within ${CALL_DEADLINE_MS} ms. Ask for less in one call.`,
    );
  }

  #asHubError(thrown: unknown, tool: string): HubError {
    if (thrown instanceof HubError) return thrown;
    this.hub.logger.warn({ err: thrown, tool }, "internal error");
    return new HubError(
      "INTERNAL_ERROR",
      `${tool} failed: ${messageOf(thrown)}. This is a bug; the server's stderr has the stack.`,
    );
  }
}
