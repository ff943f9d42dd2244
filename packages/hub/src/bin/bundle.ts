// The root of the one bundle that holds all four programs. Each evaluates only its own adapters.
import "./zod-settings.ts";
import { main } from "../cli/main.ts";

export * as library from "../index.ts";

const PROGRAMS = {
  "qt-mcp-hub": () => import("./qt-mcp-hub.ts"),
  "qt-mcp-gammaray": () => import("./qt-mcp-gammaray.ts"),
  "qt-mcp-pyqt": () => import("./qt-mcp-pyqt.ts"),
  "qt-mcp-debugger": () => import("./qt-mcp-debugger.ts"),
};

export async function run(name: keyof typeof PROGRAMS): Promise<void> {
  await main((await PROGRAMS[name]()).program);
}
