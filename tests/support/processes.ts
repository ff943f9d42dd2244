import { readdirSync, readFileSync } from "node:fs";
import { vi } from "vitest";
import { isAlive } from "../../packages/protocol/src/index.ts";

export { isAlive };

function read(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** Every live process below one, with its name. */
export function descendants(ancestor: number) {
  const all = readdirSync("/proc")
    .map(Number)
    .filter((pid) => Number.isInteger(pid) && isAlive(pid))
    .map((pid) => ({
      pid,
      name: read(pid, "comm").trim(),
      parent: Number(/^PPid:\s+(\d+)/m.exec(read(pid, "status"))?.[1]),
    }));
  const below = (parent) =>
    all.filter((entry) => entry.parent === parent).flatMap((entry) => [entry, ...below(entry.pid)]);
  return below(ancestor);
}

/** What a hub has started, less the shell that cleans up after it. */
export function startedBy(hubPid: number) {
  return descendants(hubPid).filter(({ pid }) => !read(pid, "cmdline").includes("qt-mcp-hub-reaper"));
}

/** Retries a check until it holds, for states that announce themselves to nobody. */
export function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 60_000, interval: 20 });
}

/** Only a parent can wait for a process, so this looks until they are gone. */
export function ended(...pids: number[]) {
  return eventually(() => {
    const left = pids.filter(isAlive);
    if (left.length > 0)
      throw new Error(`Still running: ${left.map((pid) => `${pid} ${read(pid, "comm")}`).join(", ")}`);
  });
}
