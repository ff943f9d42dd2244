import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compile, scratchFolder, sharedHub, startHub } from "../../../tests/support/hub.ts";
import { descendants } from "../../../tests/support/processes.ts";
import {
  armProgram,
  background,
  casesProgram,
  counterProgram,
  Debugger,
  debug,
  debugCase,
  debuggerServer,
  EVENTUALLY,
  expectRunningFree,
  fixture,
  isGone,
  mark,
  processField,
  WAIT,
} from "./support.ts";

const hub = sharedHub(debuggerServer());
const count = mark("cases.cpp", "count");
const gone = (pid: number) => expect.poll(() => isGone(pid), EVENTUALLY).toBe(true);
const childrenOf = (pid: number) =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number);

function script(text: string) {
  const path = join(scratchFolder(), "run");
  writeFileSync(path, text, { mode: 0o755 });
  return path;
}

async function launch(args: object) {
  const { data } = await hub().call("hub_launch", { inspect: "none", ...args });
  return Object.assign(new Debugger(hub(), String(data.app)), { pid: Number(data.pid) });
}

async function nextStop(d: Debugger) {
  await expect.poll(async () => (await d.call("get_status")).is_paused, EVENTUALLY).toBe(true);
  return (await d.call("get_status")).stop;
}

describe("with the hub's launches", () => {
  test("the environment reaches the program, and neither gdb nor a shell", async () => {
    const library = await compile(fixture("preload.c"), { compiler: "gcc", flags: ["-shared", "-fPIC"] });
    const log = join(scratchFolder(), "loaded");
    const env = { LD_PRELOAD: library, PRELOAD_LOG: log, GREETING: "it's $HOME\\" };
    // It is so short that it could end before its launch is answered.
    await hub().call("debugger_add_breakpoint", { type: "main" });
    const d = await launch({ command: await casesProgram(), args: ["echo"], env, debug: true });
    await nextStop(d);
    await d.call("continue");
    await expect.poll(async () => (await d.call("get_status")).last_session?.exit_code, EVENTUALLY).toBe(10);
    expect((await d.call("get_output")).lines).toContainEqual({ stream: "stderr", text: "GREETING=it's $HOME\\" });
    expect(readFileSync(log, "utf8")).toBe("cases\n");
  });

  test("a wrapper script that execs the program is followed", async () => {
    const executable = script(`#!/usr/bin/env sh\nexec '${await casesProgram()}' "$@"\n`);
    const d = await debug(hub(), { executable, arguments: ["count"], ...WAIT }, [count]);
    expect(d.report.stop).toMatchObject(count);
    expect(await d.locals()).toMatchObject({ copy: "0" });
  });

  test("a restart keeps the breakpoints, even through a launch that fails", async () => {
    const executable = join(scratchFolder(), "cases");
    copyFileSync(await casesProgram(), executable);
    const d = await debug(hub(), { executable, arguments: ["count"], break_at_main: true, ...WAIT });
    const { id } = await d.call("add_breakpoint", { ...count, condition: "copy == 2" });
    await d.call("add_breakpoint", { address: "0x10" });

    renameSync(executable, `${executable}.old`);
    expect(await hub().fail("hub_restart", { app: d.app })).toMatchObject({ code: "LAUNCH_FAILED" });
    renameSync(`${executable}.old`, executable);
    await hub().call("hub_restart", { app: d.app });
    expect(await nextStop(d)).toMatchObject({ breakpoint_id: id });
    expect(await d.locals()).toMatchObject({ copy: "2" });
    expect((await d.call("get_breakpoints")).breakpoints).toMatchObject([{ id, hits: 1 }, { enabled: false }]);
    await gone(d.report.pid);
  });

  test("the debugger joins a running application, leaves it running, and comes back on a restart", async () => {
    const d = await launch({ command: await casesProgram(), args: ["count"] });
    expect(await d.fail("get_call_stack")).toMatchObject({ code: "APPLICATION_NOT_CONNECTED" });
    expect(await d.call("start")).toMatchObject({ status: "in_progress", app: d.app, pid: d.pid });
    expect(await d.fail("start")).toMatchObject({ code: "INVALID_STATE" });
    await d.run("interrupt");
    await d.call("stop");
    await expectRunningFree(d.pid);
    expect((await hub().call("hub_status")).data.apps).toContainEqual(
      expect.objectContaining({ app: d.app, state: "running" }),
    );

    await new Debugger(hub()).call("start", { pid: d.pid });
    await d.call("add_breakpoint", count);
    await nextStop(d);
    await hub().call("hub_restart", { app: d.app });
    await nextStop(d);
    expect(await d.locals()).toMatchObject({ copy: "0" });
    await hub().call("hub_stop", { app: d.app });
  });
});

describe("ends", () => {
  test.for(["SIGTERM", "SIGKILL"] as const)(
    "after %s of the hub, only what it attached to lives on",
    async (signal) => {
      const own = await startHub(debuggerServer());
      const executable = await casesProgram();
      const start = async (args: object) => (await own.call("debugger_start", args)).data;
      await own.call("debugger_add_breakpoint", count);
      const pid = Number((await start({ executable, arguments: ["family"], ...WAIT })).pid);
      const family = [pid, ...childrenOf(pid), Number(processField(pid, "TracerPid"))];
      const [paused, running] = [await background(executable, ["count"]), await background(executable, ["count"])];
      await own.call("debugger_interrupt", { app: (await start({ pid: paused.id })).app, ...WAIT });
      await own.call("debugger_add_breakpoint", {
        app: (await start({ pid: running.id })).app,
        ...count,
        condition: "copy < 0",
      });

      process.kill(own.pid, signal);
      expect(family).toHaveLength(3);
      for (const member of family) await gone(member);
      for (const { id } of [paused, running]) await expectRunningFree(id);
    },
  );

  test("after SIGKILL of the hub, gdb leaves by itself: a signal could cut its detaching short", async () => {
    const ending = join(scratchFolder(), "ending");
    const gdb = script(`#!/bin/sh\ntrap 'echo signalled >>"${ending}"' TERM\ngdb "$@"\necho left >>"${ending}"\n`);
    const own = await startHub(debuggerServer(["--gdb", gdb]));
    const { id } = await background(await counterProgram());
    await own.call("debugger_start", { pid: id });
    process.kill(own.pid, "SIGKILL");
    await expect.poll(() => readFileSync(ending, "utf8"), EVENTUALLY).toBe("left\n");
    await expectRunningFree(id);
  });

  test("when hub and gdb are both killed, the children of a launched program end too", async () => {
    const own = await startHub(debuggerServer());
    await own.call("debugger_add_breakpoint", count);
    const start = { executable: await casesProgram(), arguments: ["family"], ...WAIT };
    const pid = Number((await own.call("debugger_start", start)).data.pid);
    const family = [pid, ...childrenOf(pid)];
    expect(family).toHaveLength(2);
    process.kill(own.pid, "SIGSTOP");
    process.kill(Number(processField(pid, "TracerPid")), "SIGKILL");
    process.kill(own.pid, "SIGKILL");
    for (const member of family) await gone(member);
  });

  test("a killed gdb fails the open operation, and an attached process runs on", async () => {
    const { id } = await background(await counterProgram());
    const d = await debug(hub(), { pid: id });
    process.kill(Number(processField(id, "TracerPid")), "SIGKILL");
    expect(await d.call("wait_for_operation", { operation_id: d.report.operation_id })).toMatchObject({
      status: "failed",
      reason: "gdb was ended by SIGKILL.",
    });
    expect(await d.call("get_status")).toMatchObject({ has_session: false, state: "none" });
    await expectRunningFree(id);
    await d.call("start");
    await d.run("interrupt");
  });

  test("a killed gdb takes the program that it launched with it", async () => {
    const d = await debugCase(hub(), ["count"], "count");
    process.kill(Number(processField(d.report.pid, "TracerPid")), "SIGKILL");
    await gone(d.report.pid);
    await expect.poll(() => d.fail("get_variables"), EVENTUALLY).toMatchObject({ code: "APPLICATION_EXITED" });
  });

  test("a program that is killed while paused gives no more data", async () => {
    const d = await debugCase(hub(), ["count"], "count");
    process.kill(d.report.pid, "SIGKILL");
    await gone(d.report.pid);
    expect(await d.fail("get_call_stack")).toMatchObject({ code: "APPLICATION_EXITED", signal: "SIGKILL" });
  });
});

describe("bad input", () => {
  test("with no session, tools say how to start one", async () => {
    const d = new Debugger(await startHub(debuggerServer()));
    expect(await d.fail("step_over")).toMatchObject({
      code: "APPLICATION_NOT_CONNECTED",
      message: expect.stringContaining("debugger_start"),
    });
    expect(await d.call("get_status")).toEqual({ has_session: false, state: "none" });
    expect(await d.call("stop")).toEqual({ message: "There is no debugger session to stop." });
  });

  test("a start that fails says why, leaves nothing, and keeps the waiting breakpoints", async () => {
    const own = await startHub(debuggerServer());
    const d = new Debugger(own);
    const executable = await casesProgram();
    const traced = await background(executable, ["count"]);
    await debug(hub(), { pid: traced.id });
    const cut = join(scratchFolder(), "cut");
    writeFileSync(cut, readFileSync(executable).subarray(0, 200), { mode: 0o755 });
    const { id } = await d.call("add_breakpoint", count);

    for (const [args, code, message] of [
      [{}, "INVALID_ARGUMENT", /Pass executable/],
      [{ executable: "/no/such/program" }, "LAUNCH_FAILED", /There is no/],
      [{ executable: script("plain text") }, "LAUNCH_FAILED", /not an ELF file/],
      [{ executable: script("#!/no/shell\n") }, "LAUNCH_FAILED", /\/no\/shell cannot be read/],
      [{ executable: cut }, "LAUNCH_FAILED", /not in executable format|truncated/],
      [{ executable: await armProgram() }, "LAUNCH_FAILED", /is for arm.*remote_channel/],
      [{ executable, working_directory: "/no/such/folder" }, "LAUNCH_FAILED", /not a folder/],
      [{ executable, core: executable }, "LAUNCH_FAILED", /not a core file/],
      [{ core: executable }, "INVALID_ARGUMENT", /needs executable/],
      [{ pid: 2 ** 22 + 1 }, "LAUNCH_FAILED", /no process/],
      [{ pid: own.pid }, "LAUNCH_FAILED", /this server/],
      [{ pid: traced.id }, "PERMISSION_DENIED", /already traced/],
      [{ pid: traced.id, core: executable }, "INVALID_ARGUMENT", /only one of/],
      [{ executable, kit: "board" }, "NOT_FOUND", /--kits/],
      [{ executable, native_mixed: true }, "INVALID_ARGUMENT", /needs qml_debugging/],
      [{ executable, qml_debugging: true }, "UNSUPPORTED", /QML frames/],
    ] as const) {
      expect(await d.fail("start", args), JSON.stringify(args)).toMatchObject({
        code,
        message: expect.stringMatching(message),
      });
    }
    expect((await own.call("hub_status")).data.apps).toEqual([]);
    expect(childrenOf(own.pid).map((pid) => processField(pid, "Name"))).not.toContain("gdb");
    expect((await d.run("start", { executable, arguments: ["count"] })).stop).toMatchObject({ breakpoint_id: id });
  });

  test("a program that ends before gdb's word of its resume is read keeps its exit code", async () => {
    const own = await startHub(debuggerServer(["--gdb", script('#!/bin/bash\nexec gdb "$@" > >(exec cat)\n')]));
    const d = await debug(own, { executable: await casesProgram(), arguments: ["echo"], break_at_main: true, ...WAIT });
    const pidOf = (wanted: string) => descendants(own.pid).find(({ name }) => name === wanted).pid;
    const [relay, program] = [pidOf("cat"), pidOf("cases")];
    process.kill(relay, "SIGSTOP");
    const ending = d.run("continue");
    await gone(program);
    const status = d.call("get_status");
    await own.call("hub_status");
    process.kill(relay, "SIGCONT");
    expect(await ending).toMatchObject({ exit_code: 10 });
    expect(JSON.stringify(await status)).not.toContain("SIGKILL");
  });

  test("without gdb, a launch says what to install", async () => {
    const own = await startHub(debuggerServer([], { PATH: scratchFolder() }));
    expect(await own.fail("debugger_start", { executable: await casesProgram() })).toMatchObject({
      code: "LAUNCH_FAILED",
      stage: "prepare",
      message: expect.stringContaining("Install gdb"),
    });
  });

  test("a stripped program runs, and says why it has no lines and no variables", async () => {
    const executable = join(scratchFolder(), "stripped");
    execFileSync("strip", [await casesProgram(), "-o", executable]);
    chmodSync(executable, 0o755);
    const d = await debug(hub(), { executable, arguments: ["crash"], ...WAIT }, [count]);
    expect(d.report).toMatchObject({ stop: { crashed: true }, note: expect.stringContaining("no debug information") });
    expect((await d.call("get_breakpoints")).breakpoints).toMatchObject([
      { pending: true, message: expect.stringContaining("-g") },
    ]);
    expect(await d.call("step_over")).toMatchObject({ status: "failed", reason: expect.stringContaining("no lines") });
    expect(await d.call("get_variables")).toMatchObject({
      variables: [],
      note: expect.stringContaining("no debug information"),
    });
  });
});

test("a gdb without Python still shows, expands and writes raw values", async () => {
  const gdb = script('#!/bin/sh\nPYTHONHOME=/nonexistent exec gdb "$@"\n');
  const own = await startHub(debuggerServer(["--gdb", gdb]));
  const d = await debug(own, { executable: await counterProgram(), ...WAIT }, [mark("counter.c", "work")]);
  expect(await d.call("get_variables")).toMatchObject({ caveat: expect.stringContaining("no Python") });
  await d.call("set_variable", { iname: "local.origin.y", value: "255" });
  await d.call("set_display_format", { iname: "local.origin.y", format: 23 });
  expect((await d.call("get_variable", { iname: "local.origin" })).variable.children).toMatchObject([
    { iname: "local.origin.x", value: "3", value_editable: true },
    { value: "255", display_value: "0xff" },
  ]);
  await d.call("add_watch_expression", { expression: "origin.x + 1", name: "next" });
  expect(await d.locals({ include_watchers: true })).toMatchObject({ total: "0", next: "4" });
  expect(await d.value("origin")).toBe("{x = 3, y = 255}");
  for (const [tool, args] of [
    ["evaluate_expression", { expression: "BUMP" }],
    ["add_breakpoint", { ...mark("counter.c", "scale"), condition: "factor == 2" }],
  ] as const) {
    expect(await d.fail(tool, args), tool).toMatchObject({ message: expect.stringContaining("A macro") });
  }
  expect(await d.fail("get_variable", { iname: "local.missing" })).toMatchObject({ code: "NOT_FOUND" });
  expect(await d.fail("evaluate_expression", { expression: "scale(1, 2)" })).toMatchObject({
    code: "PERMISSION_DENIED",
  });
});
