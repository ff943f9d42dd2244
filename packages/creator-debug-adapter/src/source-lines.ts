import { readFileSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";

const LINES_AROUND = 2;
const LINE_CHARACTERS = 200;
const LARGEST_SOURCE_BYTES = 8_000_000;

/** A line marked with `>` among its neighbours, or undefined if the source is not on this machine. */
export function sourceAround({ file, line }: { file?: string; line?: number }): string[] | undefined {
  const lines = file === undefined ? undefined : readLines(file);
  if (lines === undefined || line === undefined || line > lines.length) return undefined;
  const first = Math.max(1, line - LINES_AROUND);
  return lines
    .slice(first - 1, line + LINES_AROUND)
    .map((text, index) => `${first + index}${first + index === line ? ">" : ":"} ${text.slice(0, LINE_CHARACTERS)}`);
}

export function readLines(file: string): string[] | undefined {
  try {
    const stats = statSync(file);
    if (!isAbsolute(file) || !stats.isFile() || stats.size > LARGEST_SOURCE_BYTES) return undefined;
    return readFileSync(file, "utf8")
      .replace(/^\uFEFF|\r?\n$/g, "")
      .split(/\r\n|\r|\n/);
  } catch {
    return undefined;
  }
}
