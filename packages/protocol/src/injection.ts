// Has gdb call functions in a running process, which is how an adapter gets into one.
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Hub } from "./adapter.ts";
import type { Application } from "./application.ts";
import { abortable, within } from "./operation.ts";
import { findProgram, ptraceObstacle, statusOf } from "./platform.ts";

const OUTPUT_KEPT = 1_000;
const IDLE_WAIT_MS = 3_000;
const IDLE_LOOK_MS = 10;
const IDLE_LOOKS = 3;
const SUCCEEDED = "injection-succeeded";

const SETTINGS = [
  "set debuginfod enabled off",
  "set auto-load off",
  "set auto-solib-add off",
  "set language c",
  "set print thread-events off",
  // A call that a signal cuts short leaves its locks held, so only a fault may end one.
  "handle all SIGINT nostop noprint pass",
  "handle SIGSEGV SIGBUS SIGILL SIGFPE SIGABRT stop print nopass",
  "set unwindonsignal on",
];

export interface Injection {
  pid: number;
  /** Patterns of the libraries whose functions are called, besides the C library. */
  libraries?: readonly string[];
  /** gdb commands in C, which set `$done` to 1 if they succeed. A command runs even if the one before it failed. */
  commands: readonly string[];
}

/** A C string literal in which gdb can take nothing for syntax. */
export function cString(text: string): string {
  const octal = (character: string): string =>
    [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  return `"${text.replace(/[^\w/.:-]/gu, octal)}"`;
}

/** gdb calls from wherever the main thread happens to be, which deadlocks one that is loading or allocating. */
async function awaitIdle(pid: number, signal: AbortSignal): Promise<void> {
  await within(IDLE_WAIT_MS, signal, async (scope) => {
    for (let asleep = 0; asleep < IDLE_LOOKS; ) {
      await delay(IDLE_LOOK_MS, undefined, { signal: scope });
      asleep = statusOf(pid, "State") === "S" ? asleep + 1 : 0;
    }
  });
}

/** Root may trace it, but what is injected answers through a folder that only the hub's user can enter. */
function ownerObstacle(pid: number): string | undefined {
  const owner = statusOf(pid, "Uid");
  if (owner === undefined || Number(owner) === process.getuid?.()) return undefined;
  return `Process ${pid} belongs to user ${owner}, who cannot enter the hub's folders. Run both as the same user.`;
}

function gdbArguments({ pid, libraries = [], commands }: Injection): string[] {
  const script = [
    ...["libc\\.", "libdl\\.", ...libraries].map((pattern) => `sharedlibrary ${pattern}`),
    "set $done = 0",
    ...commands,
    `printf "${SUCCEEDED} %d\\n", $done`,
  ];
  return [
    ...["-nx", "-q", "-batch"],
    ...SETTINGS.flatMap((setting) => ["-iex", setting]),
    ...["-p", String(pid)],
    ...script.flatMap((command) => ["-ex", command]),
  ];
}

/**
 * Resolves to why it failed, if it did. Ended in the middle of a call, gdb takes the application with it. So an abort,
 * and the hub's end, leave it to finish.
 */
export async function inject(
  hub: Hub,
  app: Application,
  injection: Injection,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { pid } = injection;
  const obstacle = ptraceObstacle(pid) ?? ownerObstacle(pid);
  if (obstacle !== undefined) return obstacle;
  const gdb = findProgram("gdb");
  if (gdb === undefined) return "Entering a running process needs gdb. Install it, or use hub_launch.";
  await awaitIdle(pid, signal);
  signal.throwIfAborted();
  // A file, since a pipe would break when the hub ends.
  const path = join(app.directory, "injection.log");
  const file = openSync(path, "w");
  try {
    const child = await hub.spawn(gdb, gdbArguments(injection), { stdio: ["ignore", file, file], outlivesHub: true });
    await abortable(once(child, "exit"), signal);
  } finally {
    closeSync(file);
  }
  const output = readFileSync(path, "utf8");
  if (output.includes(`${SUCCEEDED} 1`)) return undefined;
  const [said = ""] = output.split(SUCCEEDED);
  return `gdb could not enter process ${pid}. Use hub_launch. gdb said: ${said.trim().slice(-OUTPUT_KEPT)}`;
}
