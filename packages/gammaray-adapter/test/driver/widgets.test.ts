import { decodePng } from "@qt-mcp-hub/protocol";
import { expect, test } from "vitest";
import { compile } from "../../../../tests/support/hub.ts";
import { driving, fixture } from "./driving.ts";

const launch = async () => ({
  command: await compile(fixture("awkward.cpp"), { packages: ["Qt6Widgets", "Qt6QuickWidgets"] }),
  args: [fixture("embedded.qml")],
});

const { hub, act, status } = driving(launch);

test("a toolbar action that runs a message box leaves the probe answering, and the box blocks its parent", async () => {
  await act("qt_trigger_action", { text: "Confirm" });
  await act("qt_wait_for", { window: "Sure?" });
  expect(await hub().fail("qt_click", { widget_id: "counter", timeout_ms: 0 })).toMatchObject({ reason: "modal" });
  await act("qt_click", { locator: { role: "button", text: "Yes" } });
  await status("confirmed");
});

test("a dialog that is not modal blocks nothing, and its picture has no outline", async () => {
  await act("qt_click", { locator: { role: "button", text: "Find" } });
  await act("qt_click", { locator: { text: "Not modal" } });
  const { images } = await hub().call("qt_capture_window", { window: "Finder" });
  const { data, width } = await decodePng(images[0]);
  expect(new Set(data.subarray(0, width * 4 * 5))).toEqual(new Set([255]));
  await act("qt_click", { widget_id: "counter" });
  await status("count 1");
  await hub().call("qt_close_window", { window: "Finder", confirm: true });
});

test("an action that has only a shortcut is triggered", async () => {
  await act("qt_trigger_action", { text: "Unseen" });
  await status("unseen");
});

test("the id of a label does not trigger an action of the same text", async () => {
  const { id } = await act("qt_set_property", { widget_id: "status", name: "text", value: "Unseen" });
  expect(await hub().fail("qt_trigger_action", { widget_id: id, timeout_ms: 0 })).toMatchObject({
    code: "WIDGET_NOT_FOUND",
  });
});

test("cells are scrolled to in both directions, past a hidden row and many namesakes", async () => {
  await act("qt_click", { locator: { text: "r333c11" } });
  await status("cell 333,11");
  await act("qt_click", { locator: { text: "r4c0" } });
  await status("cell 4,0");
});

test("an entry of a completer's popup is chosen", async () => {
  await act("qt_set_text", { widget_id: "city", text: "Li" });
  await act("qt_click", { locator: { role: "row", text: "Lisbon" } });
  await act("qt_wait_for", { widget_id: "city", text: "Lisbon" });
});

test("a button inside a popup is clicked, or on probe 3.1 refused rather than missed", async () => {
  await act("qt_click", { locator: { role: "button", text: "Palette" } });
  const red = { locator: { role: "button", text: "Red" }, timeout_ms: 30_000 };
  if (process.env.QT_MCP_LAB === "stable") {
    expect(await hub().fail("qt_click", red)).toMatchObject({ code: "UNSUPPORTED" });
    await act("qt_key_press", { key: "Escape" });
  } else {
    await act("qt_click", red);
    await status("red");
  }
  await act("qt_wait_for", { ...red, state: "hidden" });
});

test("tabs that are drawn sideways are read and clicked", async () => {
  await act("qt_click", { locator: { role: "tab", text: "Two" } });
  await act("qt_wait_for", { locator: { text: "second page" } });
});

test("a dock widget behind another's tab is hidden", async () => {
  expect(await hub().fail("qt_click", { widget_id: "behind", timeout_ms: 0 })).toMatchObject({
    reason: "hidden",
    message: expect.stringContaining('as group "Back"'),
  });
  await act("qt_click", { locator: { role: "tab", text: "Back" } });
  await act("qt_wait_for", { widget_id: "behind" });
});

test("a status bar's message is its text", async () => {
  const bar = { locator: { role: "statusbar" } };
  await act("qt_wait_for", { ...bar, text: "" });
  await act("qt_trigger_action", { text: "Tell" });
  await act("qt_wait_for", { ...bar, text: "All saved" });
});

test("the items of a QQuickWidget are part of its window", async () => {
  expect((await hub().call("qt_list_windows")).data.windows).toMatchObject([{ title: "Awkward" }]);
  await act("qt_set_text", { widget_id: "inner", text: "typed" });
  await act("qt_click", { locator: { window: "Awkward", text: "Inner" } });
  await act("qt_wait_for", { widget_id: "echo", text: "inner typed" });
});
