// What is about to be started, as the hub and the adapters tell each other.
import type { Application } from "./application.ts";

export type Environment = Record<string, string>;

/** What a caller asked to start. */
export interface LaunchRequest {
  command: string;
  args?: readonly string[];
  cwd?: string;
  env?: Environment;
  /** `auto` (the default), `both`, `none`, or an adapter's name. */
  inspect?: string;
  debug?: boolean;
  /** `auto` by default; `inherit` leaves the environment as it is. */
  display?: "auto" | "headless" | "inherit";
  /** Gives it empty home, config, data and cache folders. */
  fresh_home?: boolean;
}

/** Waits for work that is done once, such as a build. The caller sees the message, and its timeout stands still. */
export type SetUp = <T>(message: string, work: Promise<T>) => Promise<T>;

/** A program that is about to start. */
export interface CommandLine {
  /** An absolute path. For a `.py` or `.qml` command it is the interpreter, and the file leads `args`. */
  readonly executable: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** The program's whole environment, display included. */
  readonly env: Environment;
}

/** What `exec` will run. `prepareExec` may change `env`. */
export interface ExecPlan extends CommandLine {
  /** Aborted when the command ends. */
  readonly closed: AbortSignal;
  readonly setUp: SetUp;
  /** A private folder with a path short enough for sockets, which lasts until then. */
  newFolder(): string;
  /** Prints a line in the user's terminal. */
  warn(message: string): void;
}

/** How the program will be started. `prepareLaunch` may change `env`. */
export interface LaunchPlan extends CommandLine {
  readonly debug: boolean;
  /** The names of the earlier adapters that will be inside the program. */
  readonly inspectors: readonly string[];
  /** The run that this one replaces, on a restart. Its slots are still readable. */
  readonly previous?: Application;
  readonly setUp: SetUp;
}
