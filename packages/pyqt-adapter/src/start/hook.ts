import { delimiter } from "node:path";
import type { Environment, Hub } from "@qt-mcp-hub/protocol";

/** Makes every Python that starts with `env` load the bridge along with Qt. */
export function addStartupHook(env: Environment, hub: Hub): void {
  const hook = hub.asset("python", "launch");
  const others = (env.PYTHONPATH ? env.PYTHONPATH.split(delimiter) : []).filter((entry) => entry !== hook);
  env.PYTHONPATH = [hook, ...others].join(delimiter);
}
