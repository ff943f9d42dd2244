// Both are empty where there is no /proc.
import { existsSync, readdirSync } from "node:fs";
import { readProcessFile } from "@qt-mcp-hub/protocol";

export function allProcesses(): number[] {
  return existsSync("/proc") ? readdirSync("/proc").map(Number).filter(Number.isInteger) : [];
}

/** The parent first. */
export function* ancestorsOf(pid: number): Generator<number> {
  const parent = Number(/^PPid:\s+(\d+)/m.exec(readProcessFile(pid, "status") ?? "")?.[1] ?? 0);
  if (parent === 0) return;
  yield parent;
  yield* ancestorsOf(parent);
}
