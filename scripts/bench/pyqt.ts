// The Python bridge beside bare Python, on each binding. Run: scripts/lab tsx scripts/bench/pyqt.ts [BINDING...]
// With MEMORY_CALLS=100000 it measures the bridge's memory over that many calls instead.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { z } from "zod";
import { HubClient, PROJECT } from "../lib/client.ts";
import { figure, interleave, report, residentMegabytes, time, tokens } from "./measure.ts";

const SUBJECT = join(PROJECT, "scripts/bench/pyqt_subject.py");
const MEMORY_CALLS = Number(process.env.MEMORY_CALLS ?? 0);
const temp = mkdtempSync(join(tmpdir(), "qt-bench-"));
const hub = await HubClient.start({ env: { TMPDIR: temp } });
const timed = (tool: string, args: object) => () => time(() => hub.call(tool, args));

async function withScene(binding: string, scene: string, measure: (pid: number) => Promise<void>): Promise<void> {
  const { data } = await hub.call("hub_launch", {
    command: SUBJECT,
    args: [binding, scene],
    inspect: "pyqt",
    display: "headless",
  });
  await measure(z.number().parse(data.pid));
  await hub.call("hub_stop", { app: data.app });
}

function compare(name: string, [ours = 0, floor = 0]: number[], atMost: number): void {
  report({
    name,
    value: ours / floor,
    unit: "×",
    goal: { atMost },
    detail: `${figure(ours)} ms against ${figure(floor)} ms`,
  });
}

async function finding(binding: string): Promise<void> {
  const { id } = (await hub.call("qt_get_widget", { widget_id: "scanner" })).data;
  // The application times its own scan when this property is read.
  const bare = (name: string) => async () =>
    z.number().parse((await hub.call("qt_get_property", { widget_id: id, name })).data.value);
  for (const [by, locator] of [
    ["name", { object_name: "widget7777" }],
    ["text", { text: "Item 7777" }],
  ] as const) {
    z.literal(1).parse((await hub.call("qt_find_widgets", locator)).data.count);
    compare(
      `${binding}: find by ${by} among 10,000 / bare scan`,
      await interleave(21, [timed("qt_find_widgets", locator), bare(`by_${by}`)]),
      2,
    );
  }
}

async function clicking(binding: string): Promise<void> {
  const click = timed("qt_click", { locator: { role: "button", text: "Item 0" } });
  const [ours = 0, ping = 0] = await interleave(101, [click, () => time(() => hub.mcp.ping())]);
  const detail = `${figure(ours)} ms against ${figure(ping)} ms`;
  report({
    name: `${binding}: click above an MCP ping`,
    value: ours - ping,
    unit: " ms",
    goal: { atMost: 10 },
    detail,
  });
  const { text, outline } = await hub.call("qt_get_ui_snapshot");
  z.string().includes('"Item 49"').parse(outline);
  report({
    name: `${binding}: snapshot, 50 of 1,000 widgets visible`,
    value: tokens(text),
    unit: " tokens",
    goal: { atMost: 1_000 },
  });
}

async function paging(binding: string): Promise<void> {
  const page = (widget_id: string, offset: number) => timed("qt_query_model", { widget_id, offset, limit: 100 });
  compare(
    `${binding}: page of 1,000,000 rows / of 1,000`,
    await interleave(51, [page("large", 999_000), page("small", 500)]),
    1.2,
  );
}

async function besideDocuments(binding: string): Promise<void> {
  const find = (root: string) => timed("qt_find_widgets", { root, text_contains: "Save" });
  compare(
    `${binding}: find beside a document of 50 MB / of 50 kB`,
    await interleave(51, [find("large"), find("small")]),
    1.2,
  );
}

/** Runs a scene that times itself, with the bridge and without, and compares one of the figures that it prints. */
async function idleCost(binding: string, scene: string, figure: number, what: string, goal: number): Promise<void> {
  const run = (hook: string) => async () => {
    const env = { ...process.env, TMPDIR: temp, QT_QPA_PLATFORM: "offscreen", PYTHONPATH: hook };
    const { stdout } = await promisify(execFile)("python3", [SUBJECT, binding, scene], { env });
    return Number(stdout.split(" ")[figure]);
  };
  const times = await interleave(9, [run(join(PROJECT, "dist/python/launch")), run("")]);
  compare(`${binding}: ${what}, idle bridge / none`, times, goal);
}

async function idling(binding: string): Promise<void> {
  await idleCost(binding, "build", 0, "build 1,000 widgets", 1.05);
  // These do not depend on the binding.
  if (binding !== "PyQt6") return;
  for (const [figure, what] of ["`id()`", "`deepcopy`", "filtered logging"].entries()) {
    await idleCost(binding, "python", figure, what, 1.1);
  }
}

/** Each round also replaces a widget and a row, so that ids come and go. */
async function memory(binding: string, pid: number): Promise<void> {
  const round: [string, object][] = [
    ["qt_click", { widget_id: "churn" }],
    ["qt_find_widgets", { text_contains: "fresh" }],
    ["qt_get_ui_snapshot", {}],
    ["qt_set_text", { widget_id: "line", text: "é" }],
    ["qt_get_property", { widget_id: "churn", name: "geometry" }],
    ["qt_query_model", { widget_id: "rows" }],
    ["qt_list_windows", {}],
    ["qt_get_layout", { widget_id: "window" }],
  ];
  await hub.call("qt_watch_signal", { widget_id: "churn", signal: "clicked" });
  const after = async (calls: number): Promise<number> => {
    for (let done = 0; done < calls; done += round.length) for (const [tool, args] of round) await hub.call(tool, args);
    return residentMegabytes(pid);
  };
  const warm = await after(MEMORY_CALLS / 4);
  const end = await after((MEMORY_CALLS * 3) / 4);
  const name = `${binding}: application's growth over the last three quarters of ${MEMORY_CALLS} calls`;
  report({
    name,
    value: end - warm,
    unit: " MB",
    goal: { atMost: 2 },
    detail: `${figure(warm)} MB to ${figure(end)} MB`,
  });
}

try {
  for (const binding of process.argv.length > 2 ? process.argv.slice(2) : ["PyQt5", "PyQt6", "PySide6"]) {
    if (MEMORY_CALLS > 0) {
      await withScene(binding, "churn", (pid) => memory(binding, pid));
      continue;
    }
    await withScene(binding, "crowd", () => finding(binding));
    await withScene(binding, "form", () => clicking(binding));
    await withScene(binding, "models", () => paging(binding));
    await withScene(binding, "documents", () => besideDocuments(binding));
    await idling(binding);
  }
} finally {
  await hub.close();
  rmSync(temp, { recursive: true, force: true });
}
