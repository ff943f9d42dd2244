import type { Discovery } from "@qt-mcp-hub/bridge-client";
import type { Adapter, Hub } from "@qt-mcp-hub/protocol";
import { buildCommand } from "./commands.ts";
import { CACHE_OPTION, FLAGS_OPTION, PLUGIN_OPTION } from "./options.ts";
import type { Services } from "./start/start.ts";

export function createNativeAdapter(): Adapter {
  let hub: Hub;
  let discovery: Promise<Discovery> | undefined;
  let loaded: Promise<Services> | undefined;
  const services = (): Promise<Services> => {
    loaded ??= import("./build/bridges.ts").then(({ NativeBridges }) => ({ hub, bridges: new NativeBridges(hub) }));
    return loaded;
  };
  return {
    name: "native",
    role: "bridge",
    tools: [],
    options: [CACHE_OPTION, FLAGS_OPTION, PLUGIN_OPTION],
    commands: [buildCommand(services)],
    configure(configured) {
      hub = configured;
    },
    prepareLaunch: async (plan, app, required) =>
      (await import("./start/launch.ts")).prepareLaunch(plan, app, required, await services()),
    prepareExec: async (plan) => (await import("./start/exec.ts")).prepareExec(plan, await services()),
    attach: async (app, required, signal, setUp) =>
      (await import("./start/attach.ts")).attach(app, required, signal, setUp, await services()),
    attachAt: async (address, signal) => (await import("@qt-mcp-hub/bridge-client")).joinAt(hub, address, signal),
    diagnose: async (command) => (await import("./diagnose.ts")).diagnose(await services(), command),
    async discover(nothingFits) {
      discovery ??= import("@qt-mcp-hub/bridge-client").then(({ Discovery }) => new Discovery(hub, "native"));
      await (await discovery).discover(nothingFits);
    },
  };
}
