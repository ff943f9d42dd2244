import type { Fields, Language } from "@qt-mcp-hub/protocol";
import type { Place } from "./place.ts";

export const BREAKPOINT_TYPES = [
  "fileAndLine",
  "function",
  "address",
  "throw",
  "catch",
  "main",
  "watchAddress",
  "watchExpression",
] as const;

/** What a caller asked for, after validation. */
export interface BreakpointRequest {
  type: (typeof BREAKPOINT_TYPES)[number];
  file?: string;
  line?: number;
  function?: string;
  /** With `0x`. */
  address?: string;
  /** How many bytes a `watchAddress` covers. */
  size?: number;
  expression?: string;
  /** Where the file's extension does not say it. */
  language?: Language;
  condition?: string;
  ignore_count?: number;
  enabled: boolean;
  one_shot: boolean;
}

export interface NumberedRequest extends BreakpointRequest {
  id: number;
}

/** `pending` and `hits` are absent where the debugger does not tell them. */
export interface Breakpoint extends Omit<NumberedRequest, "type"> {
  /** Qt Creator lists more kinds than can be asked for. */
  type: string;
  pending?: boolean;
  hits?: number;
  /** The line where the debugger put it, unless that is the one asked for. */
  actual_line?: number;
  message?: string;
}

export interface Breakpoints {
  /** `place` is the scope of a watched expression. Qt Creator gives the breakpoint an id of its own. */
  add(request: NumberedRequest, place?: Place): Promise<Breakpoint>;
  list(): Promise<Breakpoint[]>;
  remove(id: number): Promise<boolean>;
}

/** How the message of a breakpoint starts that the debugger refused after it had been accepted. */
export const NOT_SET = "It could not be set:";

let lastId = 0;

/** Ids are unique over all sessions, so that a breakpoint keeps its id when it moves to the next run. */
export function numbered(request: BreakpointRequest): NumberedRequest {
  lastId += 1;
  return { id: lastId, ...request };
}

/** What a restart keeps. An address of one build means nothing in the next, and a bad one would stop the launch. */
export function forNextRun(breakpoint: Breakpoint): NumberedRequest[] {
  const { pending: _pending, hits: _hits, actual_line: _line, message: _message, ...request } = breakpoint;
  const type = BREAKPOINT_TYPES.find((name) => name === request.type);
  return type === undefined ? [] : [{ ...request, type, enabled: request.enabled && request.address === undefined }];
}

/** Names a breakpoint in a reply that is about something else. */
export function briefBreakpoint(breakpoint: Breakpoint): Fields {
  const { id, type, file, line, function: name, address, expression, message } = breakpoint;
  return { id, at: file ? `${file}:${line}` : (name ?? address ?? expression ?? type), message };
}
