// Routes and popup effects, which outlive a run of the application.
import type { Option, Tool } from "@qt-mcp-hub/protocol";
import { addSteps } from "../ui/steps/engine.ts";
import { dismiss } from "./dismiss.ts";
import { effectSteps } from "./effects.ts";
import { gotoSteps } from "./goto.ts";
import { pathCheck } from "./path-check.ts";
import { catalogPut } from "./put.ts";
import { catalogScan } from "./scan.ts";

export const CATALOG_OPTIONS: readonly Option[] = [
  {
    flag: "catalog-dir",
    variable: "QT_MCP_CATALOG_DIR",
    value: "FOLDER",
    description: "Where routes and effects are kept. Default: qt-mcp-hub/catalogs in the user's data folder.",
  },
];

export function catalogTools(): Tool[] {
  return addSteps([catalogScan, catalogPut, pathCheck, ...gotoSteps, ...effectSteps, dismiss]);
}
