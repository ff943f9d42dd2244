import { readdirSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { scratchFolder, sharedHub, startHub } from "../../../tests/support/hub.ts";
import { freePort } from "../../../tests/support/ports.ts";
import { descendants } from "../../../tests/support/processes.ts";
import { CreatorIde } from "./creator-ide.ts";
import { counterProgram, Debugger, debuggerServer, EVENTUALLY, mark, WAIT } from "./support.ts";

const at = (name: string) => mark("counter.c", name);

test("an IDE that is not there is named, with the fix", async () => {
  const hub = await startHub(debuggerServer(["--creator-url", `http://127.0.0.1:${await freePort()}/`]));
  for (const tool of ["debugger_start", "debugger_get_variables"]) {
    expect(await hub.fail(tool)).toMatchObject({
      code: "APPLICATION_NOT_CONNECTED",
      message: expect.stringContaining("MCP server plugin"),
    });
  }
});

// The tests share one IDE and one session, in this order.
describe("with a person at the IDE", () => {
  let ide: CreatorIde;
  let d: Debugger;
  const args: string[] = [];
  beforeAll(async () => {
    ide = await CreatorIde.start();
    args.push("--creator-url", ide.url);
  });
  const hub = sharedHub(debuggerServer(args));
  beforeAll(() => {
    d = new Debugger(hub());
  });
  afterAll(() => ide.close());

  test("without a session, starting needs the IDE's project, and breakpoints go into its list", async () => {
    expect(await d.call("get_status")).toMatchObject({ has_session: false });
    expect(await d.fail("start", { break_at_main: true })).toMatchObject({
      code: "LAUNCH_FAILED",
      message: expect.stringContaining("No active project"),
    });
    expect(await d.fail("start", { executable: await counterProgram() })).toMatchObject({ code: "UNSUPPORTED" });
    expect(await d.fail("add_breakpoint", { ...at("work"), condition: "*(int *) 0x40004000" })).toMatchObject({
      code: "PERMISSION_DENIED",
      message: expect.stringContaining("not known to be a process"),
    });
    await d.call("add_breakpoint", { ...at("work"), ignore_count: 2, one_shot: true });
    expect(JSON.parse(await ide.call("get_breakpoints")).breakpoints).toMatchObject([
      { ignoreCount: 2, oneShot: true },
    ]);
  });

  test("any tool joins the session that the person starts, also under --read-only", async () => {
    await ide.debug(await counterProgram());
    await ide.until("debugger_get_status", (answer) => answer.includes(`"line":${at("work").line}`));
    expect(await d.locals()).toMatchObject({ round: "2" });
    const watcher = await startHub(debuggerServer([...args, "--read-only"]));
    expect(await new Debugger(watcher).locals()).toMatchObject({ round: "2" });
    await watcher.close();
    expect(await ide.call("debugger_get_status")).toContain('"isPaused":true');
  });

  test("the person's steps and selections are seen", async () => {
    const { stop_id } = (await d.call("get_status")).context;
    await ide.call("debugger_step_over");
    await ide.until("debugger_get_status", (answer) => answer.includes(`"line":${at("call").line}`));
    expect(await d.call("get_status")).toMatchObject({
      current_position: at("call"),
      context: { stop_id: stop_id + 1 },
    });
    await ide.call("select_frame", { level: 1 });
    expect(await d.call("get_variables")).toMatchObject({
      variables: [{ name: "round" }],
      context: { stop_id: stop_id + 1, frame_level: 1 },
    });
    await d.run("select_frame", { level: 0 });
  });

  test("locals are never those of the previous stop", async () => {
    const { id } = await d.call("add_breakpoint", at("work"));
    for (let round = 3; round < 13; round++) {
      await d.run("continue");
      expect(await d.locals()).toMatchObject({ round: String(round), total: String(round) });
      await d.run("step_over");
      expect(await d.locals()).toMatchObject({ total: String(round + 3) });
    }
    await d.call("delete_breakpoint", { id });
  });

  test("text that could run a command or a function never reaches the IDE", async () => {
    const folder = scratchFolder();
    for (const text of [`$_shell("touch ${folder}/ran")`, "scale(1, 2)", "(*scale)(1, 2)", "total++", "%{JS: 1}"]) {
      for (const [tool, args] of [
        ["evaluate_expression", { expression: text }],
        ["add_watch_expression", { expression: text }],
        ["set_variable", { iname: "local.total", value: text }],
        ["add_breakpoint", { ...at("work"), condition: text }],
      ] as const) {
        expect(await d.fail(tool, args), `${tool} ${text}`).toMatchObject({ code: "PERMISSION_DENIED" });
      }
    }
    expect(await d.fail("add_breakpoint", { file: '" *$_shell(0) "', line: 1 })).toMatchObject({
      code: "PERMISSION_DENIED",
    });
    expect(await d.fail("evaluate_expression", { expression: "BUMP" })).toMatchObject({ code: "INVALID_ARGUMENT" });
    expect(await d.value("origin.x + origin.y")).toBe("7");
    expect(await d.value("sizeof(total)")).toBe("4");
    expect(await d.fail("evaluate_expression", { expression: "missing" })).toMatchObject({ code: "INVALID_ARGUMENT" });
    expect(readdirSync(folder)).toEqual([]);
  });

  test("the capability report admits what is missing", async () => {
    const { environment, capabilities } = await d.call("get_capabilities");
    expect(environment).toMatchObject({ engine: "Qt Creator", target_architecture: "unknown" });
    expect(capabilities.filter(({ status }) => status === "unsupported").map(({ name }) => name)).toEqual([
      "run_to_line",
      "thread_stacks",
      "registers",
      "memory_read",
      "watchpoints_by_expression",
    ]);
  });

  test("an interrupt that comes before the IDE's gdb has confirmed the resume is not lost", async () => {
    const gdb = descendants(ide.child.pid).find(({ name }) => name === "gdb");
    process.kill(gdb.pid, "SIGSTOP");
    await d.call("continue");
    const interrupted = d.call("interrupt", WAIT);
    // Each takes its turn with the interrupt's requests, so that those meet the stopped gdb.
    for (let turn = 0; turn < 3; turn++) await d.call("get_status");
    process.kill(gdb.pid, "SIGCONT");
    expect(await interrupted).toMatchObject({ status: "completed" });
  });

  test("an IDE that goes away ends the session", async () => {
    const { operation_id } = await d.call("continue");
    await ide.close();
    const report = () => d.call("wait_for_operation", { operation_id, timeout_ms: 0 });
    await expect
      .poll(report, EVENTUALLY)
      .toMatchObject({ status: "failed", reason: expect.stringContaining("does not answer") });
  });
});
