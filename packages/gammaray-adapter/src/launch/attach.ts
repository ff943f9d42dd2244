import { rmSync } from "node:fs";
import {
  type Application,
  cString,
  currentEnvironment,
  type Declined,
  environmentOf,
  type Hub,
  inject,
  isAlive,
  messageOf,
  ptraceObstacle,
  readProcessFile,
} from "@qt-mcp-hub/protocol";
import { Connection } from "../probe/connection.ts";
import { dial } from "../probe/dial.ts";
import { openSession } from "../session.ts";
import { installedProbes, probeSettings } from "./installation.ts";
import { loadedQt, probeFor } from "./qt-library.ts";
import { injectedSocket, runningProbe, seesOurFiles } from "./running.ts";

const RTLD_NOW = 2;
/** The probe sets these, and a web view that starts later would then open its debugging port to the network. */
const WEB_DEBUGGING = ["QTWEBENGINE_REMOTE_DEBUGGING", "QTWEBKIT_INSPECTOR_SERVER"].map(cString);

function commandsToLoad(library: string, settings: Record<string, string>): string[] {
  const steps = [
    ...Object.entries(settings).map(([name, value]) => `(int) setenv(${cString(name)}, ${cString(value)}, 1) == 0`),
    `($probe = (void *) dlopen(${cString(library)}, ${RTLD_NOW}))`,
    `($start = (void *) dlsym($probe, "gammaray_probe_attach"))`,
    "(((void (*)(void)) $start)(), 1)",
  ];
  return [
    ...WEB_DEBUGGING.map((name, index) => `set $was${index} = (char *) getenv(${name})`),
    // One command, since a probe that started without its address would listen to the network.
    `set $done = ${steps.join(" && ")}`,
    'printf "%s\\n", (char *) dlerror()',
    ...WEB_DEBUGGING.map(
      (name, index) =>
        `set $restored = $was${index} ? (int) setenv(${name}, $was${index}, 1) : (int) unsetenv(${name})`,
    ),
  ];
}

/** Resolves to why it failed, if it did. The probe starts when the process returns to its event loop. */
async function injectProbe(hub: Hub, app: Application, pid: number, signal: AbortSignal): Promise<string | undefined> {
  const qt = loadedQt(pid);
  const obstacle = ptraceObstacle(pid);
  if (!qt) {
    const unreadable = readProcessFile(pid, "maps") === undefined;
    return (unreadable && obstacle) || `Process ${pid} has not loaded Qt's shared libraries, so no probe can enter it.`;
  }
  const probe = probeFor(`Process ${pid}`, qt.version, installedProbes(currentEnvironment()));
  if (typeof probe === "string") return probe;
  if (obstacle) return obstacle;
  if (!seesOurFiles(pid))
    return `Process ${pid} runs in a container or sandbox. Start it there with \`gammaray --inject-only\`.`;
  // An adapter that is already inside has its widgets.
  const settings = probeSettings(`local://${injectedSocket(pid)}`, environmentOf(pid), app.drivers.length > 0);
  return inject(hub, app, { pid, commands: commandsToLoad(probe.path, settings) }, signal);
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
  const problem = present ? undefined : await injectProbe(hub, app, pid, signal);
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
    await openSession(hub, app, await (present ? Connection.open(url, signal) : dial(url, signal)), signal);
    return undefined;
  } catch (error) {
    signal.throwIfAborted();
    return { declined: messageOf(error) };
  }
}
