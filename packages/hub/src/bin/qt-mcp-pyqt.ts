#!/usr/bin/env node
import { createPyQtAdapter } from "@qt-mcp-hub/pyqt-adapter";
import { main } from "../cli/main.ts";

await main({
  name: "qt-mcp-pyqt",
  summary: "Lets a coding agent launch, read and drive PyQt and PySide applications.",
  adapters: [createPyQtAdapter()],
  hasUi: true,
});
