import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { decodePng, loadedLibraries } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { BILL_SOURCE, buildBill, lineOf, TASKS, THERMOSTAT } from "../lib/examples.ts";
import type { Narrator } from "./narrator.ts";
import { mendStutter } from "./stutter.ts";

const frames = z.array(
  z.object({ function: z.string().optional(), file: z.string().optional(), line: z.int().optional() }),
);
const found = z.object({ widgets: z.array(z.object({ id: z.string() })) });
const variables = z.object({ variables: z.array(z.object({ name: z.string(), type: z.string(), value: z.string() })) });
const crash = z.object({ error: z.object({ paused: z.object({ signal: z.string(), frames }) }) });
const scriptStop = z.object({ paused: z.object({ language: z.string(), frames, source: z.array(z.string()) }) });

interface Place {
  file: string;
  line: number;
}

async function launch(demo: Narrator, request: object): Promise<number> {
  return z.object({ pid: z.int() }).parse((await demo.call("hub_launch", { ...request, timeout_ms: 50_000 })).data).pid;
}

function checkProbe(demo: Narrator, pid: number, expected: boolean): void {
  const libraries = loadedLibraries(pid) ?? [];
  const has = (name: string): boolean => libraries.some((library) => basename(library).includes(name));
  const claim = `process ${pid} has the native bridge and ${expected ? "a" : "no"} GammaRay probe in its memory map`;
  demo.check(has("qtmcp-core") && has("gammaray") === expected, claim);
}

/** The same calls for every runtime. */
async function clickAndLook(demo: Narrator, button: string, outcome: string, picture: string): Promise<void> {
  const { widgets } = found.parse((await demo.call("qt_find_widgets", { text: button })).data);
  demo.check(widgets.length === 1, `one element reads "${button}"`);
  await demo.call("qt_click", { widget_id: widgets[0]?.id });
  const waited = await demo.call("qt_wait_for", { widget_id: "status", state: "text", text: outcome });
  demo.check(waited.data.text === outcome, `the status reads "${outcome}"`);

  const { path } = z.object({ path: z.string() }).parse((await demo.call("qt_capture_window")).data);
  const { data: pixels } = await decodePng(readFileSync(path));
  const colours = new Set(Array.from({ length: pixels.length / 4 }, (_, index) => pixels.readUInt32BE(index * 4)));
  demo.check(colours.size > 50, `the screenshot is not blank: ${demo.keep(path, picture)}`);
}

function printStack(demo: Narrator, stack: z.output<typeof frames>): void {
  demo.say(
    stack
      .map((frame, level) => `#${level} ${frame.function ?? "??"}${frame.file ? `  ${frame.file}:${frame.line}` : ""}`)
      .join("\n"),
  );
}

async function readLocals(demo: Narrator): Promise<Map<string, string>> {
  const locals = variables.parse((await demo.call("debugger_get_variables")).data).variables;
  demo.say(locals.map(({ type, name, value }) => `${type} ${name} = ${value}`).join("\n"));
  return new Map(locals.map(({ name, value }) => [name, value]));
}

async function clickIntoScript(demo: Narrator, text: string, language: string, place: Place): Promise<void> {
  const { paused } = scriptStop.parse((await demo.call("qt_click", { locator: { text }, timeout_ms: 50_000 })).data);
  demo.say(paused.source.join("\n"));
  printStack(demo, paused.frames);
  const claim = `the click's own reply has the ${language} stop at ${basename(place.file)}:${place.line}`;
  demo.check(paused.language === language && paused.frames[0]?.line === place.line, claim);
}

export const STEPS: readonly { title: string; run(demo: Narrator): Promise<void> }[] = [
  {
    title: "An unmodified PyQt application",
    async run(demo) {
      await launch(demo, { command: TASKS });
      await clickAndLook(demo, "Sync", "Synced 4 tasks", "pyqt.png");
      await demo.call("hub_stop");
    },
  },
  {
    title: "A QML application with the same tools, and then its scene graph",
    async run(demo) {
      const pid = await launch(demo, { command: THERMOSTAT });
      await clickAndLook(demo, "Warmer", "Heating to 21°", "qml.png");
      checkProbe(demo, pid, false);
      const items = await demo.call("gammaray_list_quick_items");
      demo.check(/dial/.test(items.outline), "the item tree has the dial");
      const nodes = await demo.call("gammaray_list_scenegraph_nodes");
      demo.check(/geometry/i.test(nodes.outline), "the scene graph has geometry nodes");
      checkProbe(demo, pid, true);
      await demo.call("hub_stop");
    },
  },
  {
    title: "A C++ application under gdb",
    async run(demo) {
      const wait = { wait_for_completion: true, timeout_ms: 50_000 };
      await demo.call("debugger_start", { executable: await buildBill(), break_at_main: true, ...wait });
      await demo.call("debugger_add_breakpoint", { file: BILL_SOURCE, line: lineOf(BILL_SOURCE, "return share;") });
      await demo.call("debugger_continue", wait);
      const stack = frames.parse((await demo.call("debugger_get_call_stack")).data.frames);
      printStack(demo, stack);
      demo.check(
        stack[0]?.function === "shareOf" && stack.at(-1)?.function === "main",
        "it stopped in shareOf, under main",
      );
      const locals = await readLocals(demo);
      demo.check(locals.get("shareCents") === "3450", "shareCents is 3450");
      demo.check(locals.get("share") === "$34.50 each", "the QString reads as text");
      await demo.call("debugger_stop");
    },
  },
  {
    title: "A click that crashes the application says where, in its own reply",
    async run(demo) {
      const pid = await launch(demo, { command: await buildBill(), debug: true });
      await demo.call("qt_set_text", { locator: { role: "textbox", label: "Voucher" }, text: "SPRING" });
      const { paused } = crash.parse((await demo.attempt("qt_click", { locator: { text: "Add voucher" } })).data).error;
      printStack(demo, paused.frames);
      const line = lineOf(BILL_SOURCE, "voucher->cents");
      demo.check(paused.signal === "SIGSEGV" && paused.frames[0]?.line === line, `SIGSEGV at bill.cpp:${line}`);
      const locals = await readLocals(demo);
      demo.check(locals.get("code") === "SPRING" && locals.get("voucher") === "0x0", "the voucher for SPRING is null");
      checkProbe(demo, pid, false);
      await demo.call("hub_stop");
    },
  },
  {
    title: "A click stops in Python, with no debugger to start",
    async run(demo) {
      await launch(demo, { command: TASKS });
      await demo.call("qt_set_text", { locator: { role: "textbox" }, text: "Announce it" });
      const place = { file: TASKS, line: lineOf(TASKS, "task.setChecked(done)") };
      await demo.call("debugger_add_breakpoint", place);
      await clickIntoScript(demo, "Add", "python", place);
      demo.check((await readLocals(demo)).get("title") === "Announce it", "the new task's title is a local");
      await demo.call("hub_stop");
    },
  },
  {
    title: "A click stops in QML",
    async run(demo) {
      const place = { file: THERMOSTAT, line: lineOf(THERMOSTAT, '"Holding"') };
      await demo.call("debugger_add_breakpoint", { ...place, condition: "root.target > 20" });
      await launch(demo, { command: THERMOSTAT, debug: true });
      await clickIntoScript(demo, "Warmer", "qml", place);
      const { data } = await demo.call("debugger_evaluate_expression", { expression: "root.target" });
      demo.check(data.value === "21", "the binding sees the new target, 21");
      await demo.call("hub_stop");
    },
  },
  { title: "A stutter is told, profiled, fixed by a reload, and kept fixed by a flow", run: mendStutter },
];
