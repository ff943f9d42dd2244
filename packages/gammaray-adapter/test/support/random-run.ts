// Calls the GammaRay tools in a seeded random order, with ids that are fresh, stale and made up.
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import type { HubClient } from "../../../../scripts/lib/client.ts";

export const CHURN = fileURLToPath(new URL("../fixtures/churn.qml", import.meta.url));

/** What a caller may be told about a scene that changes under it. */
export const FAIR_ERRORS = ["NOT_FOUND", "WIDGET_NOT_FOUND", "UNSUPPORTED", "INVALID_STATE", "AMBIGUOUS"];
const NODE_TOOLS = [
  "get_scenegraph_node_detail",
  "get_node_vertices",
  "get_node_adjacency",
  "get_material_shaders",
  "get_material_properties",
  "grab_texture",
];

export interface RunReport {
  /** By tool. */
  succeeded: Map<string, number>;
  refused: number;
  disturbed: number;
}

/** Throws at the first answer that is neither a result nor a fair refusal, such as the application's exit. */
export async function randomRun(hub: HubClient, app: string, seed: number, calls: number): Promise<RunReport> {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: calls * 8 });
  const pick = <T>(choices: readonly T[]): T => choices[(numbers.pop() ?? 0) % choices.length] as T;
  const items = ["steady", "picture", "counter", "flow", "list"];
  const nodes = ["qt://node/0"];
  const recent = (ids: string[]) => pick(pick([ids, ids.slice(-30), ids.slice(-30)]));
  const element = () => ({ widget_id: pick([recent(items), recent(items), pick(items.slice(0, 5))]) });
  const target = () => pick([element(), { node_id: recent(nodes) }]);
  const window = () => pick(["Churn", "Churn", "Churn", "Passing"]);
  const steps: [tool: string, args: () => object][] = [
    ["list_quick_windows", () => ({})],
    ["select_quick_window", () => ({ index: pick([0, 0, 1, 2, 2 ** 31]) })],
    ["list_quick_items", () => ({ window: window() })],
    ["list_quick_items", () => pick([{ root: recent(items) }, { window: "Churn", filter: "text" }])],
    ["list_scenegraph_nodes", () => ({ window: window() })],
    ["list_scenegraph_nodes", () => ({ root: pick([recent(items), recent(nodes)]) })],
    ...NODE_TOOLS.map((tool): [string, () => object] => [tool, target]),
    ["get_shader_source", () => ({ row: pick([0, 1, 1, 99]), ...target() })],
    ["explain_item", element],
    [
      "set_render_mode",
      () => ({ window: window(), mode: pick(["normal", "clipping", "overdraw", "batches", "changes", "traces"]) }),
    ],
    ["set_slow_mode", () => ({ enabled: pick([false, false, false, true]) })],
    ["list_problems", () => ({})],
    ["analyze_scene", () => ({ window: window() })],
  ];

  const report: RunReport = { succeeded: new Map(), refused: 0, disturbed: 0 };
  const history: string[] = [];
  // Each round has every step once.
  for (let round: typeof steps = []; history.length < calls; ) {
    if (round.length === 0) round = [...steps];
    const [[tool, makeArgs]] = round.splice(round.indexOf(pick(round)), 1) as [(typeof steps)[number]];
    const args = makeArgs();
    history.push(`${tool} ${JSON.stringify(args)}`);
    const { isError, data, text } = await hub.attempt(`gammaray_${tool}`, { app, ...args });
    if (isError && !FAIR_ERRORS.includes((data.error as { code: string }).code)) {
      throw new Error(`Seed ${seed}, call ${history.length}: ${text}\nafter\n${history.slice(-4).join("\n")}`);
    }
    if (isError && "window" in args && args.window === "Churn" && text.includes("NOT_FOUND")) {
      throw new Error(`Seed ${seed}, call ${history.length}: the window that stays was not found. ${text}`);
    }
    if (isError) report.refused++;
    else report.succeeded.set(tool, (report.succeeded.get(tool) ?? 0) + 1);
    if (data.incomplete) report.disturbed++;
    items.push(...(text.match(/qt:\/\/widget\/\d+/g) ?? []));
    nodes.push(...(text.match(/qt:\/\/node\/\d+/g) ?? []));
  }
  return report;
}
