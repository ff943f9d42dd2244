// No release speaks the newer dialect yet, so a stand-in shows only that it is chosen and how it is spoken.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { startHub } from "../../../tests/support/hub.ts";
import { Debugger, debuggerServer } from "./support.ts";

const ANSWERS: Record<string, Record<string, unknown>> = {
  execute_command: {},
  debugger_get_status: { has_session: true, state: "InferiorStopOk", is_paused: true, current_position: {} },
  debugger_get_capabilities: { environment: { connection_type: "local", target_architecture: "x86" } },
  debugger_get_call_stack: { frames: [{ level: 0, current: true, function: "main", address: "0x10" }] },
  debugger_get_threads: { threads: [{ id: "1", current: true }] },
  debugger_get_breakpoints: { breakpoints: [] },
  debugger_add_breakpoint: { success: true, id: 4 },
  debugger_read_memory: { segments: [{ offset: 0, length: 2, readable: true, data: "abcd" }] },
};

async function standIn(changes: typeof ANSWERS = {}) {
  const answers = { ...ANSWERS, ...changes };
  const calls: { name: string }[] = [];
  const http = createServer(async (request, response) => {
    const server = new Server({ name: "stand-in", version: "21" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: Object.keys(answers).map((name) => ({ name, inputSchema: { type: "object" } })),
    }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
      calls.push(params);
      return { content: [], structuredContent: answers[params.name] };
    });
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  }).listen(0, "127.0.0.1");
  await once(http, "listening");
  onTestFinished(() => void http.close());
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/`;
  return { d: new Debugger(await startHub(debuggerServer(["--creator-url", url]))), calls };
}

test("the dialect follows the IDE's tool list", async () => {
  const { d, calls } = await standIn();
  await d.call("add_breakpoint", { function: "main", ignore_count: 2 });
  expect(calls).toContainEqual({
    name: "debugger_add_breakpoint",
    arguments: expect.objectContaining({ ignore_count: 2 }),
  });
  expect((await d.call("read_memory", { address: "16", length: 3 })).segments).toMatchObject([
    { data: "abcd" },
    { offset: 2, readable: false },
  ]);
  expect((await d.call("get_capabilities")).capabilities).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        name: "memory_read",
        status: "unknown",
        reason: expect.stringContaining("not validated"),
      }),
      expect.objectContaining({ name: "registers", status: "unsupported" }),
    ]),
  );
  expect(calls.filter(({ name }) => !name.startsWith("debugger_"))).toEqual([]);
});

test("a selection is waited for, and the person's other kinds of breakpoints keep their type", async () => {
  const types = ["fork", "exec", "syscall", "qmlSignal", "jsThrow"];
  const { d, calls } = await standIn({
    debugger_get_breakpoints: { breakpoints: types.map((type, id) => ({ id, type })) },
    debugger_select_thread: { status: "completed" },
    debugger_select_frame: { status: "failed", reason: "It was overtaken." },
  });
  expect((await d.call("get_breakpoints")).breakpoints.map(({ type }) => type)).toEqual(types);
  expect(await d.fail("select_thread", { id: "2" })).toMatchObject({ message: expect.stringContaining("overtaken") });
  expect(calls.filter(({ name }) => name.includes("select"))).toEqual([
    { name: "debugger_select_thread", arguments: { id: "2", wait_for_completion: true } },
    { name: "debugger_select_frame", arguments: { level: 0, wait_for_completion: true } },
  ]);
});

test("on a board the IDE is asked to read nothing that the memory policy has not seen", async () => {
  const { d, calls } = await standIn({
    debugger_get_capabilities: { environment: { connection_type: "remote_server" } },
    debugger_get_threads: { threads: [{ id: "1", current: true, target_id: "Thread 1.1" }] },
  });
  const register = "*(int *) 0x40004000";
  for (const [tool, args] of [
    ["evaluate_expression", { expression: register }],
    ["add_watch_expression", { expression: register }],
    ["get_variable", { iname: "local.uart.*" }],
    ["set_variable", { iname: "local.total", value: register }],
    ["add_breakpoint", { function: "main", condition: register }],
    ["add_breakpoint", { type: "watchAddress", address: "0x40004000" }],
  ] as const) {
    expect(await d.fail(tool, args), tool).toMatchObject({ code: "PERMISSION_DENIED" });
  }
  expect(JSON.stringify(calls)).not.toMatch(/40004000|uart|add_breakpoint/);
});
