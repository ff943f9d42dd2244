// What the Python and QML back ends share: they stop inside a process that keeps running, and know no machine.
import { type Application, type Fields, HubError, type Language, TIMED_OUT, within } from "@qt-mcp-hub/protocol";
import { EventEmitter } from "eventemitter3";
import type {
  Backend,
  BackendEvents,
  Frame,
  Limitation,
  MemorySegment,
  Motion,
  Page,
  Place,
  RegisterSet,
  TargetEnvironment,
  Thread,
  Variables,
} from "../backend.ts";
import { briefBreakpoint } from "../breakpoints.ts";
import { ScriptBreakpoints } from "./breakpoints.ts";

const ANSWER_TIMEOUT_MS = 10_000;
const NATIVE_ONLY = "That needs a native stop. debugger_start with app adds gdb to the application.";
const UNSUPPORTED: Limitation = { support: "unsupported", note: NATIVE_ONLY };

export const SCRIPT_LIMITATIONS: Backend["limitations"] = {
  registers: UNSUPPORTED,
  memory_read: UNSUPPORTED,
  watchpoints_by_address: UNSUPPORTED,
  watchpoints_by_expression: UNSUPPORTED,
};

export function scriptEnvironment(engine: string, name: string, languages: string[]): TargetEnvironment {
  const attached = { start_mode: "attach", connection_type: "local", session_type: "attach" };
  return { debugger: name, engine, languages, ...attached, target_kind: "process" };
}

export abstract class ScriptBackend implements Backend {
  readonly events = new EventEmitter<BackendEvents>();
  readonly pid = undefined;
  abstract readonly language: Language;
  abstract readonly environment: TargetEnvironment;
  abstract readonly limitations: Backend["limitations"];
  abstract readonly variables: Variables;
  readonly breakpoints = new ScriptBreakpoints(
    () => this.patiently(() => this.applyBreakpoints()),
    (breakpoint) => this.events.emit("notice", { type: "breakpoint_not_set", ...briefBreakpoint(breakpoint) }),
  );
  protected closed = false;

  constructor(protected readonly app: Application) {}

  abstract resume(motion: Motion, place: Place): Promise<void>;
  abstract interrupt(): Promise<void>;
  abstract stack(thread: string, page: Page): Promise<Frame[]>;
  protected abstract applyBreakpoints(): Promise<void>;
  /** Leaves the application running, with no breakpoint. */
  protected abstract disconnect(): void;
  protected abstract allThreads(): Promise<Thread[]>;

  async begin(): Promise<void> {
    this.events.emit("running");
  }

  async refresh(): Promise<void> {}

  async select({ thread, frame }: Place): Promise<void> {
    if ((await this.stack(thread, { offset: frame, limit: 1 })).length > 0) return;
    throw new HubError("NOT_FOUND", `Thread ${thread} has no frame ${frame}. debugger_get_call_stack lists them.`);
  }

  async threadIds(): Promise<string[]> {
    return (await this.allThreads()).map(({ id }) => id);
  }

  async threads(ids: readonly string[]): Promise<Thread[]> {
    return (await this.allThreads()).filter(({ id }) => ids.includes(id));
  }

  async scriptStacks(): Promise<Fields> {
    return {};
  }

  async registers(): Promise<RegisterSet> {
    throw new HubError("UNSUPPORTED", NATIVE_ONLY);
  }

  async readMemory(): Promise<MemorySegment[]> {
    throw new HubError("UNSUPPORTED", NATIVE_ONLY);
  }

  log(): string {
    return "";
  }

  async close(): Promise<void> {
    this.closed = true;
    this.disconnect();
  }

  /** A process that gdb holds, or that is busy, does the work when it can. */
  protected async patiently(work: () => Promise<void>): Promise<void> {
    if (this.closed) return;
    const done = work();
    done.catch(() => undefined);
    if (this.app.pause?.language === "native") return;
    if ((await within(ANSWER_TIMEOUT_MS, undefined, () => done)) !== TIMED_OUT) return;
    const message = `${this.environment.languages?.[0]} has not answered the debugger yet. It will when native code lets it.`;
    this.events.emit("notice", { type: "warning", message });
  }
}
