import { spawnSync } from "node:child_process";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { programPath, startHub } from "../../../tests/support/hub.ts";
import { Debugger, debugCase, debuggerServer } from "./support.ts";

const run = (...args: string[]) =>
  spawnSync(process.execPath, [programPath("qt-mcp-debugger"), ...args], { encoding: "utf8", input: "" });

async function listed(...args: string[]) {
  const hub = await startHub(debuggerServer(args));
  const tools = (await hub.mcp.listTools()).tools.filter(({ name }) => name.startsWith("debugger_"));
  return { hub, tools, names: tools.map(({ name }) => name.replace("debugger_", "")).sort() };
}

const capabilityOf = async (d: Debugger, name: string) =>
  (await d.call("get_capabilities")).capabilities.find((entry) => entry.name === name);

test("the contract's 28 tools and the output", async () => {
  const contract = `start stop get_status get_capabilities step_over step_in step_out continue interrupt run_to_line
    wait_for_operation select_thread select_frame get_call_stack get_threads get_thread_stacks get_variables
    get_variable set_variable evaluate_expression add_watch_expression remove_watch_expression get_registers
    read_memory add_breakpoint get_breakpoints delete_breakpoint set_display_format`.split(/\s+/);
  expect((await listed()).names).toEqual([...contract, "get_output"].sort());
});

test("the core profile reaches a breakpoint's variables within its budget", async () => {
  const { hub, tools } = await listed("--toolset", "core");
  expect(tools.length).toBeLessThanOrEqual(10);
  const cost = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  expect(encode(JSON.stringify(cost)).length).toBeLessThanOrEqual(1300);
  expect(await (await debugCase(hub, ["count"], "count")).locals()).toMatchObject({ copy: "0" });
});

test("--read-only leaves nothing that starts, moves or changes a target, and the report says so", async () => {
  const { hub, names } = await listed("--read-only");
  expect(
    names.filter((name) => /^(start|stop|step|continue|interrupt|run|set_var|(add|delete)_break)/.test(name)),
  ).toEqual([]);
  const d = new Debugger(hub);
  expect(await capabilityOf(d, "execution_control")).toMatchObject({ exposed: false, status: "not_exposed" });
  expect(await capabilityOf(d, "variables")).toMatchObject({
    exposed: true,
    backend_support: "unknown",
    status: "invalid_state",
    note: "Not exposed: debugger_set_variable.",
  });
  expect(await capabilityOf(d, "reverse_stepping")).toMatchObject({ status: "not_exposed" });
});

test("memory access none denies a read that is exposed and supported, and no argument lifts it", async () => {
  const d = await debugCase(await startHub(debuggerServer([], { QT_MCP_MEMORY_ACCESS: "none" })), ["count"], "count");
  const { address } = await d.call("evaluate_expression", { expression: "progress" });
  expect(await d.fail("read_memory", { address, length: 1 })).toMatchObject({ code: "PERMISSION_DENIED" });
  expect(await d.fail("read_memory", { address, length: 1, memory_access: "any" })).toMatchObject({
    code: "INVALID_ARGUMENT",
  });
  expect(await capabilityOf(d, "memory_read")).toMatchObject({
    exposed: true,
    backend_support: "supported",
    permission: "denied",
    status: "permission_denied",
  });
});

test.for([
  ["--memory-access", "some", "none, process, any"],
  ["--readable-ranges", "0x20-0x10", "is not a range"],
  ["--readable-ranges", "ram-0x10", "64-bit number"],
  ["--max-read-bytes", "0", "whole number"],
  ["--creator-url", "localhost:3001", "is not a URL"],
])("%s %s stops start-up", ([flag, value, message]) => {
  const { status, stderr } = run(flag, value);
  expect(status).not.toBe(0);
  expect(stderr).toMatch(new RegExp(`${flag}.*${message}`));
});

test("the doctor checks gdb and its Python", () => {
  expect(run("doctor").stdout).toMatch(/GNU gdb[\s\S]*Qt values and script stacks are decoded/);
  expect(run("--gdb", "/no/gdb", "doctor").stdout).toContain("There is no /no/gdb");
});
