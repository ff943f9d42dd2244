// Time and memory at ten times the usual size: a window of 3,000 controls beside one of 300, on each kind of runtime.
//
//   scripts/lab tsx scripts/bench/scale.ts [RUNTIME...]
import { MAX_REPLY_TOKENS } from "@qt-mcp-hub/protocol";
import type { HubClient } from "../lib/client.ts";
import { cpuMilliseconds, figure, interleave, report, residentMegabytes } from "./measure.ts";
import { launchRows, RUNTIMES } from "./rows.ts";

const USUAL_ROWS = 100;
const FACTOR = 10;
/** Reading order takes a sort, and n log n grows this much from 300 to 3,000. What is quadratic grows 100 times. */
const MOST_GROWTH = 14;
const ROUNDS = 3;
const WHOLE = { max_tokens: MAX_REPLY_TOKENS };

const CALLS: Record<string, (hub: HubClient) => Promise<unknown>> = {
  snapshot: (hub) => hub.call("qt_get_ui_snapshot", WHOLE),
  changes: (hub) => hub.call("qt_get_ui_changes"),
  tree: (hub) => hub.call("qt_get_widget_tree", WHOLE),
  "find by text": (hub) => hub.call("qt_locate", { locator: { role: "button", text: "Save 99" } }),
  "find by label": (hub) => hub.call("qt_locate", { locator: { label: "Name 99" } }),
  "a miss": (hub) => hub.fail("qt_locate", { locator: { text: "Safe 99" } }),
  "layout analysis": (hub) => hub.call("qt_analyze_layout"),
  "catalog scan": (hub) => hub.call("qt_catalog_scan"),
};

function reportGrowth(name: string, [large = 0, usual = 0]: readonly number[], unit: string): void {
  const detail = `${figure(large)} against ${figure(usual)} ${unit}`;
  report({ name, value: large / usual, unit: "×", goal: { atMost: MOST_GROWTH }, detail });
}

const asked = process.argv.slice(2);
for (const runtime of RUNTIMES) {
  if (asked.length > 0 && !asked.includes(runtime)) continue;
  const subjects = [await launchRows(runtime, USUAL_ROWS * FACTOR), await launchRows(runtime, USUAL_ROWS)];
  try {
    for (const [name, call] of Object.entries(CALLS)) {
      const costs = subjects.map(({ hub, pid }) => async () => {
        const cpu = (): number => cpuMilliseconds(hub.pid) + cpuMilliseconds(pid);
        const before = cpu();
        await call(hub);
        return cpu() - before;
      });
      reportGrowth(`${runtime}: ${name}`, await interleave(ROUNDS, costs), "ms of CPU");
    }
    const grown = subjects.map(({ hub, idle }) => residentMegabytes(hub.pid) - idle);
    reportGrowth(`${runtime}: the hub's memory above idle`, grown, "MB");
  } finally {
    for (const { hub } of subjects) await hub.close();
  }
}
