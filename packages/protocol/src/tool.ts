import { z } from "zod";
import type { Application, Need } from "./application.ts";
import type { Fields } from "./errors.ts";
import type { Hub } from "./hub.ts";
import type { Picture } from "./image.ts";
import { MAX_REPLY_TOKENS } from "./limits.ts";
import type { Operation } from "./operation.ts";

/** Each profile includes those before it. `full` is another name for the last. */
export const PROFILES = ["core", "automation", "diagnostics"] as const;
export type Profile = (typeof PROFILES)[number];

/** What a tool does to the world. MCP annotations derive from it, and `--read-only` keeps the first two. */
export type Effect =
  /** Only looks. Saving a picture in the sandbox counts as looking. */
  | "read"
  /** Changes the hub's own connections, selections or files, and not the application. */
  | "session"
  /** Gives input, changes the application or controls its execution. */
  | "change"
  /** Starts, injects into or ends a process. */
  | "process";

export interface Reply {
  /** The first content block, as compact JSON. */
  data: Fields;
  /** The second block: a tree with one element a line. */
  outline?: string;
  /** Image blocks. Put `describePicture` of each into `data`. */
  pictures?: readonly Picture[];
  /** Types of notices that `data` already tells, so that `events` need not. */
  covers?: readonly string[];
}

/** `timeoutMs` is the call's `timeout_ms` argument where that is generous enough to judge a GUI thread by. */
export interface Call extends Operation {
  readonly hub: Hub;
  /** Tells a host that asked for progress what the call is waiting for. */
  progress(message: string): void;
}

export interface AppCall<T> extends Call {
  readonly app: Application;
  /** What the tool `needs`. */
  readonly target: T;
  /**
   * Call it just before input is sent. If the application then stops in a debugger or exits, the reply is this
   * data plus the stop or exit, and not a refusal.
   */
  interim(data: Fields): void;
}

interface Described<Input extends z.ZodObject> {
  name: string;
  /** One or two short sentences: every word costs each conversation context. */
  description: string;
  /** The smallest profile that has it. */
  profile: Profile;
  effect: Effect;
  /** Its reply has a debugger's fields. Passwords are masked in the values, and addresses and source stay whole. */
  showsDebugData?: boolean;
  /** The hub rejects unknown arguments, and converts those that arrive as strings. */
  input: Input;
}

export interface PlainTool<Input extends z.ZodObject = z.ZodObject> extends Described<Input> {
  needs?: undefined;
  run(args: z.output<Input>, call: Call): Promise<Reply>;
}

/** A tool that acts on one application. The hub adds the `app` argument and finds the application. */
export interface AppTool<Input extends z.ZodObject = z.ZodObject, T = unknown> extends Described<Input> {
  needs: Need<T>;
  /**
   * The states in which it works. `running`: the call is refused, or cut short, by a debugger stop or an exit.
   * `alive`: by an exit only. `any`: it also reads what an ended application left.
   */
  when: "running" | "alive" | "any";
  run(args: z.output<Input>, call: AppCall<T>): Promise<Reply>;
}

export type Tool = PlainTool | AppTool;

export function defineTool<Input extends z.ZodObject>(tool: PlainTool<Input>): PlainTool<Input> {
  return tool;
}

export function defineAppTool<Input extends z.ZodObject, T>(tool: AppTool<Input, T>): AppTool<Input, T> {
  return tool;
}

/** For a tool's `max_tokens` argument, which the hub reads to allow a longer reply. */
export const maxTokensArgument = z.int().min(100).max(MAX_REPLY_TOKENS).optional();

/**
 * For an argument that takes any JSON value. It is listed as a string, number or boolean, since some hosts reject an
 * object without fields. So the tool converts a string by the type of what it sets.
 * https://github.com/pydantic/pydantic-ai/issues/1203
 */
export const anyValueArgument = z.unknown();
