import type { ChildProcess, StdioOptions } from "node:child_process";
import type { Application } from "./application.ts";
import type { Fields } from "./errors.ts";
import type { Picture, RgbaImage } from "./image.ts";
import type { Operation } from "./operation.ts";
import type { Tool } from "./tool.ts";
import type { UiElement } from "./ui/element.ts";
import type { ElementTarget } from "./ui/locator.ts";

export type Environment = Record<string, string>;

/** A flag of the programs that load the adapter. */
export interface Option {
  /** Without dashes: `memory-access`. */
  flag: string;
  /** The variable that is read when the flag is absent. */
  variable?: string;
  /** The value's name in the help. Without one the flag is a switch, whose value is "true" when on. */
  value?: string;
  description: string;
}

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

/** A bridge behind a loopback port, such as the near end of a tunnel. */
export interface BridgeAddress {
  port: number;
  /** The absolute path of a copy of the bridge's record. */
  tokenFile: string;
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

/** An adapter's part in a launch. */
export interface Inspection {
  /**
   * The launch waits for every expected inspection. One that is only possible, as behind a shell wrapper, is
   * waited for when none is expected, and may connect later.
   */
  expected: boolean;
  /** Called once the program has started. Resolves when the adapter's driver has been added. */
  connect(closed: AbortSignal): Promise<void>;
  /** How far the program got and what that suggests, for a launch that failed. */
  stage(): string;
}

/** Why an adapter does not fit a program, as a sentence with the fix if there is one. */
export interface Declined {
  declined: string;
  /** More for the error, such as a compiler's output. */
  details?: Fields;
}

/** One line of `qt-mcp-hub doctor`. */
export interface Finding {
  subject: string;
  status: "ok" | "warning" | "missing";
  detail: string;
  fix?: string;
}

/** A subcommand of the programs that load the adapter. */
export interface Command {
  name: string;
  /** What follows the name in the help. */
  usage: string;
  description: string;
  /** It handles SIGINT, SIGTERM and SIGHUP itself. Otherwise they close the hub and end the program. */
  ownsSignals?: boolean;
  /** Resolves to the exit code. */
  run(args: readonly string[], hub: Hub): Promise<number>;
}

/** A runtime that the hub can reach. Everything but the name and the tools is optional. */
export interface Adapter {
  /** Its name in toolset overrides and in `inspect`. */
  readonly name: string;
  /**
   * A process gets one `bridge`, which drives its UI. A `probe` adds to a bridge and drives nothing, so naming it in
   * `inspect` also gets the bridge that fits.
   */
  readonly role?: "bridge" | "probe";
  readonly tools: readonly Tool[];
  readonly options?: readonly Option[];
  readonly commands?: readonly Command[];
  /** Called once at start-up. It must be quick; throwing stops the program with that message. */
  configure?(hub: Hub): void;
  /**
   * `required` is true when `inspect` named this adapter, or is `both` and this is no bridge. It resolves to nothing
   * if there is neither anything to wait for nor a reason to give.
   */
  prepareLaunch?(plan: LaunchPlan, app: Application, required: boolean): Promise<Inspection | Declined | undefined>;
  /** Before `exec` starts a program. The function that it may give is awaited after a clean exit. */
  prepareExec?(plan: ExecPlan): Promise<(() => Promise<void>) | undefined>;
  /** Before every launch, once `inspectors` is complete. A script debugger adds to `env` here. */
  prepareDebugging?(plan: LaunchPlan, app: Application): Promise<void>;
  /**
   * Starts the program under a debugger in place of the hub, for `debug: true`. It sets `app.pid`, captures the
   * output and marks the exit, and resolves once the program runs.
   */
  debugLaunch?(plan: LaunchPlan, app: Application, signal: AbortSignal): Promise<void>;
  /** Whether it is or was debugging this run, so that a restart puts the debugger back. */
  isDebugging?(app: Application): boolean;
  /** Reaches into the running process `app.pid` and adds a driver. Earlier adapters' drivers are already there. */
  attach?(app: Application, required: boolean, signal: AbortSignal, setUp: SetUp): Promise<Declined | undefined>;
  /** Registers and connects the application at an address. Only the first adapter that can is asked. */
  attachAt?(address: BridgeAddress, signal: AbortSignal): Promise<Application>;
  /**
   * Registers or reconnects applications that were started elsewhere. It runs before an application is chosen,
   * so it must cost next to nothing unless `nothingFits`. What it throws is added to the caller's error.
   */
  discover?(nothingFits: boolean, signal: AbortSignal): Promise<void>;
  /** Where the silent GUI thread is, as fields for the error. It leaves the application as it was. */
  explainFreeze?(app: Application, signal: AbortSignal): Promise<Fields | undefined>;
  /** About this machine. A bridge is also asked about a `command`, and says nothing if it is not of its kind. */
  diagnose?(command?: CommandLine): Promise<Finding[]>;
  /** Called at the hub's end, after every application was closed. */
  dispose?(): void | Promise<void>;
}

export interface SpawnOptions {
  cwd?: string;
  env?: Environment;
  stdio: StdioOptions;
  /** For short work that must not be cut off. Nothing ends it, not even `terminate`. */
  outlivesHub?: boolean;
  /** It cleans up and ends when its stdin closes. After the hub's death it gets time for that before any signal. */
  leavesOnEndOfInput?: boolean;
}

export interface Logger {
  debug(fields: object, message: string): void;
  warn(fields: object, message: string): void;
}

/** What the hub does for adapters and tools. */
export interface Hub {
  readonly version: string;
  readonly readOnly: boolean;
  readonly logger: Logger;
  /** The value of an option by its flag: from the command line, else from its variable. */
  option(flag: string): string | undefined;
  /** Whether clients can call the tool, given the toolset and `--read-only`. */
  exposes(tool: string): boolean;
  /** The path of a file that the build copied from a package's `assets` entry. */
  asset(...segments: string[]): string;

  /** Every known application, the latest ended ones included. */
  applications(): readonly Application[];
  /** Has the adapters look for applications that were started elsewhere, as before a tool that `needs` one. */
  discover(signal: AbortSignal): Promise<void>;
  /** By id, with the usual error when there is none. */
  application(id: string): Application;
  /** Adds an application. For an attached one with a pid, the hub notices the exit by itself. */
  register(details: { name: string; origin: Application["origin"]; pid?: number }): Application;
  /** Ends a launched application or lets go of an attached one, and forgets it. */
  remove(app: Application): Promise<void>;
  /** Resolves the command and gives `app` a display, as `hub_launch` does. Throws `LAUNCH_FAILED`. */
  planLaunch(request: LaunchRequest, app: Application): Promise<LaunchPlan>;

  /** Starts a process in its own group, which ends with the hub even after SIGKILL: SIGTERM, then SIGKILL. */
  spawn(executable: string, args: readonly string[], options: SpawnOptions): Promise<ChildProcess>;
  /** Ends the whole group of a process from `spawn`, and resolves when the group is gone. */
  terminate(child: ChildProcess): Promise<void>;
  /** Ends with the hub a group that such a process made. Call the result, which ends it, once its leader is done. */
  adoptGroup(leader: number): () => Promise<void>;

  /** The one element that a target names, or `WIDGET_NOT_FOUND` or `AMBIGUOUS`. */
  findElement(app: Application, target: ElementTarget, operation: Operation): Promise<UiElement>;
  /** Scales the image to fit a reply and writes it into the screenshot sandbox, at `path` if one is given. */
  savePicture(image: RgbaImage, where: { label: string; path?: string }): Promise<Picture>;
}

export function defineAdapter(adapter: Adapter): Adapter {
  return adapter;
}
