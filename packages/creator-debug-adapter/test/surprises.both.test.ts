// Breakpoints that cannot be set, signals and forks: none may block the program or go untold.
import { expect, test } from "vitest";
import { sharedHub, startHub } from "../../../tests/support/hub.ts";
import { casesProgram, debug, debugCase, debuggerServer, mark, WAIT } from "./support.ts";

const hub = sharedHub(debuggerServer());
const count = mark("cases.cpp", "count");

test("a start names the breakpoints that it could not set, and runs to a good one", async () => {
  const own = await startHub(debuggerServer());
  const bad = [
    { address: "0x10" },
    { file: count.file, line: 9999 },
    { expression: "missing" },
    { file: "main.py", line: 3 },
    { file: "Main.qml", line: 3 },
  ];
  const d = await debug(own, { executable: await casesProgram(), arguments: ["count"], ...WAIT }, [...bad, count]);
  expect(d.report.stop).toMatchObject(count);
  expect(d.report.pending_breakpoints).toMatchObject([
    { at: "0x10", message: expect.stringContaining("Cannot insert breakpoint") },
    { at: `${count.file}:9999`, message: expect.stringContaining("could not be set") },
    { at: "missing", message: expect.stringContaining("No symbol") },
    { at: "main.py:3" },
    { at: "Main.qml:3" },
  ]);
});

test.for([
  ["SIGINT", 2],
  ["SIGTRAP", 5],
  ["SIGUSR1", 10],
])("%s stops the program, and then reaches its handler", async ([signal, number]) => {
  const d = await debugCase(hub(), ["handled", String(number)]);
  expect(d.report.stop).toMatchObject({ reason: "signal", signal });
  expect(await d.run("continue")).toMatchObject({ exit_code: number });
});

test("signals can be set to pass without a stop", async () => {
  const start = { executable: await casesProgram(), arguments: ["handled", "2"], ...WAIT };
  expect((await debug(hub(), { ...start, pass_signals: ["SIGINT"] })).report).toMatchObject({ exit_code: 2 });

  const d = await debug(hub(), { ...start, break_at_main: true });
  for (const name of ["SIGSTOP", "SIGNOTHING", "all nostop"]) {
    expect(await d.fail("continue", { pass_signals: [name] }), name).toMatchObject({ code: "INVALID_ARGUMENT" });
  }
  expect(await d.run("continue", { pass_signals: ["int"] })).toMatchObject({ exit_code: 2 });
});

test("the reply says that a forked child ran past the breakpoints", async () => {
  const d = await debugCase(hub(), ["fork"], "twice");
  expect(d.report).toMatchObject({ exit_code: 10, events: [{ type: "child_unwatched", pid: expect.any(Number) }] });
});
