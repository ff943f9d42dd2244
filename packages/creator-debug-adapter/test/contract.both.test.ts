import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compile, scratchFolder, sharedHub } from "../../../tests/support/hub.ts";
import {
  casesProgram,
  counterProgram,
  Debugger,
  debug,
  debugCase,
  debuggerServer,
  fixture,
  mark,
  WAIT,
} from "./support.ts";

const hub = sharedHub(debuggerServer());
const at = (name: string) => mark("cases.cpp", name);

describe("operations", () => {
  test("a wait that times out cancels nothing, and a final state sticks", async () => {
    const d = await debugCase(hub(), ["spin"], "spin");
    await d.call("delete_breakpoint", { id: d.report.stop.breakpoint_id });
    const step = await d.call("step_over", { wait_for_completion: true, timeout_ms: 200 });
    expect(step).toMatchObject({ status: "timed_out", operation_status: "in_progress", data_ready: { stack: false } });
    const { operation_id } = step;
    expect(await d.call("wait_for_operation", { operation_id, timeout_ms: 0 })).toMatchObject({
      status: "in_progress",
    });
    expect(await d.fail("get_variables", { timeout_ms: 100 })).toMatchObject({ code: "TIMEOUT" });
    expect(await d.fail("step_in")).toMatchObject({ code: "INVALID_STATE", state: "InferiorRunOk" });

    // The program blocks SIGINT.
    const { context, stop } = await d.run("interrupt");
    expect(stop).toMatchObject({ reason: "interrupt", ...at("spin") });
    expect(context.stop_id).toBe(d.report.context.stop_id + 1);
    expect(await d.fail("interrupt")).toMatchObject({ code: "INVALID_STATE" });
    await d.call("continue");
    expect(await d.call("wait_for_operation", { operation_id })).toMatchObject({ status: "completed", context });
    expect(await d.fail("wait_for_operation", { operation_id: 10 ** 6 })).toMatchObject({ code: "NOT_FOUND" });
  });

  test("racing calls never get data of another stop than their context names", async () => {
    const d = await debugCase(hub(), ["count"], "count");
    const outcomes = { answered: 0, refused: 0 };
    for (let round = 0; round < 30; round++) {
      const reads = () => [
        d.attempt("get_variable", { iname: "local.index" }),
        d.attempt("get_variable", { iname: "local.index" }),
      ];
      const before = reads();
      const resume = d.run("continue");
      const answers = await Promise.all([...before, ...reads()]);
      await resume;
      for (const { isError, data } of [...answers, await d.attempt("get_variable", { iname: "local.index" })]) {
        outcomes[isError ? "refused" : "answered"] += 1;
        if (isError) expect(data.error).toMatchObject({ code: "INVALID_STATE" });
        else expect(Number(data.variable.value)).toBe(data.context.stop_id - 1);
      }
    }
    expect(outcomes.refused).toBeGreaterThan(0);
    expect(outcomes.answered).toBeGreaterThanOrEqual(30);
  });

  test("include_variables waits, and adds the locals and watches of that stop or none", async () => {
    const d = await debugCase(hub(), ["count"], "count");
    await d.call("add_watch_expression", { expression: "index * 10" });
    const report = await d.call("continue", { include_variables: true, timeout_ms: 50_000 });
    expect(report).toMatchObject({ status: "completed", context: { stop_id: 2 } });
    expect(report.variables.map(({ name, value }) => `${name}=${value}`)).toEqual(
      expect.arrayContaining(["index=1", "index * 10=10"]),
    );
    await d.call("delete_breakpoint", { id: report.stop.breakpoint_id });
    const open = await d.call("continue", { include_variables: true, timeout_ms: 0 });
    expect(open).not.toHaveProperty("variables");
    expect(open.stop).toBeUndefined();
  });

  test("data asked for during a step is that of the step's stop", async () => {
    const d = await debugCase(hub(), ["count"], "count");
    await d.call("step_over");
    expect(await d.call("get_call_stack")).toMatchObject({ frames: [at("rest"), {}], context: { stop_id: 2 } });
  });

  test("a resume that gdb takes back fails, and leaves the same stop", async () => {
    const d = await debugCase(hub(), ["count"], "count");
    const { id } = await d.call("add_breakpoint", { type: "address", address: "0x10" });
    const report = await d.call("continue", WAIT);
    expect(report).toMatchObject({ status: "failed", reason: expect.stringContaining("Cannot insert breakpoint") });
    expect(await d.call("get_status")).toMatchObject({ is_paused: true, context: { stop_id: 1 } });
    await d.call("delete_breakpoint", { id });
    expect((await d.run("continue")).context.stop_id).toBe(2);
    expect(await d.call("run_to_line", { file: "nowhere.cpp", line: 1 })).toMatchObject({ status: "failed" });
  });
});

describe("stops", () => {
  test("a normal exit completes with its code, and later calls tell it", async () => {
    const d = await debugCase(hub(), [], "count");
    expect(d.report).toMatchObject({ status: "completed", reason: "exited", exit_code: 10 });
    for (const tool of ["get_variables", "continue"]) {
      expect(await d.fail(tool)).toMatchObject({ code: "APPLICATION_EXITED", exit_code: 10 });
    }
    expect(await d.call("get_status")).toMatchObject({ has_session: false, last_session: { exit_code: 10 } });
    const [{ id }] = (await d.call("get_breakpoints")).breakpoints;
    expect(await new Debugger(hub()).call("delete_breakpoint", { id })).toEqual({ success: true });
  });

  test("a crash is held for inspection, and ends when resumed", async () => {
    const d = await debugCase(hub(), ["crash"]);
    expect(d.report.stop).toMatchObject({ reason: "signal", signal: "SIGSEGV", crashed: true, ...at("crash") });
    expect(await d.locals()).toEqual({ nowhere: "0x0" });
    expect(await d.run("continue")).toMatchObject({ reason: "exited", signal: "SIGSEGV" });
  });

  test("a crash inside a library shows the caller's source", async () => {
    const { stop } = (await debugCase(hub(), ["abort"])).report;
    expect(stop).toMatchObject({ signal: "SIGABRT", crashed: true });
    expect(stop.frames[stop.source_frame_level]).toMatchObject(at("abort"));
    expect(stop.source).toContainEqual(expect.stringMatching(/^\d+>.*@abort/));
  });

  test("a failed assertion in a slot shows the program's line, without the dispatch", async () => {
    const executable = await compile(fixture("asserting.cpp"), { packages: ["Qt6Core"] });
    const d = await debug(hub(), { executable, ...WAIT });
    const { frames, source, source_frame_level: level } = d.report.stop;
    expect(source).toContainEqual(expect.stringMatching(/^\d+>.*@slot/));
    expect(frames).toContainEqual(expect.objectContaining({ level, ...mark("asserting.cpp", "slot") }));
    expect(JSON.stringify(frames)).not.toContain("QtPrivate::");
    expect(frames.at(-1).level).toBeGreaterThan(level + 1);
    expect(JSON.stringify(await d.call("get_call_stack"))).toContain("QtPrivate::");
  });

  test("a core file names its signal, and is refused with another program", async () => {
    const executable = await casesProgram();
    const cwd = scratchFolder();
    execFileSync("gdb", ["-nx", "-batch", "-ex", "run crash", "-ex", "gcore core", executable], {
      cwd,
      stdio: "ignore",
    });
    const core = join(cwd, "core");
    expect(await hub().fail("debugger_start", { executable: await counterProgram(), core })).toMatchObject({
      code: "LAUNCH_FAILED",
      message: expect.stringContaining("not made by this build"),
    });
    const d = await debug(hub(), { executable, core });
    expect(d.report).toMatchObject({
      status: "completed",
      stop: { reason: "core", signal: "SIGSEGV", ...at("crash") },
    });
    expect(await d.call("get_status")).toMatchObject({ state: "InferiorUnrunnable" });
  });

  test("another signal is no crash", async () => {
    const { stop } = (await debugCase(hub(), ["signal"])).report;
    expect([stop.signal, stop.crashed]).toEqual(["SIGUSR1", undefined]);
  });

  test("throw and catch", async () => {
    const d = await debug(hub(), {
      executable: await casesProgram(),
      arguments: ["throw"],
      break_at_main: true,
      ...WAIT,
    });
    for (const type of ["throw", "catch"]) await d.call("add_breakpoint", { type, one_shot: true });
    expect((await d.run("continue")).stop.frames).toMatchObject([{ function: "__cxa_throw" }, at("throw")]);
    expect((await d.run("continue")).stop).toMatchObject({ function: "__cxa_begin_catch" });
    expect(await d.call("get_breakpoints")).toEqual({ breakpoints: [] });
  });

  test("step_out tells the result, and a deep stack comes in pages", async () => {
    const d = await debugCase(hub(), ["deep"], "twice");
    expect(await d.call("get_call_stack")).toMatchObject({ truncated: true, next_offset: 50 });
    const rest = await d.call("get_call_stack", { offset: 100 });
    expect([rest.frames.length, rest.frames.at(-1).function, rest.truncated]).toEqual([23, "main", undefined]);
    expect((await d.run("step_out")).stop).toMatchObject({ function: "descend", return_value: "2" });
  });
});

describe("breakpoints", () => {
  test("ignore counts, hits, disabled and pending ones", async () => {
    const d = await debug(hub(), { executable: await casesProgram(), arguments: ["count"], ...WAIT }, [
      { ...at("count"), ignore_count: 4 },
      { ...at("rest"), enabled: false },
      { function: "inSomePlugin" },
    ]);
    expect(await d.locals()).toMatchObject({ copy: "4" });
    expect((await d.call("get_breakpoints")).breakpoints).toMatchObject([
      { type: "fileAndLine", hits: 5, pending: false },
      { enabled: false, hits: 0 },
      { type: "function", pending: true, message: expect.stringContaining("not defined") },
    ]);
    expect(await d.call("delete_breakpoint", { id: 10 ** 6 })).toMatchObject({ success: false });
  });

  test("they can be set while the target runs, watchpoints too", async () => {
    const d = await debug(hub(), { executable: await casesProgram(), arguments: ["count"] });
    const { id } = await d.call("add_breakpoint", { expression: "progress", condition: "progress % 7 == 3" });
    const { stop, context } = await d.call("wait_for_operation", {
      operation_id: d.report.operation_id,
      timeout_ms: 50_000,
    });
    expect([stop.reason, stop.breakpoint_id, stop.new_value % 7, context.stop_id]).toEqual(["watchpoint", id, 3, 1]);
    await d.call("delete_breakpoint", { id });
    await d.call("continue");
    const { operation_id } = await d.call("get_status");
    await d.call("add_breakpoint", at("rest"));
    expect((await d.call("wait_for_operation", { operation_id, timeout_ms: 50_000 })).stop).toMatchObject(at("rest"));
  });

  test.for([
    [{ ...at("count"), line: 9999 }, "INVALID_ARGUMENT", /line 9999/],
    [{ ...at("count"), condition: "missing > 1" }, "INVALID_ARGUMENT", /No symbol "missing"/],
    [{ expression: "missing" }, "INVALID_ARGUMENT", /No symbol "missing"/],
    [{ file: "cases.cpp" }, "INVALID_ARGUMENT", /takes file and line/],
    [{ type: "main", line: 3 }, "INVALID_ARGUMENT", /takes no location/],
    [{ file: "Main.QML", line: 3 }, "UNSUPPORTED", /from the launch on/],
  ] as const)("%j cannot be set", async ([request, code, message]) => {
    const d = await debugCase(hub(), ["count"], "count");
    expect(await d.fail("add_breakpoint", request)).toMatchObject({ code, message: expect.stringMatching(message) });
    expect((await d.call("get_breakpoints")).breakpoints).toHaveLength(1);
  });
});

describe("data", () => {
  test("hidden locals, display formats and bad names", async () => {
    const d = await debugCase(hub(), ["count"], "count");
    const shown = async (iname: string, format: number) =>
      (await d.call("set_display_format", { iname, format })).display_value;
    expect(await shown("local.index@1", 23)).toBe("0xffffffff");
    expect(await shown("local.digits.8", 25)).toBe("0o10");
    expect(await shown("local.latin", 5)).toBe('"café"');
    expect(await shown("local.latin", 7)).toBe('"caf\ufffd"');
    expect(await shown("local.first", 12)).toBe("[0, 1, 2, 3, 4, … 5 more]");
    expect(await d.call("get_variable", { iname: "local.first.9" })).toMatchObject({ variable: { value: "9" } });

    for (const [tool, args, code] of [
      ["set_display_format", { iname: "local.copy", format: 3 }, "INVALID_ARGUMENT"],
      ["get_variable", { iname: "local.missing" }, "NOT_FOUND"],
      ["get_variable", { iname: "local.digits.10" }, "NOT_FOUND"],
      ["evaluate_expression", { expression: "1 +" }, "INVALID_ARGUMENT"],
      ["evaluate_expression", { expression: "*(int *)0" }, "INVALID_ARGUMENT"],
      ["set_variable", { iname: "local.copy", value: "missing" }, "INVALID_ARGUMENT"],
      ["select_frame", { level: 99 }, "NOT_FOUND"],
      ["select_thread", { id: "99" }, "NOT_FOUND"],
      ["get_registers", { group: "none" }, "NOT_FOUND"],
    ] as const) {
      expect(await d.fail(tool, args), tool).toMatchObject({ code });
    }
    await d.call("add_watch_expression", { expression: "missing", name: "later" });
    expect(await d.locals({ include_watchers: true })).toMatchObject({ later: "<not available>", copy: "0" });
  });

  test("registers of outer frames, vectors and unknown names", async () => {
    const d = await debugCase(hub(), ["count"], "count");
    const all = await d.attempt("get_registers");
    expect(all.data.cut).toBeUndefined();
    const kinds = new Set(all.data.registers.filter(({ available }) => available).map(({ kind }) => kind));
    expect([...kinds]).toEqual(expect.arrayContaining(["integer", "flags", "vector"]));
    await d.run("select_frame", { level: 1 });
    const outer = await d.call("get_registers", { names: ["$PC", "nope"] });
    expect(outer).toMatchObject({ unknown_names: ["nope"], frame_level: 1, live_cpu_values: false });
    expect(BigInt(outer.registers[0].value)).toBe(BigInt((await d.call("get_call_stack")).frames[1].address));
  });

  test("unreadable memory is a range with a reason, never a made-up byte", async () => {
    const d = await debugCase(hub(), ["holes"], "holes");
    const pages = BigInt((await d.call("evaluate_expression", { expression: "(void *)pages" })).value);
    const read = (offset: number, length: number) =>
      d.call("read_memory", { address: String(pages + BigInt(offset)), length });
    const hole = { readable: false, reason: expect.any(String) };
    expect(await read(4092, 5)).toMatchObject({
      bytes_read: 4,
      access: "process_memory",
      segments: [
        { length: 4, data: "abababab" },
        { ...hole, offset: 4, length: 1 },
      ],
    });
    expect((await read(8190, 4)).segments).toMatchObject([
      { ...hole, length: 2 },
      { offset: 2, data: "abab" },
    ]);
    const long = await read(2, 10_000);
    expect(long).toMatchObject({ requested_length: 10_000, length: 4096, bytes_read: 4094, truncated: true });
    expect(BigInt(long.next_address)).toBe(pages + 4098n);
    const encoded = await d.call("read_memory", { address: Number(pages), length: 3, encoding: "base64" });
    expect(encoded.segments[0].data).toBe("q6ur");
    expect(await d.fail("read_memory", { address: "0xffffffffffffffff", length: 2 })).toMatchObject({
      code: "INVALID_ARGUMENT",
    });
  });

  test("200 threads answer within the reply limit, and say what is left", async () => {
    const d = await debugCase(hub(), ["threads", "200"], "threads");
    const stacks = await d.attempt("get_thread_stacks", { max_threads: 256, max_total_frames: 5000 });
    expect(stacks.text.length).toBeLessThan(24_000);
    expect(stacks.data.threads.length + stacks.data.omitted_threads).toBe(201);
    expect(stacks.data).toMatchObject({ same_stop: true, note: expect.stringContaining("thread_ids") });

    const ids = [];
    for (let offset = 0; offset !== undefined; ) {
      const page = await d.call("get_threads", { offset });
      ids.push(...page.threads.map(({ id }) => id));
      offset = page.next_offset;
    }
    expect(new Set(ids).size).toBe(201);
    const chosen = await d.call("get_thread_stacks", { thread_ids: ["201", "999", "1"], max_frames: 20 });
    expect(chosen.threads[0].frames).toContainEqual(expect.objectContaining({ function: "worker" }));
    expect(chosen.threads).toMatchObject([{}, { error: expect.stringContaining("no thread") }, { truncated: false }]);
    expect((await d.run("select_thread", { id: "201" })).context).toMatchObject({ thread_id: "201", frame_level: 0 });
  });
});

test("sessions run side by side, chosen by app", async () => {
  const first = await debugCase(hub(), ["count"], "count");
  const second = await debug(hub(), { executable: await casesProgram(), arguments: ["crash"], ...WAIT });
  for (const tool of ["get_variables", "get_status", "get_breakpoints", "stop"]) {
    expect(await new Debugger(hub()).fail(tool)).toMatchObject({ code: "AMBIGUOUS" });
  }
  await first.run("continue");
  expect([await first.locals(), await second.locals()]).toMatchObject([{ copy: "1" }, { nowhere: "0x0" }]);
  await second.call("stop");
  expect(await new Debugger(hub()).call("get_status")).toMatchObject({ app: first.app });
});
