import type { Discovery } from "@qt-mcp-hub/bridge-client";
import { pythonBridge } from "@qt-mcp-hub/bridge-client/bridges";
import { type Adapter, type Hub, UnresponsiveError } from "@qt-mcp-hub/protocol";
import { commands } from "./commands.ts";
import { tools } from "./tools.ts";

export function createPyQtAdapter(): Adapter {
  let hub: Hub;
  let discovery: Promise<Discovery> | undefined;
  return {
    name: "pyqt",
    role: "bridge",
    tools,
    commands,
    configure(configured) {
      hub = configured;
    },
    prepareLaunch: async (plan, app, required) =>
      (await import("./start/launch.ts")).prepareLaunch(plan, app, required, hub),
    async prepareExec({ env }) {
      (await import("./start/hook.ts")).addStartupHook(env, hub);
      delete env.PYQT_MCP_RECORD_DIR;
      return undefined;
    },
    attach: async (app, required, signal) => (await import("./start/attach.ts")).attach(app, required, hub, signal),
    attachAt: async (address, signal) => (await import("@qt-mcp-hub/bridge-client")).joinAt(hub, address, signal),
    async discover(nothingFits) {
      discovery ??= import("@qt-mcp-hub/bridge-client").then(({ Discovery }) => new Discovery(hub, "pyqt"));
      await (await discovery).discover(nothingFits);
    },
    async explainFreeze(app, signal) {
      try {
        const stack = await pythonBridge.get(app)?.stack(signal);
        return stack && { python_stack: stack };
      } catch (error) {
        if (!(error instanceof UnresponsiveError)) throw error;
        return { python_stack_unavailable: "The process is stopped, or native code holds Python's lock (the GIL)." };
      }
    },
    diagnose: async (command) => (await import("./diagnose.ts")).diagnose(command),
  };
}
