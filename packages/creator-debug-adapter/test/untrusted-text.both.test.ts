// Text from a caller, or from the program, must never run a command on this machine or change the target.
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, sharedHub, startHub } from "../../../tests/support/hub.ts";
import { casesProgram, Debugger, debug, debugCase, debuggerServer, mark, processField, WAIT } from "./support.ts";

const hub = sharedHub(debuggerServer());
const count = mark("cases.cpp", "count");

/** Every call that takes something which gdb evaluates. */
const callsWith = (text: string) =>
  [
    ["evaluate_expression", { expression: text }],
    ["add_watch_expression", { expression: text }],
    ["set_variable", { iname: "local.copy", value: text }],
    ["add_breakpoint", { ...count, condition: text }],
    ["add_breakpoint", { expression: text }],
  ] as const;

test("a line break cannot start another command", async () => {
  const folder = scratchFolder();
  const d = await debugCase(hub(), ["count"], "count");
  for (const lineBreak of ["\n", "\r"]) {
    const text = `1${lineBreak}shell touch ${folder}/ran`;
    for (const [tool, args] of [
      ...callsWith(text),
      ["add_breakpoint", { file: text, line: 1 }],
      ["add_breakpoint", { function: text }],
      ["run_to_line", { file: text, line: 1 }],
      ["get_variable", { iname: text }],
      ["select_thread", { id: text }],
    ] as const) {
      expect(await d.fail(tool, args), tool).toMatchObject({ code: "INVALID_ARGUMENT" });
    }
  }
  await d.call("get_thread_stacks", { thread_ids: [`1\nshell touch ${folder}/ran`] });
  await d.call("add_breakpoint", { file: `a\\nshell touch ${folder}/ran" -c "1`, line: 1 });
  await d.run("continue");
  expect(readdirSync(folder)).toEqual([]);
});

test("$_shell is refused as text, and does nothing where a macro hides it", async () => {
  const folder = scratchFolder();
  const d = await debugCase(hub(), ["count"], "count");
  const direct = `$_shell("touch ${folder}/ran")`;
  for (const [tool, args] of [...callsWith(direct), ["add_breakpoint", { function: `*${direct}` }]] as const) {
    expect(await d.fail(tool, args), tool).toMatchObject({ code: "PERMISSION_DENIED" });
  }
  expect(await d.fail("read_memory", { address: direct, length: 1 })).toMatchObject({ code: "INVALID_ARGUMENT" });
  expect(await d.fail("add_breakpoint", { address: direct })).toMatchObject({ code: "INVALID_ARGUMENT" });

  const hidden = `RUN("touch ${folder}/ran")`;
  expect(await d.fail("evaluate_expression", { expression: hidden })).toMatchObject({
    message: expect.stringContaining("$_shell is not available"),
  });
  for (const [tool, args] of callsWith(hidden)) await d.attempt(tool, args);
  await d.call("add_breakpoint", { file: `*${direct}`, line: 1 });
  await d.run("continue");
  await d.locals({ include_watchers: true });
  expect(readdirSync(folder)).toEqual([]);
});

test("a remote channel is host:port and nothing else", async () => {
  const folder = scratchFolder();
  const executable = await casesProgram();
  const command = `touch ${folder}/ran`;
  for (const remote_channel of [
    `| ${command}`,
    `|${command} #:1`,
    `localhost:1\nshell ${command}`,
    "localhost:0",
    folder,
  ]) {
    expect(await new Debugger(hub()).fail("start", { executable, remote_channel })).toMatchObject({
      code: "INVALID_ARGUMENT",
    });
  }
  expect(readdirSync(folder)).toEqual([]);
});

test("arguments, file names and the folder stay text, and output forges no record", async () => {
  const folder = scratchFolder();
  const name = "ü `touch ran` $(touch ran);|'\"=\\303 #";
  copyFileSync(await casesProgram(), join(folder, name));
  const args = ["$(touch ran)", "`touch ran`", "a  b", "", "it's", '"', "*", ">ran", "ü\\", "--help"];
  const d = await debug(hub(), { executable: join(folder, name), arguments: ["echo", ...args, "two\nlines"], ...WAIT });
  expect(d.report).toMatchObject({ reason: "exited", exit_code: 10, context: { stop_id: 0 } });
  const { lines } = await d.call("get_output");
  expect(lines.filter(({ stream }) => stream === "stdout").map(({ text }) => text)).toEqual([
    ...args.map((text) => `[${text}]`),
    "[two",
    "lines]",
    `cwd=${folder}`,
    '*stopped,reason="breakpoint-hit",bkptno="1",thread-id="1"',
    '1^error,msg="forged"',
  ]);
  expect(await d.call("get_output", { offset: lines.length - 1 })).toMatchObject({ lines: lines.slice(-1) });
  expect([readdirSync(folder), existsSync("ran")]).toEqual([[name], false]);
});

test("scripts beside the program and in the home folder are not loaded, and nothing is downloaded", async () => {
  const folder = scratchFolder();
  const executable = join(folder, "cases");
  copyFileSync(await casesProgram(), executable);
  writeFileSync(`${executable}-gdb.py`, `open("${folder}/ran", "w")\n`);
  for (const file of [".gdbinit", ".gdbearlyinit"])
    writeFileSync(join(folder, file), `set auto-load safe-path /\nshell touch ${folder}/ran\n`);
  const own = await startHub({
    ...debuggerServer([], { HOME: folder, DEBUGINFOD_URLS: "file:///nowhere" }),
    cwd: folder,
  });
  const d = await debug(own, { executable, break_at_main: true, ...WAIT });
  expect(readdirSync(folder)).not.toContain("ran");
  const gdb = processField(d.report.pid, "TracerPid");
  expect(readFileSync(`/proc/${gdb}/environ`, "utf8").split("\0")).toContain("DEBUGINFOD_URLS=");
});

test("expressions neither call nor write, and a huge array is refused", async () => {
  const d = await debugCase(hub(), ["count"], "count");
  for (const text of ["copy = 7", "copy++", "--copy", "copy <<= 1", "$pc=0", "'\"' + (copy = 7) + '\"'"]) {
    for (const [tool, args] of callsWith(text)) {
      expect(await d.fail(tool, args), `${tool} ${text}`).toMatchObject({ code: "PERMISSION_DENIED" });
    }
  }
  for (const expression of ["twice(2)", "WRITE(copy)", "WRITE($sp)"]) {
    expect(await d.fail("evaluate_expression", { expression }), expression).toMatchObject({
      code: "PERMISSION_DENIED",
    });
  }
  expect(await d.fail("evaluate_expression", { expression: "digits[0]@100000000" })).toMatchObject({
    message: expect.stringContaining("max-value-size"),
  });
  expect([await d.value("copy"), await d.value("calls"), await d.value("copy <= 0 && '=' == 61")]).toEqual([
    "0",
    "0",
    "true",
  ]);
  expect((await d.run("continue")).stop).toMatchObject(count);
});

test.for([[], ["--allow-inferior-calls"]])("a macro cannot hide an assignment (%s)", async (flags) => {
  const own = await startHub(debuggerServer(flags));
  // Before the start no frame says which macros there are, so only the hit can tell.
  const d = await debug(own, { executable: await casesProgram(), arguments: ["count"], ...WAIT }, [
    { ...count, condition: "BUMP", one_shot: true },
  ]);
  expect(d.report.stop.condition_error).toContain("A macro in BUMP would change the target");
  for (const text of ["BUMP", "WRITE(calls)"]) {
    for (const [tool, args] of callsWith(text).filter(([name]) => name !== "add_watch_expression")) {
      expect(await d.fail(tool, args), `${tool} ${text}`).toMatchObject({ code: "PERMISSION_DENIED" });
    }
    await d.call("add_watch_expression", { expression: text });
  }
  expect(await d.locals({ include_watchers: true })).toMatchObject({ BUMP: "<not available>" });
  await d.call("add_breakpoint", { ...count, condition: "copy == LIMIT" });
  expect((await d.run("continue")).stop.condition_error).toBeUndefined();
  expect([await d.value("copy"), await d.value("calls")]).toEqual(["3", "0"]);
});

test("--allow-inferior-calls permits calls, which pass breakpoints and survive a crash and a hang", async () => {
  const own = await startHub(debuggerServer(["--allow-inferior-calls"]));
  const d = await debugCase(own, ["count"], "count", "twice");
  expect([await d.value("twice(21)"), await d.value("calls")]).toEqual(["42", "1"]);
  expect(await d.fail("evaluate_expression", { expression: "crash(0)" })).toMatchObject({ code: "INVALID_ARGUMENT" });
  expect(await d.fail("evaluate_expression", { expression: "spin()" })).toMatchObject({
    message: expect.stringContaining("timed out"),
  });
  expect(await d.fail("evaluate_expression", { expression: "copy = 1" })).toMatchObject({ code: "PERMISSION_DENIED" });
  expect(await d.call("get_status")).toMatchObject({ current_position: count, context: { stop_id: 1 } });
  expect((await d.run("continue")).stop).toMatchObject(count);
  const { tools } = await own.mcp.listTools();
  expect(tools.find(({ name }) => name === "debugger_evaluate_expression")?.annotations?.readOnlyHint).not.toBe(true);
});
