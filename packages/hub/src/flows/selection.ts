// Which flows a run takes: files, folders and shards.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

function flowsIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
    if (entry.isDirectory()) return flowsIn(path);
    return /\.flow\.jsonc?$/i.test(entry.name) ? [path] : [];
  });
}

/** Each once, in an order that is the same on every machine. */
export function flowFiles(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
    const found = flowsIn(path);
    if (found.length === 0) throw new Error(`The folder ${path} has no file named *.flow.json.`);
    return found.filter((file) => !paths.includes(file));
  });
  return files.filter((file, index) => paths.includes(file) || files.indexOf(file) === index);
}

/** `2/3` is the second file, the fifth, and so on. */
export function shardOf(files: readonly string[], shard = "1/1"): string[] {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(shard) ? shard.split("/").map(Number) : [];
  if (index < 1 || index > count) throw new Error("--shard takes I/N, with I from 1 to N, such as 2/3.");
  return files.filter((_, position) => position % count === index - 1);
}

export function jobCount(jobs = "1"): number {
  if (!/^[1-9]\d*$/.test(jobs)) throw new Error("--jobs takes a whole number from 1 up.");
  return Number(jobs);
}
