// What a session needs from a debugger. Field names are those of the tools' replies.
import type { Exit, Fields, Language, Notice } from "@qt-mcp-hub/protocol";
import type { EventEmitter } from "eventemitter3";
import type { Breakpoints } from "./breakpoints.ts";
import type { Place } from "./place.ts";

export type { Place };

export interface Frame {
  level: number;
  function?: string;
  file?: string;
  line?: number;
  address?: string;
  module?: string;
}

export interface Thread extends Omit<Frame, "level"> {
  id: string;
  name?: string;
  state?: string;
  target_id?: string;
  details?: string;
}

export interface Variable {
  iname: string;
  name: string;
  value: string;
  display_value: string;
  type: string;
  address?: string;
  value_editable: boolean;
  has_children: boolean;
  /** Why the value is raw, unreadable or not to be trusted. */
  note?: string;
  child_count?: number;
  children?: Variable[];
}

export interface Evaluation {
  value: string;
  display_value?: string;
  type: string;
  address?: string;
  note?: string;
}

export interface Register {
  name: string;
  available: boolean;
  value?: string;
  reason?: string;
  bit_width: number;
  kind: string;
  type: string;
  groups: string[];
}

export interface RegisterQuery {
  names?: readonly string[];
  group?: string;
}

export interface RegisterSet {
  registers: Register[];
  groups: string[];
  unknown_names: string[];
}

export type MemorySegment = { offset: number; length: number } & ({ bytes: Buffer } | { reason: string });

export interface Page {
  offset: number;
  limit: number;
}

export interface Stop {
  /** breakpoint, watchpoint, signal, exception, step, interrupt, run_to_line, attach, core or unknown. */
  reason: string;
  thread: string;
  signal?: string;
  crashed?: boolean;
  /** The innermost frames. */
  frames: Frame[];
  /** The breakpoint's id, a watchpoint's values, a function's result, script frames. */
  details: Fields;
}

/** The program's exit, or why the debugger no longer has it. */
export type Ending = { exit: Exit } | { lost: string };

export type Motion = (
  | { kind: "continue" | "step_over" | "step_in" | "step_out" }
  | { kind: "run_to_line"; file: string; line: number }
) & {
  /** The locals and watches will be listed as soon as it stops, so they may be read along with the stop. */
  listsVariables?: boolean;
};

export type TargetKind = "process" | "bare_metal" | "unknown";

export interface TargetEnvironment {
  debugger: string;
  engine: string;
  debugger_executable?: string;
  target_architecture?: string;
  target_os?: string;
  target_word_width?: number;
  start_mode?: string;
  connection_type?: string;
  session_type?: string;
  languages?: string[];
  remote_channel?: string;
  target_kind: TargetKind;
}

export const CAPABILITY_NAMES = [
  "execution_control",
  "run_to_line",
  "call_stack",
  "threads",
  "thread_stacks",
  "variables",
  "expressions",
  "registers",
  "memory_read",
  "breakpoints",
  "conditional_breakpoints",
  "watchpoints_by_address",
  "watchpoints_by_expression",
  "reverse_stepping",
  "jump_to_line",
] as const;
export type CapabilityName = (typeof CAPABILITY_NAMES)[number];

export interface Limitation {
  support: "supported" | "unsupported" | "unknown";
  note: string;
}

export interface BackendEvents {
  running: [];
  stopped: [Stop];
  /** The debugger took back a resume that it had confirmed: the target is still at the same stop. */
  refused: [reason: string];
  /** Somebody else chose another thread or frame. */
  selected: [Place];
  /** A step has left the script, so that no stop will end it. */
  returned: [];
  notice: [Notice];
  ended: [Ending];
}

export interface Variables {
  list(place: Place, includeWatchers: boolean): Promise<Variable[]>;
  get(place: Place, iname: string, page: Page): Promise<Variable>;
  set(place: Place, iname: string, value: string): Promise<void>;
  evaluate(place: Place, expression: string): Promise<Evaluation>;
  /** Resolves to the watch's iname. */
  watch(expression: string, name?: string): Promise<string>;
  unwatch(iname: string): Promise<boolean>;
  setFormat(iname: string, format: number): Promise<void>;
}

/** Failures are `HubError`s. What a back end cannot do is in `limitations`, and throws `UNSUPPORTED`. */
export interface Backend {
  readonly events: EventEmitter<BackendEvents>;
  readonly language: Language;
  readonly environment: TargetEnvironment;
  /** The process on this machine, if there is one. */
  readonly pid: number | undefined;
  readonly limitations: Partial<Record<CapabilityName, Limitation>>;
  /** Joins every reply with values, where the back end cannot vouch for them. */
  readonly valueCaveat?: string;
  readonly breakpoints: Breakpoints;
  readonly variables: Variables;

  /** Lets the prepared target go, or reports the stop that it is at. */
  begin(): Promise<void>;
  /** Emits the events for changes that the debugger does not announce by itself. */
  refresh(): Promise<void>;
  resume(motion: Motion, place: Place): Promise<void>;
  interrupt(): Promise<void>;
  /** Lets these signals reach the program without a stop. */
  passSignals?(names: readonly string[]): Promise<void>;
  /** Throws if there is no such thread or frame. */
  select(place: Place): Promise<void>;

  threadIds(): Promise<string[]>;
  /** Those of the ids that exist. Each costs a look at its registers. */
  threads(ids: readonly string[]): Promise<Thread[]>;
  stack(thread: string, page: Page): Promise<Frame[]>;
  /** The QML and Python frames that led to the native ones, or why they cannot be had. */
  scriptStacks(thread: string): Promise<Fields>;
  registers(place: Place, query: RegisterQuery): Promise<RegisterSet>;
  /** Segments that tile the range. */
  readMemory(address: bigint, length: number): Promise<MemorySegment[]>;

  /** The end of the debugger's own messages. */
  log(): string;
  /** Ends a target that the debugger started, and lets go of any other. `asked` is for `debugger_stop`. */
  close(asked: boolean): Promise<void>;
}
