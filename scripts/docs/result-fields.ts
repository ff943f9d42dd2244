// The promised fields of each tool's result: one line a tool, with nested fields as `context.stop_id` and `rows[].cells`.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../lib/client.ts";

const FILE = join(PROJECT, "tests/fixtures/result-fields.txt");

export function promisedResultFields(): Map<string, string[]> {
  const lines = readFileSync(FILE, "utf8").split("\n").filter(Boolean);
  return new Map(lines.map((line) => line.split(" ")).map(([tool = "", ...fields]) => [tool, fields]));
}

/** Adds fields, and never takes one away. */
export function promiseResultFields(seen: ReadonlyMap<string, Iterable<string>>): void {
  const promised = promisedResultFields();
  for (const [tool, fields] of seen) promised.set(tool, [...new Set([...(promised.get(tool) ?? []), ...fields])]);
  const lines = [...promised].map(([tool, fields]) => `${[tool, ...fields.sort()].join(" ")}\n`);
  writeFileSync(FILE, lines.sort().join(""));
}
