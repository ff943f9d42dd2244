// The native bridge and the Quick script beside the Python bridge, on the same controls, through MCP.
//
//   scripts/lab tsx scripts/bench/bridges.ts
import { MAX_REPLY_TOKENS } from "@qt-mcp-hub/protocol";
import type { HubClient } from "../lib/client.ts";
import { atRest, figure, interleave, report, time } from "./measure.ts";
import { launchRows, RUNTIMES, type Runtime } from "./rows.ts";

/** Each row has three controls. */
const USUAL_ROWS = 334;
const FACTOR = 10;
/** Reading order takes a sort, and n log n grows this much from 1,000 to 10,000. */
const MOST_GROWTH = 13.3;
const DOCUMENT_MEGABYTES = 50;

const CALLS: Record<string, (hub: HubClient) => Promise<unknown>> = {
  click: (hub) => hub.call("qt_click", { locator: { role: "button", text: "Save 3" } }),
  "find by text": (hub) => hub.call("qt_find_widgets", { text: "Save 299" }),
  snapshot: (hub) => hub.call("qt_get_ui_snapshot", { max_tokens: MAX_REPLY_TOKENS }),
  "a miss": (hub) => hub.fail("qt_locate", { locator: { text: "Safe 299" } }),
};

function goalBesidePython(runtime: Runtime, call: string): number {
  if (runtime === "C++ widgets") return 1;
  // A click on a Qt Quick button draws a frame.
  return call === "click" ? 4 : 2;
}

type Subject = Awaited<ReturnType<typeof launchRows>>;

/** Each subject's median time for each call. */
async function compare(launches: (() => Promise<Subject>)[], rounds: number, names = Object.keys(CALLS)) {
  const subjects: Subject[] = [];
  const medians = new Map<string, number[]>();
  try {
    for (const launch of launches) subjects.push(await launch());
    const pids = subjects.flatMap(({ hub, pid }) => [hub.pid, pid]);
    for (const [name, call] of Object.entries(CALLS).filter(([each]) => names.includes(each))) {
      const samples = subjects.map(({ hub }) => async () => {
        await atRest(pids);
        return time(() => call(hub));
      });
      medians.set(name, await interleave(rounds, samples));
    }
  } finally {
    for (const { hub } of subjects) await hub.close();
  }
  return medians;
}

function reportRatio(name: string, value = 0, base = 0, atMost: number): void {
  report({
    name,
    value: value / base,
    unit: "×",
    goal: { atMost },
    detail: `${figure(value)} against ${figure(base)} ms`,
  });
}

const usual = await compare(
  RUNTIMES.map((runtime) => () => launchRows(runtime, USUAL_ROWS)),
  40,
);
for (const [call, times] of usual) {
  for (const [index, runtime] of RUNTIMES.entries()) {
    if (index > 0)
      reportRatio(`${runtime}: ${call}, beside Python`, times[index], times[0], goalBesidePython(runtime, call));
  }
}

for (const runtime of RUNTIMES.slice(1)) {
  const sizes = [USUAL_ROWS * FACTOR, USUAL_ROWS].map((rows) => () => launchRows(runtime, rows));
  for (const [call, [large, small]] of await compare(sizes, 7)) {
    reportRatio(`${runtime}: ${call}, 10,000 controls beside 1,000`, large, small, MOST_GROWTH);
  }
}

for (const runtime of RUNTIMES) {
  const documents = [DOCUMENT_MEGABYTES, 0].map((megabytes) => () => launchRows(runtime, USUAL_ROWS, megabytes));
  for (const [call, [large, none]] of await compare(documents, 40, ["find by text"])) {
    reportRatio(`${runtime}: ${call}, with a ${DOCUMENT_MEGABYTES} MB document beside without`, large, none, 1.25);
  }
}
