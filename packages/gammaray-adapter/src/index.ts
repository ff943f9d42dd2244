import { type Adapter, defineAdapter, type Hub } from "@qt-mcp-hub/protocol";
import { diagnose } from "./launch/diagnose.ts";
import { attach, prepareLaunch } from "./launch/prepare.ts";
import { normalizeUrl } from "./probe/url.ts";
import { RememberedProbe } from "./remembered.ts";
import { UNSAFE_READS_FLAG } from "./session.ts";
import { connectionTools } from "./tools/connection.ts";
import { analyze, explainItem, listProblems } from "./tools/diagnosis.ts";
import { listQuickItems, listQuickWindows, selectQuickWindow } from "./tools/items.ts";
import { listSceneGraphNodes } from "./tools/node-tree.ts";
import { nodeTools } from "./tools/nodes.ts";
import { setRenderMode, setSlowMode } from "./tools/rendering.ts";

export function createGammaRayAdapter(): Adapter {
  let hub: Hub;
  let remembered: RememberedProbe;
  return defineAdapter({
    name: "gammaray",
    role: "probe",
    tools: [
      ...connectionTools(() => remembered),
      listQuickWindows,
      selectQuickWindow,
      listQuickItems,
      listSceneGraphNodes,
      ...nodeTools,
      setRenderMode,
      setSlowMode,
      explainItem,
      listProblems,
      analyze,
    ],
    options: [
      {
        flag: "connect",
        variable: "GAMMARAY_PROBE_URL",
        value: "URL",
        description: "Connect to the GammaRay probe at tcp://HOST:PORT or local:///PATH whenever it is up.",
      },
      {
        flag: UNSAFE_READS_FLAG,
        variable: "QT_MCP_ALLOW_UNSAFE_VERTEX_READS",
        description: "Ask the probe for vertices where the application's memory cannot be read, which can crash it.",
      },
    ],
    configure(given) {
      hub = given;
      remembered = new RememberedProbe(hub);
      const url = hub.option("connect");
      if (url) remembered.connectInBackground(normalizeUrl(url));
    },
    prepareLaunch: (plan, app, required) => prepareLaunch(hub, plan, app, required),
    attach: (app, required, signal) => attach(hub, app, required, signal),
    async discover(nothingFits, signal) {
      if (nothingFits) await remembered.ensure(signal);
    },
    diagnose,
    dispose: () => remembered?.forget(),
  });
}
