// Runs of many calls, many restarts and endless logging, with what the processes hold along the way.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { LaunchRequest } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { figure, residentMegabytes } from "../bench/measure.ts";
import { HubClient, PROJECT } from "../lib/client.ts";

/** What a run holds at one moment. */
export interface Sample {
  /** The hub's live objects and buffers, after a garbage collection. */
  heapMegabytes: number;
  hubMegabytes: number;
  hubDescriptors: number;
  /** On the application's emitter and abort signal. */
  listeners: number;
  appMegabytes: number;
  appDescriptors: number;
}

const gauge = z.object({ heapMegabytes: z.number(), listeners: z.number(), pid: z.int() });
const logs = z.object({ entries: z.array(z.object({ message: z.string() })) });
const SAMPLES = 5;
const MESSAGES_A_STEP = 500;
const LOOK_MS = 100;
/** Wide, since it includes garbage. It is for what the heap does not show, such as a native buffer. */
const HUB_MEGABYTES = 40;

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
  const TMPDIR = mkdtempSync(join(tmpdir(), "qt-soak-"));
  const hub = await HubClient.start({ args: ["--adapter", join(PROJECT, "scripts/stress/gauge.js")], env: { TMPDIR } });
  // Qt's pool of painting threads grows at moments of its own choosing, and each thread has a descriptor.
  const env = { ...request.env, QT_NO_GUI_THREADPOOL: "1" };
  try {
    await hub.call("hub_launch", { ...request, env, display: "headless", timeout_ms: 50_000 });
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
    rmSync(TMPDIR, { recursive: true, force: true });
  }
}

/** What grew by more than it may. A leak grows with every sample, whereas what is held for a moment shows in one. */
export function leaksIn(samples: readonly Sample[], allowed: Pick<Sample, "heapMegabytes" | "appMegabytes">): string[] {
  const limits = { ...allowed, hubMegabytes: HUB_MEGABYTES, hubDescriptors: 0, appDescriptors: 0, listeners: 0 };
  return (Object.keys(limits) as (keyof typeof limits)[]).flatMap((name) => {
    const values = samples.map((sample) => sample[name]);
    const growth = Math.min(...values.slice(-2)) - Math.max(...values.slice(0, 2));
    return growth <= limits[name]
      ? []
      : [`${name} may grow by ${limits[name]}, and was ${values.map(figure).join(", ")}`];
  });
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

/** The application logs and prints on every turn of its event loop. A step lasts for a number of messages, however fast the machine. */
export function soakLogs(runtime: "py" | "qml", calls: number): Promise<Sample[]> {
  let logged = 0;
  return sampled({ command: join(PROJECT, `tests/faults/fixtures/chatty.${runtime}`) }, calls, async (hub) => {
    await hub.call("qt_click", { locator: { role: "button" }, timeout_ms: 50_000 });
    for (const goal = logged + MESSAGES_A_STEP; logged < goal; await delay(LOOK_MS)) {
      const { entries } = logs.parse((await hub.call("qt_get_logs", { limit: 5 })).data);
      logged = Math.max(
        logged,
        ...entries.map(({ message }) => Number(/(?<=warning |output )\d+/.exec(message)?.[0] ?? 0)),
      );
    }
  });
}
