// The GammaRay tools through MCP at 100, 1,000 and 10,000 items, beside the probe's own CPU time and a bare client.
//
//   scripts/lab [--testing] tsx scripts/bench/gammaray.ts [ITEMS...]
import { fileURLToPath } from "node:url";
import { grid } from "../../packages/gammaray-adapter/src/probe/batch.ts";
import { readRows } from "../../packages/gammaray-adapter/src/probe/models.ts";
import type { KnownNode } from "../../packages/gammaray-adapter/src/probe/object-tree.ts";
import { ITEM_MODEL, selectById } from "../../packages/gammaray-adapter/src/probe/quick.ts";
import { NODE_MODEL } from "../../packages/gammaray-adapter/src/probe/scene-graph-guard.ts";
import {
  firstQuickWindow,
  operation,
  startDisplay,
  startProbed,
} from "../../packages/gammaray-adapter/test/support/probed.ts";
import { HubClient } from "../lib/client.ts";
import { atRest, cpuMilliseconds, figure, interleave, median, report, residentMegabytes, time } from "./measure.ts";

const SCENE = fileURLToPath(new URL("../../packages/gammaray-adapter/test/fixtures/cells.qml", import.meta.url));
const WHOLE = { max_tokens: 500_000 };
const ROUNDS = 31;
const TREE_ROUNDS = 7;

/** The requests that the tools stand for, with no checks and no guard, on a second copy of the scene. */
async function bareClient(items: number, env: Record<string, string>) {
  const { probe, child, stop } = await startProbed(SCENE, { args: [`${items}`], env });
  const { connection } = probe;
  const { quick, content } = await firstQuickWindow(probe);
  const { nodes } = await quick.items.walk(content, {}, operation);
  const cells = nodes.filter(({ info }) => info.objectName.startsWith("cell"));
  const readAll = async (model: string, columns: number[]): Promise<void> => {
    if ((await readRows(connection, model, { columns }, operation)).total === 0) throw new Error(`${model} is empty.`);
  };
  return {
    pid: child.pid ?? 0,
    stop,
    cell(name: string): KnownNode {
      const found = cells.find(({ info }) => info.objectName === name);
      if (!found) throw new Error(`There is no ${name}.`);
      return found;
    },
    async vertices(item: KnownNode) {
      const selecting = quick.guard.attach({ refresh: true }).clearSelection(ITEM_MODEL);
      const selected = selecting.selectedBy(NODE_MODEL, () => selectById(selecting, item.info.id));
      await selecting.send(operation);
      const [path = []] = selected.value;
      const batch = connection.batch();
      batch.cells(NODE_MODEL, grid(path, 0, 1, [0, 1]));
      await batch.send(operation);
      await connection
        .batch()
        .select(NODE_MODEL, [[...path, 0]])
        .send(operation);
      await readAll("QuickSceneGraph.sgGeometryVertexModel", [0, 1]);
    },
    release: () => quick.guard.release(connection.batch()).send(operation),
  };
}

async function measure(items: number, env: Record<string, string>): Promise<void> {
  const hub = await HubClient.start();
  const bare = await bareClient(items, env);
  try {
    const { pid } = (
      await hub.call("hub_launch", { command: SCENE, args: ["--", `${items}`], env, inspect: "gammaray" })
    ).data;
    const named = (text: string): string => `GammaRay, ${items} items: ${text}`;
    let outline = "";
    let resident = 0;
    for (const [what, tool] of [
      ["scene graph", "gammaray_list_scenegraph_nodes"],
      ["item tree", "gammaray_list_quick_items"],
    ] as const) {
      const samples: { wall: number; cpu: number; own: number }[] = [];
      for (let round = 0; round < TREE_ROUNDS; round++) {
        const before = cpuMilliseconds(Number(pid));
        const ownBefore = cpuMilliseconds(hub.pid);
        const wall = await time(async () => {
          const answer = await hub.call(tool, WHOLE);
          if (answer.data.cut) throw new Error(`${tool} did not return the whole tree.`);
          outline = answer.outline;
        });
        samples.push({ wall, cpu: cpuMilliseconds(Number(pid)) - before, own: cpuMilliseconds(hub.pid) - ownBefore });
        resident = Math.max(resident, residentMegabytes(hub.pid));
      }
      const [wall, cpu] = [median(samples.map((sample) => sample.wall)), median(samples.map((sample) => sample.cpu))];
      report({
        name: named(`whole ${what} / probe's CPU`),
        value: wall / cpu,
        unit: "×",
        goal: { atMost: 1.5 },
        detail: `${figure(wall)} / ${figure(cpu)} ms; the hub's own CPU ${figure(median(samples.map(({ own }) => own)))} ms`,
      });
    }

    // Another cell in each round, spread over the scene, since the probe's searches end where they find it.
    const cells = [...outline.matchAll(/#(cell\S+) .* (qt:\S+)/g)].map(([, name = "", id]) => ({ name, id }));
    const compare = async (
      what: string,
      viaHub: (id?: string) => Promise<unknown>,
      direct: (item: KnownNode) => Promise<unknown>,
    ) => {
      let turn = 0;
      const next = () => cells[Math.floor(((turn++ >> 1) * cells.length) / (ROUNDS + 1))];
      const [ours = 0, floor = 0] = await interleave(ROUNDS, [
        async () => {
          await atRest([Number(pid), bare.pid]);
          return time(() => viaHub(next()?.id));
        },
        async () => {
          const item = bare.cell(next()?.name ?? "");
          await atRest([Number(pid), bare.pid]);
          const spent = await time(() => direct(item));
          await bare.release();
          return spent;
        },
      ]);
      report({
        name: named(`${what} / bare requests`),
        value: ours / floor,
        unit: "×",
        goal: { atMost: 2 },
        detail: `${figure(ours)} / ${figure(floor)} ms`,
      });
    };
    await compare(
      "one item's vertices",
      (widget_id) => hub.call("gammaray_get_node_vertices", { widget_id }),
      bare.vertices,
    );

    const [subtree = 0, cut = 0] = await interleave(ROUNDS, [
      () => time(() => hub.call("gammaray_list_quick_items", { root: cells[0]?.id })),
      () => time(() => hub.call("gammaray_list_quick_items", { max_tokens: 1000 })),
    ]);
    report({ name: named("a subtree of one item"), value: subtree, unit: " ms" });
    report({ name: named("a tree cut to 1,000 tokens"), value: cut, unit: " ms" });
    report({
      name: named("hub memory"),
      value: Math.max(resident, residentMegabytes(hub.pid)),
      unit: " MB",
      goal: { atMost: 200 },
    });
  } finally {
    await Promise.all([hub.close(), bare.stop()]);
  }
}

const sizes = process.argv.slice(2).map(Number);
const display = await startDisplay();
try {
  for (const items of sizes.length > 0 ? sizes : [100, 1_000, 10_000]) await measure(items, display.env);
} finally {
  await display.stop();
}
