import { type Application, MAX_WAIT_MS, type Need, type UiDriver, within } from "@qt-mcp-hub/protocol";
import { createProbeDriver } from "./driver/index.ts";
import { feedLog } from "./logs.ts";
import type { Connection } from "./probe/connection.ts";
import { DRIVER_NAME } from "./probe/keys.ts";
import { Probe } from "./probe/probe.ts";
import { NodeIds } from "./scene/node-ids.ts";
import { ShaderFiles } from "./scene/shaders.ts";

const FAREWELL_MS = 1_000;

/** One application's connection to its probe, and what the tools remember about it. */
export class Session {
  /** The key of the window that `gammaray_select_quick_window` chose. */
  chosenWindow: string | undefined;
  /** The id of the node whose shaders were listed last. */
  lastMaterial: string | undefined;
  readonly nodeIds = new NodeIds();
  readonly shaderFiles: ShaderFiles;
  /** Puts back what tools changed in the probe, which outlives the connection. By the name of the setting. */
  readonly undo = new Map<string, () => void>();

  constructor(
    readonly app: Application,
    readonly probe: Probe,
  ) {
    this.shaderFiles = new ShaderFiles(probe.connection);
  }

  get connected(): boolean {
    return !this.probe.connection.closed.aborted;
  }

  /** Leaves the application running as it was. */
  async disconnect(): Promise<void> {
    const { connection } = this.probe;
    if (this.connected && this.undo.size > 0) {
      for (const undo of this.undo.values()) undo();
      const farewell = (signal: AbortSignal) => connection.batch().send({ signal, timeoutMs: FAREWELL_MS });
      await within(FAREWELL_MS, undefined, farewell).catch(() => undefined);
    }
    connection.close();
  }
}

const sessions = new WeakMap<Application, Session>();

/** An ended application still fits, so that a tool can say how it ended. */
export const probeSession: Need<Session> = {
  get(app) {
    const session = sessions.get(app);
    return session?.connected || app.exit ? session : undefined;
  },
  what: "GammaRay probe",
  remedy: "Start one with hub_launch, join a running one with hub_attach, or call gammaray_connect_probe.",
};

function hasOtherDriver(app: Application): boolean {
  return app.drivers.some(({ name }) => name !== DRIVER_NAME);
}

/** Beside another driver, which has the widgets and may connect later, ours keeps to Qt Quick. */
function keepDriver(app: Application, probe: Probe): void {
  let current: { driver: UiDriver; quickOnly: boolean } | undefined;
  const update = (): void => {
    const quickOnly = hasOtherDriver(app);
    if (current && (current.quickOnly || !quickOnly)) return;
    const previous = current?.driver;
    current = { driver: createProbeDriver(app, probe, { quickOnly }), quickOnly };
    if (previous) app.removeDriver(previous);
    app.addDriver(current.driver);
  };
  app.events.on("drivers", update);
  update();
  probe.connection.events.once("closed", () => {
    app.events.off("drivers", update);
    if (current) app.removeDriver(current.driver);
  });
}

/** Makes a fresh connection the application's own. If that fails, the connection is closed. */
export async function openSession(app: Application, connection: Connection, signal: AbortSignal): Promise<Session> {
  connection.watchdog = (timeoutMs, expire) => app.watchdog(timeoutMs, expire);
  try {
    const probe = await Probe.start(connection, { signal, timeoutMs: MAX_WAIT_MS });
    const session = new Session(app, probe);
    app.onClose(() => session.disconnect());
    await feedLog(app, probe, () => hasOtherDriver(app));
    connection.closed.throwIfAborted();
    sessions.set(app, session);
    keepDriver(app, probe);
    return session;
  } catch (error) {
    connection.close();
    throw error;
  }
}
