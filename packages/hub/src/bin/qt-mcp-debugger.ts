#!/usr/bin/env node
import { createDebuggerAdapter } from "@qt-mcp-hub/creator-debug-adapter";
import { main } from "../cli/main.ts";

await main({
  name: "qt-mcp-debugger",
  summary: "Lets a coding agent debug programs and boards with gdb or Qt Creator.",
  adapters: [createDebuggerAdapter()],
  hasUi: false,
});
