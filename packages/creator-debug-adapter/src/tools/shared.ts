import { type Call, type Fields, LANGUAGES, type Reply, replyCharacters } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import type { DebugOperation } from "../operations.ts";

const LONGEST_TIMEOUT_MS = 120_000;
/** The rest is for what a reply has beside its list, and for addresses, which take more tokens than other text. */
const SHARE_OF_REPLY = 0.85;

export const DATA_TIMEOUT_MS = 5_000;
export const OPERATION_TIMEOUT_MS = 10_000;

export const timeoutArgument = z.int().min(0).max(LONGEST_TIMEOUT_MS).optional();
export const offsetArgument = z
  .int()
  .min(0)
  .max(2 ** 40)
  .optional();
/** For tools that also work with no session, which the hub therefore does not give this argument. */
export const appArgument = z.string().optional();
export const languageArgument = z.enum(LANGUAGES).optional();
export const signalsArgument = z.array(z.string()).optional();
export const waitArguments = { wait_for_completion: z.boolean().optional(), timeout_ms: timeoutArgument };

export interface Waiting {
  wait_for_completion?: boolean;
  timeout_ms?: number;
}

export async function reportOn(operation: DebugOperation, waiting: Waiting, call: Call, more?: Fields): Promise<Reply> {
  const { wait_for_completion, timeout_ms = OPERATION_TIMEOUT_MS } = waiting;
  if (wait_for_completion) call.progress(`waiting for ${operation.name} to complete`);
  const report = await operation.report(wait_for_completion ? timeout_ms : undefined, call.signal);
  const told = report.reason === "exited" ? ["exited"] : report.stop === undefined ? [] : ["paused"];
  return { data: { ...report, ...more }, covers: told };
}

/** The leading items that fit into a reply, and always the first. */
export function fitting<T>(items: readonly T[], maxTokens?: number, used = 0): T[] {
  let room = replyCharacters(maxTokens) * SHARE_OF_REPLY - used;
  const end = items.findIndex((item) => {
    room -= JSON.stringify(item).length + 1;
    return room < 0;
  });
  return end < 0 ? [...items] : items.slice(0, Math.max(1, end));
}

/** Tells that a list goes on, and where. */
export function continuation(offset: number, shown: number, more: boolean): Fields {
  return more ? { truncated: true, next_offset: offset + shown } : {};
}
