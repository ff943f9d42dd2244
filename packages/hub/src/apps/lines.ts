import { StringDecoder } from "node:string_decoder";
import { LOG_MESSAGE_CHARACTERS } from "@qt-mcp-hub/protocol";

/** Cuts a text to what a log keeps, as a copy, since a slice would keep the whole of a huge text alive. */
export function clip(text: string, limit = LOG_MESSAGE_CHARACTERS): string {
  return text.length > limit ? Buffer.from(`${text.slice(0, limit)}… (cut)`).toString() : text;
}

/** Calls `onLine` for each line of the stream, holding a bounded amount of one that never ends. */
export function readLines(stream: NodeJS.ReadableStream, onLine: (line: string) => void): Promise<void> {
  const decoder = new StringDecoder("utf8");
  let partial = "";
  stream.on("data", (chunk: Buffer | string) => {
    const lines = (partial + decoder.write(chunk)).split("\n");
    partial = (lines.pop() ?? "").slice(0, LOG_MESSAGE_CHARACTERS + 2);
    for (const line of lines) onLine(clip(line.endsWith("\r") ? line.slice(0, -1) : line));
  });
  return new Promise((resolve) => {
    const finish = (): void => {
      if (partial !== "") onLine(clip(partial));
      partial = "";
      resolve();
    };
    stream.once("end", finish).once("close", finish).on("error", finish);
  });
}
