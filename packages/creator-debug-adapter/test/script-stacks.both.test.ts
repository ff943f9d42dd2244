import { expect, test } from "vitest";
import { compile, sharedHub, startHub } from "../../../tests/support/hub.ts";
import { debug, debuggerServer, EVENTUALLY, fixture, mark, WAIT } from "./support.ts";

const hub = sharedHub(debuggerServer());

test.for([
  ["interpreted", { QV4_FORCE_INTERPRETER: "1" }],
  ["compiled just in time", { QV4_JIT_CALL_THRESHOLD: "0" }],
] as const)("a native stop shows the QML frames that led there, %s", async ([, env]) => {
  const own = await startHub(debuggerServer([], env));
  const executable = await compile(fixture("scripted.cpp"), { packages: ["Qt6Qml"], flags: ["-g"] });
  const breakpoints = [mark("scripted.cpp", "loop"), { ...mark("scripted.cpp", "ring"), ignore_count: 5 }];
  const d = await debug(own, { executable, arguments: [fixture("scripted.qml")], ...WAIT }, breakpoints);
  expect(Object.keys(d.report.stop).filter((name) => name.startsWith("qml"))).toEqual([]);

  const qml_frames = [
    { function: "sell", ...mark("scripted.qml", "sell") },
    { function: "expression for onTriggered", ...mark("scripted.qml", "triggered") },
  ];
  expect((await d.run("continue")).stop).toMatchObject({ function: "Till::ring", qml_frames });
  expect(await d.call("get_call_stack")).toMatchObject({ qml_frames });
  expect(await d.locals()).toMatchObject({ amount: "6", this: expect.stringMatching(/ Till$/) });
});

test("an interrupt finds the script that spins, in a stripped runtime", async () => {
  const d = await debug(hub(), { executable: fixture("spinning.qml") });
  await expect.poll(async () => (await d.attempt("get_output")).text, EVENTUALLY).toContain("qml: spinning");
  expect((await d.run("interrupt")).stop.qml_frames).toMatchObject([
    { function: "spin", file: fixture("spinning.qml") },
    mark("spinning.qml", "completed"),
  ]);
});

test("a crash in an extension shows each thread's Python frames", async () => {
  const d = await debug(hub(), { executable: fixture("scripted.py"), ...WAIT });
  expect(d.report.stop.crashed).toBe(true);
  expect(d.report.stop.python_frames.slice(0, 3)).toMatchObject([
    { function: "string_at" },
    { function: "Größe.measure", ...mark("scripted.py", "measure") },
    { function: "work", ...mark("scripted.py", "work") },
  ]);
  await d.run("select_thread", { id: "1" });
  const { python_frames } = await d.call("get_call_stack");
  expect(python_frames.at(-1)).toMatchObject({ function: "<module>", file: fixture("scripted.py") });
});

test("a Python that keeps no table for debuggers is named as the reason", async () => {
  const executable = await compile(fixture("old_python.c"), { compiler: "gcc" });
  const { stop } = (await debug(hub(), { executable, break_at_main: true, ...WAIT })).report;
  expect(stop.python_frames_unavailable).toContain("before 3.13");
});
