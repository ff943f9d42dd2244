import { statusOf } from "@qt-mcp-hub/protocol";

/** The parent first. None where there is no /proc. */
export function* ancestorsOf(pid: number): Generator<number> {
  const parent = Number(statusOf(pid, "PPid") ?? 0);
  if (parent === 0) return;
  yield parent;
  yield* ancestorsOf(parent);
}
