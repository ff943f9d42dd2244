import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Environment, Hub } from "./adapter.ts";
import type { Application } from "./application.ts";
import { abortable } from "./operation.ts";

const OUTPUT_KEPT = 1_000;

/**
 * Runs a program that has gdb call into a running application. Ended in the middle of such a call, gdb takes the
 * application with it. So an abort, and the hub's end, leave it to finish.
 */
export async function runInjector(
  hub: Hub,
  app: Application,
  { program, args, env }: { program: string; args: readonly string[]; env?: Environment },
  signal: AbortSignal,
): Promise<{ succeeded: boolean; output: string }> {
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
