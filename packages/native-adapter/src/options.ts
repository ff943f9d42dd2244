import type { Option } from "@qt-mcp-hub/protocol";

export const CACHE_OPTION: Option = {
  flag: "bridge-cache",
  variable: "QT_MCP_BRIDGE_CACHE",
  value: "DIR",
  description: "Where builds of the native bridge are kept. Default: qt-mcp-hub/bridge in the user's cache folder.",
};

export const FLAGS_OPTION: Option = {
  flag: "bridge-flags",
  variable: "QT_MCP_BRIDGE_FLAGS",
  value: "FLAGS",
  description: "More compiler flags for the native bridge, such as -g -fsanitize=address.",
};

export const PLUGIN_OPTION: Option = {
  flag: "bridge-plugin",
  variable: "QT_MCP_BRIDGE_PLUGIN",
  value: "DIR",
  description: "Load the native bridge as the Qt plugin that CMake built in DIR, as Windows and macOS must.",
};
