// What profiling costs, whether it blames the right function, and how a reload compares with a restart.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { filesIn, readProcessFile } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { HubClient, PROJECT } from "../lib/client.ts";
import { compile } from "../lib/compile.ts";
import { cpuMilliseconds, figure, inTurns, interleave, median, report, time, tokens } from "./measure.ts";

const ROUNDS = 5;
/** The same work can take a fifth more or less from one second to the next, so each round has its own ratio. */
const OVERHEAD_ROUNDS = 25;
const EXAMPLES = join(PROJECT, "examples/stutters");
const PYTHON = join(EXAMPLES, "stutters.py");
const QML = join(EXAMPLES, "stutters.qml");
const CPP = await compile(join(EXAMPLES, "stutters.cpp"), { packages: ["Qt6Widgets"] });
const STUTTERS = [
  { name: "a Python loop", command: PYTHON, button: "Loop", slow: "add_squares" },
  { name: "a call that holds the GIL", command: PYTHON, button: "Match", slow: "match_badly" },
  { name: "a Python sleep", command: PYTHON, button: "Sleep", slow: "wait_for_server", waits: true },
  { name: "a C++ loop", command: CPP, button: "Loop", slow: "addSquares" },
  { name: "a C++ sleep", command: CPP, button: "Sleep", slow: "waitForServer", waits: true },
  { name: "a QML delegate", command: QML, button: "Fill", slow: "price" },
];

const profileReply = z.object({
  stall_count: z.int(),
  stalls: z.array(z.object({ ms: z.number() })).default([]),
  functions: z.array(z.object({ function: z.string(), own_ms: z.number() })),
});

const project = mkdtempSync(join(tmpdir(), "qt-bench-"));
const hub = await HubClient.start({ cwd: project });
const call = async (tool: string, args: object = {}) => (await hub.call(tool, { timeout_ms: 50_000, ...args })).data;
const click = (text: string) => ({ action: "click", locator: { text } });

async function launch(command: string): Promise<number> {
  const pid = Number((await call("hub_launch", { command, display: "headless" })).pid);
  await call("qt_perform", click("Clean"));
  return pid;
}

/** Of all its threads, so that a sampling thread counts. One that has ended is in `stat`, to 10 ms. */
function processCpu(pid: number): number {
  const fields = readProcessFile(pid, "stat")?.split(") ").at(-1)?.split(" ") ?? [];
  return 10 * (Number(fields[11]) + Number(fields[12]));
}

async function ownMeasure(): Promise<{ wall: number; cpu?: number }> {
  const { text } = await call("qt_wait_for", { widget_id: "status", text_contains: "took" });
  const [wall = 0, cpu] = String(text).match(/\d+/g)?.map(Number) ?? [];
  return { wall, cpu };
}

for (const { name, command, button, slow, waits } of STUTTERS) {
  const pid = await launch(command);
  const errors: number[] = [];
  let first = 0;
  let longest = 0;
  const totals: Record<"plain" | "profiled", number[]> = { plain: [], profiled: [] };
  // Work is compared by CPU time, which other programs hardly change. QML cannot read that, so its stall serves.
  const cost = async (total: number[], stallOfWork: () => Promise<number>): Promise<number> => {
    const before = processCpu(pid);
    const stall = await stallOfWork();
    const { wall, cpu } = await ownMeasure();
    total.push(processCpu(pid) - before);
    return waits ? wall : (cpu ?? stall);
  };
  const [plain = [], profiled = []] = await inTurns(OVERHEAD_ROUNDS, [
    () => cost(totals.plain, async () => pause(300, Number((await call("qt_perform", click(button))).blocked_ms))),
    () =>
      cost(totals.profiled, async () => {
        const { data, text } = await hub.call("qt_profile", { steps: [click(button)], timeout_ms: 50_000 });
        const { functions, stalls } = profileReply.parse(data);
        const blamed = functions.find((each) => each.function === slow)?.own_ms ?? 0;
        errors.push(Math.abs(blamed / (await ownMeasure()).wall - 1) * 100);
        first += Number(functions[0]?.function === slow);
        longest = Math.max(longest, tokens(text));
        return Math.max(...stalls.map(({ ms }) => ms));
      }),
  ]);
  await hub.call("hub_stop");
  report({
    name: `Work while profiled: ${name}`,
    value: median(plain.map((ms, round) => (profiled[round] ?? Number.NaN) / ms)),
    unit: "×",
    goal: { atMost: 1.15 },
    detail: `${figure(median(profiled))} and ${figure(median(plain))} ms. Whole process, with sending the profile: ${figure(median(totals.profiled))} and ${figure(median(totals.plain))} ms of CPU`,
  });
  report({
    name: `Error of the slow function's time: ${name}`,
    value: first === errors.length ? median(errors) : 100,
    unit: "%",
    goal: { atMost: 20 },
    detail: `first in ${first} of ${errors.length} profiles; worst ${figure(Math.max(...errors))}%; at most ${longest} tokens`,
  });
}

for (const [name, command] of Object.entries({ Python: PYTHON, "C++": CPP, QML })) {
  const pid = await launch(command);
  let stalls = 0;
  for (let round = 0; round < ROUNDS; round++)
    stalls += profileReply.parse(await call("qt_profile", { steps: [click("Clean")] })).stall_count;
  report({ name: `Stalls in ${ROUNDS} clean profiles: ${name}`, value: stalls, unit: "", goal: { atMost: 0 } });
  await pause(1_000);
  const spent = (): number => filesIn(`/proc/${pid}/task`).reduce((sum, id) => sum + cpuMilliseconds(Number(id)), 0);
  const before = spent();
  await pause(2_000);
  report({
    name: `CPU in 2 s of rest after a profile: ${name}`,
    value: spent() - before,
    unit: " ms",
    goal: { atMost: 1 },
  });
  await hub.call("hub_stop");
}

const SLOW_STARTS = {
  Python: { file: "stutters.py", from: "    app = QApplication", to: "    time.sleep(1)\n    app = QApplication" },
  QML: { file: "stutters.qml" },
};
// Both wait for a second before their window shows, as a program does that opens its data.
const QML_HOST = `import sys, time
from PyQt6 import QtGui, QtQml
app = QtGui.QGuiApplication(sys.argv)
time.sleep(1)
engine = QtQml.QQmlApplicationEngine("stutters.qml")
app.exec()
`;

cpSync(EXAMPLES, project, { recursive: true });
writeFileSync(join(project, "host.py"), QML_HOST);
for (const [name, start] of Object.entries(SLOW_STARTS)) {
  const file = join(project, start.file);
  const original = readFileSync(file, "utf8");
  const source = "from" in start ? original.replace(start.from, start.to) : original;
  writeFileSync(file, source);
  await launch(name === "QML" ? "host.py" : start.file);
  let edits = 0;
  const verified = (tool: string) => (): Promise<number> =>
    time(async () => {
      const word = `edit ${++edits}.`;
      writeFileSync(file, source.replaceAll('"took ', `"${word} `));
      await call(tool);
      await call("qt_batch", {
        steps: [click("Clean"), { action: "wait_for", widget_id: "status", text_contains: word }],
      });
    });
  const [reload = 0, restart = 0] = await interleave(ROUNDS, [verified("hub_reload"), verified("hub_restart")]);
  await hub.call("hub_stop");
  report({
    name: `From an edit to its verified result, a restart against a reload: ${name}`,
    value: restart / reload,
    unit: "×",
    goal: { atLeast: 5 },
    detail: `${figure(restart)} and ${figure(reload)} ms`,
  });
}
await hub.close();
rmSync(project, { recursive: true, force: true });
