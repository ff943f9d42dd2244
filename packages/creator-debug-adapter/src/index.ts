import type { Adapter } from "@qt-mcp-hub/protocol";
import { CreatorLink } from "./creator/link.ts";
import { diagnose } from "./diagnose.ts";
import { explainFreeze } from "./gdb/freeze.ts";
import { prepareScripts } from "./script/launch.ts";
import { Sessions } from "./sessions.ts";
import { OPTIONS } from "./settings.ts";
import { debugLaunch } from "./start.ts";
import { breakpointTools } from "./tools/breakpoints.ts";
import { executionTools } from "./tools/execution.ts";
import { machineTools } from "./tools/machine.ts";
import { sessionTools } from "./tools/session.ts";
import { stackTools } from "./tools/stacks.ts";
import { variableTools } from "./tools/variables.ts";

export function createDebuggerAdapter(): Adapter {
  const sessions = new Sessions();
  const creator = new CreatorLink(sessions);
  const tools = [
    ...sessionTools(sessions, creator),
    ...breakpointTools(sessions, creator),
    ...executionTools(sessions),
    ...stackTools(sessions),
    ...variableTools(sessions),
    ...machineTools(sessions),
  ];
  for (const tool of tools) tool.showsDebugData ??= true;
  return {
    name: "debugger",
    options: OPTIONS,
    tools,
    configure: (hub) => sessions.configure(hub),
    prepareDebugging: (plan, app) => prepareScripts(sessions, plan, app),
    debugLaunch: (plan, app, signal) => debugLaunch(sessions, plan, app, signal),
    isDebugging: (app) => sessions.get(app)?.native?.pid !== undefined,
    discover: async (nothingFits, signal) => (nothingFits ? creator.discover(signal) : undefined),
    explainFreeze: (app, signal) => explainFreeze(sessions, app, signal),
    diagnose: async () => [...(await diagnose(sessions)), ...(await creator.diagnose())],
    dispose: () => creator.dispose(),
  };
}
