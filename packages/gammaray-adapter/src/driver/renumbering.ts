// When any object changes its parent, the probe renumbers its whole tree, and what was being read seems gone.
import { HubError } from "@qt-mcp-hub/protocol";
import type { Look } from "./look.ts";

/** A read is repeated until both are used up, so a quick one gets many attempts. */
const READ_ATTEMPTS = 4;
const READ_AGAIN_MS = 1_000;
export const RENUMBERED = "Objects kept changing their parents while they were read, so some may be missing.";

/** Runs the task again while an element only seemed gone, unless it has begun to act. */
export async function despiteRenumbering<T>(look: Look, task: (look: Look) => Promise<T>): Promise<T> {
  const { tree } = look.probe.objects;
  for (const end = performance.now() + look.operation.timeoutMs; ; ) {
    const { root } = tree;
    try {
      return await task(look);
    } catch (error) {
      const seemsGone = error instanceof HubError && error.code === "WIDGET_NOT_FOUND";
      if (!seemsGone || root === tree.root || look.committed) throw error;
    }
    if (performance.now() > end) {
      throw new HubError("TIMEOUT", "Objects change their parents too often for the probe to follow. Try again.");
    }
  }
}

/** A read that succeeds may have left out what seemed gone, so it is repeated too. */
export async function readWhole<T>(
  look: Look,
  task: (look: Look) => Promise<T>,
): Promise<{ result: T; whole: boolean }> {
  const { tree } = look.probe.objects;
  for (let attempt = 1, end = performance.now() + READ_AGAIN_MS; ; attempt++) {
    const read = await despiteRenumbering(look, async () => {
      const { root } = tree;
      return { result: await task(look), whole: root === tree.root };
    });
    if (read.whole || (attempt >= READ_ATTEMPTS && performance.now() > end)) return read;
  }
}
