// Runs of many calls, many restarts and endless logging, with what the processes hold along the way.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { LaunchRequest } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { residentMegabytes } from "../bench/measure.ts";
import { HubClient, PROJECT } from "../lib/client.ts";

/** What a run holds at one moment. */
export interface Sample {
  /** The hub's live objects, after a garbage collection. */
  heapMegabytes: number;
  hubMegabytes: number;
  hubDescriptors: number;
  /** On the application's emitter and abort signal. */
  listeners: number;
  appMegabytes: number;
  appDescriptors: number;
}

const gauge = z.object({ heapMegabytes: z.number(), listeners: z.number(), pid: z.int() });
const SAMPLES = 5;

/** One of each common kind of call. Dialogs make and destroy elements, so ids keep being handed out. */
const ROUND: readonly [string, object][] = [
  ["qt_set_current_page", { widget_id: "tabs", title: "More" }],
  ["qt_click", { widget_id: "askButton" }],
  ["qt_set_text", { widget_id: "answerField", text: "soak" }],
  ["qt_click", { widget_id: "okButton" }],
  ["qt_wait_for", { widget_id: "status", state: "text", text: "accepted soak" }],
  ["qt_get_ui_snapshot", {}],
  ["qt_click", { widget_id: "warnButton" }],
  ["qt_get_logs", { limit: 1 }],
  ["qt_capture_widget", { widget_id: "status" }],
  ...Array.from({ length: 13 }, (): [string, object][] => [
    ["qt_list_windows", {}],
    ["qt_get_property", { widget_id: "status", name: "text" }],
    ["qt_find_widgets", { object_name: "submitButton" }],
    ["qt_get_widget", { widget_id: "askButton" }],
    ["qt_get_geometry", { widget_id: "tabs" }],
    ["qt_get_widget", { widget_id: "qt://widget/0" }],
    ["hub_status", {}],
  ]).flat(),
];
const CALLS_A_ROUND = ROUND.length;

async function sampled(
  request: LaunchRequest,
  steps: number,
  step: (hub: HubClient) => Promise<unknown>,
): Promise<Sample[]> {
  const hub = await HubClient.start({ args: ["--adapter", join(PROJECT, "scripts/stress/gauge.js")] });
  try {
    await hub.call("hub_launch", { ...request, display: "headless", timeout_ms: 50_000 });
    const samples: Sample[] = [];
    for (let sample = 0; sample < SAMPLES; sample++) {
      for (let count = 0; count < steps / SAMPLES; count++) await step(hub);
      const { pid, ...inside } = gauge.parse((await hub.call("gauge_read")).data);
      samples.push({
        ...inside,
        hubMegabytes: residentMegabytes(hub.pid),
        hubDescriptors: readdirSync(`/proc/${hub.pid}/fd`).length,
        appMegabytes: residentMegabytes(pid),
        appDescriptors: readdirSync(`/proc/${pid}/fd`).length,
      });
    }
    if (hub.stderr !== "") throw new Error(`The hub logged: ${hub.stderr}`);
    return samples;
  } finally {
    await hub.close();
  }
}

export function soakCalls(request: LaunchRequest, calls: number): Promise<Sample[]> {
  return sampled(request, calls / CALLS_A_ROUND, async (hub) => {
    for (const [tool, args] of ROUND) {
      const meantToFail = JSON.stringify(args).includes("widget/0");
      await (meantToFail ? hub.fail(tool, args) : hub.call(tool, args));
    }
  });
}

export function soakRestarts(request: LaunchRequest, restarts: number): Promise<Sample[]> {
  return sampled(request, restarts, async (hub) => {
    await hub.call("hub_restart", { timeout_ms: 50_000 });
    await hub.call("qt_click", { widget_id: "submitButton" });
  });
}

/** The application logs and prints on every turn of its event loop. */
export function soakLogs(runtime: "py" | "qml", calls: number): Promise<Sample[]> {
  return sampled({ command: join(PROJECT, `tests/faults/fixtures/chatty.${runtime}`) }, calls, async (hub) => {
    await hub.call("qt_click", { locator: { role: "button" }, timeout_ms: 50_000 });
    await hub.call("qt_get_logs", { limit: 5 });
  });
}
