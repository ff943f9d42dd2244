import { type Need, Slot } from "@qt-mcp-hub/protocol";
import type { Bridge } from "./driver/bridge.ts";

export type { Bridge };

/** Each application's latest bridge. It stays after the exit, so that its journal can still be read. */
export const bridges = new Slot<Bridge>(
  "bridge",
  "Start a Qt program with hub_launch or `qt-mcp-hub exec -- COMMAND`, or join one with hub_attach.",
);

export const pythonBridge: Need<Bridge> = {
  get(app) {
    const bridge = bridges.get(app);
    return bridge?.record.driver === "pyqt" ? bridge : undefined;
  },
  what: "Python bridge",
  remedy:
    "Start a PyQt or PySide program with hub_launch or `qt-mcp-hub exec -- COMMAND`, or join one with hub_attach.",
};
