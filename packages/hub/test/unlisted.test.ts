import { describe, expect, test } from "vitest";
import { TASKS } from "../../../scripts/lib/examples.ts";
import { inProject, programPath, sharedHub, startHub } from "../../../tests/support/hub.ts";

const namesOf = async (hub) => (await hub.mcp.listTools()).tools.map(({ name }) => name);
const hub = sharedHub();

test("every tool of full is listed or found, with the same schema", async () => {
  const { tools } = await (await startHub({ args: ["--toolset", "full"] })).mcp.listTools();
  const known = [...(await namesOf(hub())), ...(await hub().call("hub_tools")).data.names];
  expect(known).toEqual(expect.arrayContaining(tools.map(({ name }) => name)));
  for (const { name, inputSchema } of tools) {
    expect((await hub().call("hub_tools", { query: name })).data.tools).toMatchObject([
      { name, input_schema: inputSchema },
    ]);
  }
});

test.each([
  ["read a table", "qt_query_model"],
  ["resize the window", "qt_resize_window"],
  ["text is cut off", "qt_analyze_layout"],
  ["why is an item invisible", "gammaray_explain_item"],
  ["make the window smaller", "qt_resize_window"],
  ["check if any labels are truncated or overlapping", "qt_analyze_layout"],
  ["switch tab", "qt_set_current_page"],
  ["drag and drop", "drag"],
  ["python traceback", "qt_get_exceptions"],
  ["load a core dump", "debugger_start"],
  ["pick from a dropdown", "qt_select_combobox"],
])("%j finds %s", async (query, name) => {
  expect((await hub().call("hub_tools", { query })).data.tools[0].name).toBe(name);
});

test("an unlisted tool runs through hub_call and by its own name, and a message that names one says how", async () => {
  const own = await startHub();
  await own.call("hub_launch", { command: TASKS, env: { QT_QPA_PLATFORM: "offscreen" } });
  const args = { locator: { role: "window" }, name: "visible" };
  const direct = (await own.call("qt_get_property", args)).data;
  expect(direct.value).toBe(true);
  for (const given of [args, JSON.stringify(args)]) {
    expect((await own.call("hub_call", { name: "qt_get_property", arguments: given })).data).toEqual(direct);
  }
  const { data } = await own.attempt("qt_get_property", { ...args, name: "zzzzzzzzzzzzzz" });
  expect(data.unlisted).toMatch(/^Run qt_list_properties with hub_call/);
  expect(await own.fail("hub_call", { name: "qt_get_property", window: "x" })).toMatchObject({
    code: "INVALID_ARGUMENT",
  });
});

describe.each([
  [["--read-only"], "qt_set_property", "PERMISSION_DENIED"],
  [["--toolset", "core"], "qt_get_property", "UNSUPPORTED"],
  [["--toolset", "gammaray:off"], "gammaray_probe_status", "UNSUPPORTED"],
  [["--toolset", "standard,debugger:core"], "debugger_read_memory", "UNSUPPORTED"],
])("%j", (args, name, code) => {
  test(`keeps ${name} from being found or run`, async () => {
    const bound = await startHub({ args });
    expect((await bound.call("hub_tools", { query: name })).text).not.toContain(`"${name}"`);
    expect(await bound.fail(name)).toMatchObject({ code });
    expect(await bound.fail("hub_call", { name })).toMatchObject({ code });
    expect(await bound.fail("hub_call", { name: "hub_call", arguments: { name } })).toMatchObject({ code });
  });
});

test("a program with one adapter lists all its tools, and a user's adapter is listed under standard", async () => {
  const names = await namesOf(await startHub({ program: programPath("qt-mcp-pyqt") }));
  expect([names.includes("qt_get_property"), names.includes("hub_call")]).toEqual([true, false]);
  const extended = await startHub({ args: ["--adapter", inProject("examples/adapter/memory.js")] });
  expect(await namesOf(extended)).toContain("memory_get_usage");
});

test.each([
  ["connectProbe", "gammaray_connect_probe"],
  ["connectProbeDefault", "gammaray_connect_probe"],
  ["probeStatus", "gammaray_probe_status"],
  ["disconnectProbe", "gammaray_disconnect_probe"],
  ["discoverProbes", "gammaray_discover_probes"],
  ["listQuickWindows", "gammaray_list_quick_windows"],
  ["selectQuickWindow", "gammaray_select_quick_window"],
  ["listScenegraphNodes", "gammaray_list_scenegraph_nodes"],
  ["grab_texture", "gammaray_grab_texture"],
  ["launch", "hub_launch"],
  ["attach", "hub_attach"],
  ["qt_clik", "qt_click"],
  ["qt_drag", 'qt_perform with action "drag"'],
])("%s is answered with %s", async (name, meant) => {
  expect((await hub().fail(name)).message).toMatch(new RegExp(`(mean|Call) ${meant}[? ]`));
});

test("Gemini CLI's own argument is passed over", async () => {
  await hub().call("hub_status", { wait_for_previous: true });
  await hub().call("hub_call", { name: "hub_status", wait_for_previous: false });
});
