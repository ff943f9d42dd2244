import { randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import type { Application, Declined, Hub, Inspection, LaunchPlan } from "@qt-mcp-hub/protocol";
import { dial } from "../probe/dial.ts";
import { PROBE_NOISE } from "../probe/messages.ts";
import { openSession } from "../session.ts";
import { type InstalledProbe, installedProbes, preloadEnvironment } from "./installation.ts";
import { identifyProgram, type Program } from "./program.ts";
import { INSTALL_ADVICE, linkedQt, probeFor } from "./qt-library.ts";

/** What the probe prints on qFatal, which would crowd out the application's own last lines. */
const PROBE_BACKTRACE = /^(QFatal in .*\)|START BACKTRACE:|END BACKTRACE|\d{1,2}\t.* \(.*\))$/;

/** The probe to preload, or a sentence on why there is none. */
async function chooseProbe(program: Program, plan: LaunchPlan, required: boolean): Promise<InstalledProbe | string> {
  const { name } = program;
  if (program.kind === "plain") return `${name} is not linked against Qt's shared libraries, so no probe can enter it.`;
  if (program.kind === "python" && !program.usesQml && !required) {
    return `${name} shows no sign of QML; inspect "both" adds the GammaRay probe anyway.`;
  }
  const probes = installedProbes(plan.env);
  if (program.kind === "native") return probeFor(name, program.qt.version, probes);
  if (program.kind === "opaque") {
    return probes.find(({ qt }) => qt.startsWith("6.")) ?? `No GammaRay probe for Qt 6 is installed. ${INSTALL_ADVICE}`;
  }
  const qt = await program.qt();
  if (!qt) return `The Python of ${name} has neither PyQt6 nor PySide6.`;
  const probe = probeFor(name, qt.version, probes);
  if (typeof probe === "string") return probe;
  // Python loads Qt late, so the copy that the probe brings along would replace the binding's own.
  const probeQt = await linkedQt(probe.path, plan.env);
  if (typeof probeQt === "object" && probeQt.path === qt.path) return probe;
  return `The binding of ${name} has its own copy of Qt (${qt.path}), which the GammaRay probe was not built for. Use the distribution's PyQt6 or PySide6.`;
}

/** A probe first calls its launcher, and prints a warning unless something answers. Hanging up is answer enough. */
async function standInForLauncher({ env }: LaunchPlan, app: Application): Promise<void> {
  env.GAMMARAY_LAUNCHER_ID = String(randomInt(2 ** 40, 2 ** 41));
  const server = createServer((socket) => {
    socket.destroy();
    server.close();
  });
  app.onClose(() => void server.close());
  server.listen(join(env.TMPDIR || "/tmp", `gammaray-${env.GAMMARAY_LAUNCHER_ID}`)).unref();
  await once(server, "listening").catch(() => undefined);
}

export async function prepareLaunch(
  hub: Hub,
  plan: LaunchPlan,
  app: Application,
  required: boolean,
): Promise<Inspection | Declined> {
  if (process.platform === "win32") {
    return { declined: "On Windows, start it with `gammaray --inject-only` and call gammaray_connect_probe." };
  }
  const program = await identifyProgram(plan);
  const probe = await chooseProbe(program, plan, required);
  if (typeof probe === "string") return { declined: probe };

  app.ignoreOutput(PROBE_NOISE);
  app.ignoreOutput(PROBE_BACKTRACE);
  const socket = join(app.directory, "probe");
  const url = `local://${socket}`;
  // An adapter that is already inside a Python program has its widgets.
  const quickOnly = program.kind === "python" && plan.inspectors.length > 0;
  Object.assign(plan.env, preloadEnvironment(probe, url, plan.env, quickOnly));
  await standInForLauncher(plan, app);
  return {
    expected: required || program.kind === "python" || (program.kind === "native" && !program.wrapped),
    async connect(closed) {
      const connection = await dial(url, closed);
      app.pid = connection.host.pid;
      await openSession(hub, app, connection, closed, quickOnly || app.drivers.length > 0);
    },
    stage: () =>
      existsSync(socket)
        ? "The GammaRay probe started, but the event loop did not answer."
        : `The GammaRay probe for Qt ${probe.qt} did not start: it does once a program of that Qt enters its event loop.`,
  };
}
