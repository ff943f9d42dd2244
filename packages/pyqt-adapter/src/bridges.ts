import { Slot } from "@qt-mcp-hub/protocol";
import type { Bridge } from "./driver/bridge.ts";

/** Each application's latest bridge. It stays after the exit, so that the exceptions can still be asked for. */
export const bridges = new Slot<Bridge>(
  "Python bridge",
  "Start a PyQt or PySide program with hub_launch or `qt-mcp-hub exec -- COMMAND`, or join one with hub_attach.",
);
