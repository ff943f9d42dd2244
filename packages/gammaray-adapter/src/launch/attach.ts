import { rmSync } from "node:fs";
import {
  type Application,
  currentEnvironment,
  type Declined,
  environmentOf,
  findProgram,
  type Hub,
  isAlive,
  messageOf,
  ptraceObstacle,
  readProcessFile,
  runInjector,
} from "@qt-mcp-hub/protocol";
import { Connection } from "../probe/connection.ts";
import { openSession } from "../session.ts";
import { installedProbes } from "./installation.ts";
import { INSTALL_ADVICE, loadedQt, probeFor } from "./qt-library.ts";
import { injectedSocket, runningProbe, seesOurFiles } from "./running.ts";

/** Has GammaRay's launcher load the probe through gdb. The result is why it could not. */
async function inject(hub: Hub, app: Application, pid: number, signal: AbortSignal): Promise<string | undefined> {
  const qt = loadedQt(pid);
  const obstacle = ptraceObstacle(pid);
  if (!qt) {
    const unreadable = readProcessFile(pid, "maps") === undefined;
    return (unreadable && obstacle) || `Process ${pid} has not loaded Qt's shared libraries, so no probe can enter it.`;
  }
  const env = currentEnvironment();
  const probe = probeFor(`Process ${pid}`, qt.version, installedProbes(env));
  if (typeof probe === "string") return probe;
  if (obstacle) return obstacle;
  // The launcher hands over the address through the process's temp folder. Without it, a probe listens to the network.
  if (!seesOurFiles(pid))
    return `Process ${pid} runs in a container or sandbox. Start it there with \`gammaray --inject-only\`.`;
  const TMPDIR = environmentOf(pid).TMPDIR || "/tmp";
  const launcher = findProgram("gammaray");
  if (!launcher) return `The gammaray program is not on PATH. ${INSTALL_ADVICE}`;
  if (!findProgram("gdb")) return "GammaRay needs gdb to enter a running process. Install gdb, or use hub_launch.";

  const args = ["--inject-only", "--listen", `local://${injectedSocket(pid)}`, "--injector", "gdb", "--pid", `${pid}`];
  const own = { ...env, TMPDIR, QT_QPA_PLATFORM: "offscreen", DEBUGINFOD_URLS: "" };
  const { succeeded, output } = await runInjector(hub, app, { pid, program: launcher, args, env: own }, signal);
  return succeeded ? undefined : `GammaRay could not enter process ${pid}: ${output}`;
}

export async function attach(
  hub: Hub,
  app: Application,
  required: boolean,
  signal: AbortSignal,
): Promise<Declined | undefined> {
  const { pid } = app;
  if (pid === undefined) return { declined: "Its process is not on this machine." };
  if (!required && app.ui && !readProcessFile(pid, "maps")?.includes("libQt6Quick")) {
    return { declined: `Process ${pid} does not use Qt Quick.` };
  }
  const present = runningProbe(pid);
  const problem = present ? undefined : await inject(hub, app, pid, signal);
  if (problem !== undefined) return { declined: problem };
  const socket = injectedSocket(pid);
  app.onClose(() => {
    if (!isAlive(pid)) rmSync(socket, { force: true });
  });

  const [url, ...others] = present?.urls ?? [`local://${socket}`];
  if (url === undefined || others.length > 0) {
    const choice = url === undefined ? "" : ` (one of ${[url, ...others].join(", ")})`;
    return { declined: `Process ${pid} already has a probe. Give its address to gammaray_connect_probe${choice}.` };
  }
  try {
    await openSession(app, await Connection.open(url, signal), signal);
    return undefined;
  } catch (error) {
    signal.throwIfAborted();
    return { declined: messageOf(error) };
  }
}
