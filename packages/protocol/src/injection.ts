import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Environment, Hub } from "./adapter.ts";
import type { Application } from "./application.ts";
import { abortable, within } from "./operation.ts";
import { statusOf } from "./platform.ts";

const OUTPUT_KEPT = 1_000;
const IDLE_WAIT_MS = 3_000;
const IDLE_LOOK_MS = 10;
const IDLE_LOOKS = 3;

/** gdb calls from wherever the main thread happens to be, which deadlocks one that is loading or allocating. */
async function awaitIdle(pid: number, signal: AbortSignal): Promise<void> {
  await within(IDLE_WAIT_MS, signal, async (scope) => {
    for (let asleep = 0; asleep < IDLE_LOOKS; ) {
      await delay(IDLE_LOOK_MS, undefined, { signal: scope });
      asleep = statusOf(pid, "State") === "S" ? asleep + 1 : 0;
    }
  });
}

/**
 * Runs a program that has gdb call into a running application. Ended in the middle of such a call, gdb takes the
 * application with it. So an abort, and the hub's end, leave it to finish.
 */
export async function runInjector(
  hub: Hub,
  app: Application,
  { pid, program, args, env }: { pid: number; program: string; args: readonly string[]; env?: Environment },
  signal: AbortSignal,
): Promise<{ succeeded: boolean; output: string }> {
  await awaitIdle(pid, signal);
  signal.throwIfAborted();
  // A file, since a pipe would break when the hub ends.
  const path = join(app.directory, "injection.log");
  const file = openSync(path, "w");
  try {
    const child = await hub.spawn(program, args, { env, stdio: ["ignore", file, file], outlivesHub: true });
    const [code] = await abortable(once(child, "exit"), signal);
    return { succeeded: code === 0, output: readFileSync(path, "utf8").trim().slice(-OUTPUT_KEPT) };
  } finally {
    closeSync(file);
  }
}
