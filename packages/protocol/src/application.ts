import type { EventEmitter } from "eventemitter3";
import type { Fields } from "./errors.ts";
import type { Ring } from "./ring.ts";
import type { UiDriver } from "./ui/driver.ts";

export type ApplicationState = "running" | "paused" | "exited";

export interface StackFrame {
  function?: string;
  file?: string;
  line?: number;
}

export const LANGUAGES = ["native", "python", "qml"] as const;
export type Language = (typeof LANGUAGES)[number];

/** Why and where a debugger holds the application. */
export interface Pause extends StackFrame {
  /** Of the code that stopped. */
  language?: Language;
  /** breakpoint, signal, watchpoint, step, interrupt, ... */
  reason: string;
  signal?: string;
  /** The signal will end the process once it is resumed. */
  crashed?: boolean;
  /** The top frames, innermost first. */
  frames?: readonly StackFrame[];
  /** More for the reply of the action that was stopped, such as script frames. */
  details?: Fields;
}

/** Both are unknown for a process that is not the hub's child. */
export interface Exit {
  code?: number;
  signal?: string;
}

export const LOG_LEVELS = ["debug", "info", "warning", "error", "critical"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export interface LogEntry {
  /** Milliseconds since the epoch. */
  time: number;
  source: "qt" | "python";
  level: LogLevel;
  message: string;
  category?: string;
  file?: string;
  line?: number;
}

export interface OutputLine {
  time: number;
  stream: "stdout" | "stderr";
  text: string;
}

export interface ExceptionRecord {
  time: number;
  type: string;
  message: string;
  traceback: string;
}

/** A record's time as every reply shows it, so that logs, output, signals and exceptions can be put in order. */
export function clockTime(time: number): string {
  return new Date(time).toISOString().slice(11, 23);
}

/** Something that rides along in the next reply's `events`. Keep it brief. */
export interface Notice extends Fields {
  type: string;
}

export interface ApplicationEvents {
  paused: [Pause];
  resumed: [];
  exited: [Exit];
  log: [LogEntry];
  output: [OutputLine];
  exception: [ExceptionRecord];
  notice: [Notice];
  /** A driver was added or removed. */
  drivers: [];
}

/** Turns drivers' keys into the ids that callers see. Ask only for elements that a reply shows. */
export interface ElementIds {
  /** `qt://widget/N`, the same for the same key and never used for another. */
  idOf(key: string): string;
  /** Undefined for an id of another application or an earlier run. */
  keyOf(id: string): string | undefined;
}

/** One run of one program. Adapters never import each other: they meet here. */
export interface Application {
  /** What callers pass as `app`. A restart makes a new object with the same id. */
  readonly id: string;
  readonly origin: "launched" | "attached";
  /** The process with the UI. An adapter corrects it when the launched process was a wrapper. */
  pid: number | undefined;
  readonly state: ApplicationState;
  readonly pause: Pause | undefined;
  readonly exit: Exit | undefined;
  readonly events: EventEmitter<ApplicationEvents>;
  /** Aborted when the run ends or the hub lets go of it. */
  readonly closed: AbortSignal;
  /** A private folder with a path short enough for sockets, removed after the `onClose` callbacks. */
  readonly directory: string;

  /** All of its drivers as one. */
  readonly ui: UiDriver | undefined;
  readonly drivers: readonly UiDriver[];
  readonly ids: ElementIds;
  addDriver(driver: UiDriver): void;
  removeDriver(driver: UiDriver): void;

  readonly logs: Ring<LogEntry>;
  /** Set by an adapter that can no longer feed `logs` in full: what is missing, and where to find it. */
  logGap?: string;
  /** What a launched program printed. */
  readonly output: Ring<OutputLine>;
  readonly exceptions: Ring<ExceptionRecord>;
  /** Warnings and worse also ride along in the next reply. */
  log(entry: LogEntry): void;
  /** Splits the stream into `output` lines. The exit is announced only after they have arrived. */
  captureOutput(stream: NodeJS.ReadableStream, name: OutputLine["stream"]): void;
  /** Drops the stderr lines and log entries that an adapter's own work causes, which would crowd out the program's. */
  ignoreOutput(pattern: RegExp): void;
  reportException(exception: ExceptionRecord): void;
  notify(notice: Notice): void;

  markPaused(pause: Pause): void;
  markResumed(): void;
  /** Runs the `onClose` callbacks, then emits `exited`. Only the first call counts. */
  markExited(exit: Exit): void;
  /**
   * Frees what an adapter holds, latest first, on exit, `hub_stop` and the hub's end. The process may still be
   * alive: leave an attached one running. It may report last logs and exceptions, and must finish promptly.
   */
  onClose(release: () => void | Promise<void>): void;

  /** Runs input after all earlier input. Not re-entrant. */
  inOrder<T>(task: () => Promise<T>): Promise<T>;
  /** A timer that stands still while a debugger holds the application. Returns its cancel function. */
  watchdog(timeoutMs: number, expire: () => void): () => void;
}

/** What a tool needs from an application, and thereby which applications fit the tool. */
export interface Need<T> {
  get(app: Application): T | undefined;
  /** What it is, to follow "has no": `GammaRay probe`. */
  readonly what: string;
  /** How to get one, as a sentence. */
  readonly remedy: string;
}

/** An adapter's own state for each application. */
export class Slot<T> implements Need<T> {
  readonly #values = new WeakMap<Application, T>();

  constructor(
    readonly what: string,
    readonly remedy: string,
  ) {}

  get(app: Application): T | undefined {
    return this.#values.get(app);
  }

  set(app: Application, value: T): void {
    this.#values.set(app, value);
  }

  delete(app: Application): void {
    this.#values.delete(app);
  }
}

export const anyApplication: Need<Application> = {
  get: (app) => app,
  what: "process",
  remedy: "Start one with hub_launch, or join a running one with hub_attach.",
};

export const userInterface: Need<UiDriver> = {
  get: (app) => app.ui,
  what: "UI connection",
  remedy:
    "Start one with hub_launch, run `qt-mcp-hub exec -- COMMAND` in a terminal, or join a running one with hub_attach.",
};
