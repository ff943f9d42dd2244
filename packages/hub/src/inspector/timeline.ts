import { within } from "@qt-mcp-hub/protocol";
import { EventEmitter } from "eventemitter3";
import type { CallRecord, Pipeline } from "../server/pipeline.ts";
import { shorten } from "../ui/locate/text.ts";
import { raisedSince } from "./lines.ts";
import { CALLS_SHOWN, type CallSummary } from "./messages.ts";
import { redact, redactMessage } from "./redact.ts";
import type { ShownRuns } from "./runs.ts";

const LONGEST_TOOL_NAME = 80;
const LONGEST_MESSAGE = 500;

/** The latest calls since the inspector was opened. It keeps nothing that it would not show. */
export class Timeline {
  readonly events = new EventEmitter<{ changed: []; idle: [] }>();
  readonly #calls = new Map<number, CallSummary>();
  /** Their tools, by the calls' ids. */
  readonly #running = new Map<number, string>();

  constructor(
    pipeline: Pipeline["events"],
    private readonly runs: ShownRuns,
  ) {
    pipeline.on("started", (record) => {
      this.#running.set(record.id, record.tool);
      this.#record(record);
    });
    pipeline.on("finished", (record) => {
      this.#running.delete(record.id);
      this.#record(record);
      if (this.#running.size === 0) this.events.emit("idle");
    });
  }

  get calls(): CallSummary[] {
    return [...this.#calls.values()];
  }

  /** The inspector's own readings would show up in a profile as the application's work. */
  get isProfiling(): boolean {
    return [...this.#running.values()].includes("qt_profile");
  }

  /** Resolves when no call runs, or when the time is up, since a long wait should be watched too. */
  async idle(timeoutMs: number, signal: AbortSignal): Promise<void> {
    if (this.#running.size === 0) return;
    await within(timeoutMs, signal, (scope) => {
      return new Promise<void>((resolve) => {
        this.events.on("idle", resolve);
        scope.addEventListener("abort", () => this.events.off("idle", resolve));
      });
    });
  }

  #record({ id, tool, args, app, startedAt, durationMs, error }: CallRecord): void {
    const redacted = redact(tool, args);
    const { summary, withheld } = redacted;
    // The pipeline knows the application only at the end.
    const run = this.runs.find(app ?? (typeof args.app === "string" ? args.app : undefined));
    if (run) this.runs.noteUse(run.id);
    const raised = run && durationMs !== undefined ? raisedSince(run, startedAt) : [];
    const call: CallSummary = {
      id,
      tool: shorten(tool, LONGEST_TOOL_NAME),
      app: run?.id,
      args: summary,
      startedAt,
      durationMs,
      error: error && {
        code: error.code,
        message: withheld ? undefined : shorten(redactMessage(error.message, redacted), LONGEST_MESSAGE),
      },
      raised: raised[0] && { ...raised[0], count: raised.length },
    };
    this.#calls.set(id, call);
    const [oldest = id] = this.#calls.keys();
    if (this.#calls.size > CALLS_SHOWN) this.#calls.delete(oldest);
    this.events.emit("changed");
  }
}
