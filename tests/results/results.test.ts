// A tour of all tools must see every promised result field. Only that direction is checked, since a reply may have
// further fields that depend on timing.
import { expect, test } from "vitest";
import { promisedResultFields, promiseResultFields } from "../../scripts/docs/result-fields.ts";
import { scratchFolder, startHub } from "../support/hub.ts";
import { debuggerTour } from "./debugger.ts";
import { sceneGraphTour } from "./scene-graph.ts";
import { widgetsTour } from "./widgets.ts";

/** As `TOOL FIELD`: what depends on timing, and so is never promised here. */
const UNSTEADY = [
  /\b(events|handler_running|verified|note|blocked_ms)\b/,
  /^qt_profile libraries\[/,
  /\[\]\.(active|focused)$/,
  /^debugger_interrupt stop\.(?!reason|thread_id|frames)/,
];
/** Their keys are the application's names, not ours. */
const MAPS = ["properties", "materials", "anchors"];

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** The fields of a result, and those of the objects directly in it. */
function fieldsOf(data) {
  return Object.entries(data).flatMap(([name, value]) => {
    const list = Array.isArray(value);
    const members = list ? value : MAPS.includes(name) ? [] : [value];
    const inner = members.filter(isObject).flatMap(Object.keys);
    return [name, ...inner.map((key) => `${name}${list ? "[]" : ""}.${key}`)];
  });
}

test("every promised result field is still there (UPDATE_RESULTS=1 promises new ones)", async () => {
  const hub = await startHub({ cwd: scratchFolder() });
  const { tools } = await (await startHub({ args: ["--toolset", "full"] })).mcp.listTools();
  const waiting = new Set(tools.filter((tool) => tool.inputSchema.properties.timeout_ms).map((tool) => tool.name));
  const seen = new Map();
  const call = async (tool, args = {}) => {
    const { data } = await hub.call(tool, waiting.has(tool) ? { timeout_ms: 50_000, ...args } : args);
    const steady = fieldsOf(data).filter((field) => !UNSTEADY.some((pattern) => pattern.test(`${tool} ${field}`)));
    seen.set(tool, [...(seen.get(tool) ?? []), ...steady]);
    return data;
  };
  for (const query of ["", "window"]) await call("hub_tools", { query });
  for (const tour of [widgetsTour, sceneGraphTour, debuggerTour]) await tour(call);

  if (process.env.UPDATE_RESULTS) promiseResultFields(seen);
  const missing = [...promisedResultFields()].flatMap(([tool, fields]) =>
    fields.filter((field) => !seen.get(tool)?.includes(field)).map((field) => `${tool} ${field}`),
  );
  expect(missing).toEqual([]);
});
