#!/usr/bin/env node
import { createGammaRayAdapter } from "@qt-mcp-hub/gammaray-adapter";
import { main } from "../cli/main.ts";

await main({
  name: "qt-mcp-gammaray",
  summary: "Lets a coding agent launch, read and drive QML and C++ Qt applications through GammaRay.",
  adapters: [createGammaRayAdapter()],
  hasUi: true,
});
