import { type Adapter, type Hub, UnresponsiveError } from "@qt-mcp-hub/protocol";
import { bridges } from "./bridges.ts";
import { commands } from "./commands.ts";
import type { Discovery } from "./start/discovery.ts";
import { tools } from "./tools.ts";

export function createPyQtAdapter(): Adapter {
  let hub: Hub;
  let discovery: Promise<Discovery> | undefined;
  return {
    name: "pyqt",
    tools,
    commands,
    configure(configured) {
      hub = configured;
    },
    prepareLaunch: async (plan, app, required) =>
      (await import("./start/launch.ts")).prepareLaunch(plan, app, required, hub),
    attach: async (app, _required, signal) => (await import("./start/attach.ts")).attach(app, hub, signal),
    async discover(nothingFits) {
      discovery ??= import("./start/discovery.ts").then(({ Discovery }) => new Discovery(hub));
      await (await discovery).discover(nothingFits);
    },
    async explainFreeze(app, signal) {
      try {
        const stack = await bridges.get(app)?.stack(signal);
        return stack && { python_stack: stack };
      } catch (error) {
        if (!(error instanceof UnresponsiveError)) throw error;
        return { python_stack_unavailable: "The process is stopped, or native code holds Python's lock (the GIL)." };
      }
    },
    diagnose: async () => (await import("./diagnose.ts")).diagnose(),
  };
}
