import {
  type Adapter,
  abortable,
  type Fields,
  HubError,
  isAlive,
  launchFailed,
  messageOf,
  readProcessFile,
  TIMED_OUT,
  within,
} from "@qt-mcp-hub/protocol";
import { type Applications, watchProcess } from "../apps/applications.ts";
import type { Run } from "../apps/run.ts";
import { listWindows } from "../ui/index.ts";
import { inspectorsFor, type Waiting } from "./launcher.ts";

/** Two debuggers cannot inject into one process at once, and the failure of one would let go of the other's work. */
const attaching = new WeakSet<Run>();

async function addDrivers(app: Run, inspect: string, adapters: readonly Adapter[], signal: AbortSignal): Promise<void> {
  const required = inspect !== "auto";
  const reasons: string[] = [];
  const capable = adapters.filter((adapter) => adapter.attach);
  for (const adapter of inspectorsFor(inspect, capable)) {
    if (app.drivers.some((driver) => driver.name.startsWith(adapter.name))) continue;
    const answer = await adapter.attach?.(app, required, signal);
    if (answer) reasons.push(answer.declined);
  }
  if (reasons.length > 0 && (required || !app.ui)) throw launchFailed("prepare", reasons.join(" "));
}

/** Joins a running process, or adds the drivers that a known one lacks. */
export async function attach(
  { pid, inspect = "auto" }: { pid: number; inspect?: string },
  adapters: readonly Adapter[],
  applications: Applications,
  waiting: Waiting,
): Promise<{ app: Run; report: Fields }> {
  if (pid === process.pid) throw new HubError("INVALID_ARGUMENT", `Process ${pid} is the hub itself.`);
  if (!isAlive(pid)) throw launchFailed("resolve", `There is no process ${pid}. Look its pid up again.`);
  const known = applications.all().find((run) => run.pid === pid && !run.exit);
  if (known && attaching.has(known)) {
    throw new HubError("INVALID_STATE", `Process ${pid} is already being attached to. Wait for that call.`);
  }
  const app = known ?? applications.add(readProcessFile(pid, "comm")?.trim() ?? "process", "attached");
  if (!known) {
    app.pid = pid;
    watchProcess(app);
  }
  attaching.add(app);
  try {
    waiting.progress(`attaching to process ${pid}`);
    const windows = await within(waiting.timeoutMs, waiting.signal, async (signal) => {
      await abortable(addDrivers(app, inspect, adapters, signal), app.closed);
      return app.ui ? listWindows(app, { signal, timeoutMs: waiting.timeoutMs }) : [];
    });
    if (windows === TIMED_OUT) {
      throw launchFailed(
        "connect",
        `Process ${pid} did not answer within ${waiting.timeoutMs} ms. Is its event loop running?`,
      );
    }
    const drivers = app.drivers.map((driver) => driver.name);
    return { app, report: { app: app.id, pid, drivers, windows } };
  } catch (error) {
    if (!known) await applications.remove(app);
    throw error instanceof HubError ? error : launchFailed("connect", messageOf(error));
  } finally {
    attaching.delete(app);
  }
}
