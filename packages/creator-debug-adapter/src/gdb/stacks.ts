import { HubError } from "@qt-mcp-hub/protocol";
import type { Frame, Page, Thread } from "../backend.ts";
import { GdbError, type MiClient } from "./mi-client.ts";
import { listOf, type MiTuple, numberOf, textOf, tupleOf, tuplesOf } from "./mi-parser.ts";

const THREAD_ID = /^[1-9]\d{0,8}$/;

function frameOf(fields: MiTuple): Frame {
  const name = textOf(fields, "func");
  return {
    level: numberOf(fields, "level") ?? 0,
    function: name === "??" ? undefined : name,
    file: textOf(fields, "fullname") ?? textOf(fields, "file"),
    line: numberOf(fields, "line"),
    address: textOf(fields, "addr")?.replace(/^0x0+(?=.)/, "0x"),
    module: textOf(fields, "from"),
  };
}

export async function readStack(mi: MiClient, thread: string, { offset, limit }: Page): Promise<Frame[]> {
  const unknown = new HubError(
    "NOT_FOUND",
    `There is no thread ${JSON.stringify(thread)}. debugger_get_threads lists them.`,
  );
  if (!THREAD_ID.test(thread)) throw unknown;
  try {
    const fields = await mi.send(`-stack-list-frames --thread ${thread} ${offset} ${offset + limit - 1}`);
    return tuplesOf(fields, "stack").map(frameOf);
  } catch (error) {
    if (!(error instanceof GdbError)) throw error;
    if (error.message.includes("Not enough frames")) return [];
    throw /thread id/i.test(error.message) ? unknown : error;
  }
}

export async function readThreadIds(mi: MiClient): Promise<{ ids: string[]; current?: string }> {
  const fields = await mi.send("-thread-list-ids");
  const ids = [...listOf(fields, "thread-ids"), ...Object.values(tupleOf(fields, "thread-ids"))].map(String);
  return { ids: ids.sort((a, b) => Number(a) - Number(b)), current: textOf(fields, "current-thread-id") };
}

export async function readThreads(mi: MiClient, ids: readonly string[]): Promise<Thread[]> {
  const answers = await Promise.all(ids.filter((id) => THREAD_ID.test(id)).map((id) => mi.send(`-thread-info ${id}`)));
  return answers
    .flatMap((fields) => tuplesOf(fields, "threads"))
    .map((thread) => {
      const { level: _level, ...position } = frameOf(tupleOf(thread, "frame"));
      return {
        id: textOf(thread, "id") ?? "",
        name: textOf(thread, "name"),
        state: textOf(thread, "state"),
        target_id: textOf(thread, "target-id"),
        details: textOf(thread, "details"),
        ...position,
      };
    });
}
