import { type Application, type Hub, MAX_WAIT_MS, type Need, within } from "@qt-mcp-hub/protocol";
import { offerDrivers } from "./driver/index.ts";
import { feedLog } from "./logs.ts";
import type { Connection } from "./probe/connection.ts";
import { Probe } from "./probe/probe.ts";
import { NodeIds } from "./scene/node-ids.ts";
import { ShaderFiles } from "./scene/shaders.ts";

const FAREWELL_MS = 1_000;
export const UNSAFE_READS_FLAG = "allow-unsafe-vertex-reads";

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
    readonly allowsUnsafeReads: boolean,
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

/**
 * Makes a fresh connection the application's own. If that fails, the connection is closed. With `quickOnly`, another
 * adapter has the application's widgets and its log.
 */
export async function openSession(
  hub: Hub,
  app: Application,
  connection: Connection,
  signal: AbortSignal,
  quickOnly = app.drivers.length > 0,
): Promise<Session> {
  connection.watchdog = (timeoutMs, expire) => app.watchdog(timeoutMs, expire);
  try {
    const probe = await Probe.start(connection, { signal, timeoutMs: MAX_WAIT_MS });
    // Such a read can crash the application, which a read-only server promises not to change.
    const session = new Session(app, probe, hub.option(UNSAFE_READS_FLAG) === "true" && !hub.readOnly);
    app.onClose(() => session.disconnect());
    probe.properties.onWorn = (reads) =>
      app.notify({
        type: "probe_memory",
        message: `The GammaRay probe has read objects ${reads} times and never frees the memory, so the application grows and slows. A restart frees it.`,
      });
    if (!quickOnly) await feedLog(app, probe);
    connection.closed.throwIfAborted();
    sessions.set(app, session);
    connection.events.once("closed", offerDrivers(app, probe, { quickOnly }));
    return session;
  } catch (error) {
    connection.close();
    throw error;
  }
}
