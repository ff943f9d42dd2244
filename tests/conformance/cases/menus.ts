import { expect, test } from "vitest";
import type { Session } from "../session.ts";

const entry = (text: string) => ({ locator: { role: "menuitem", text } });

export function menus(ui: Session) {
  const closed = () => ui.call("qt_wait_for", { locator: { role: "menu" }, state: "hidden" });

  test("actions are listed with their menus and shortcuts", async () => {
    const { actions } = await ui.data("qt_list_actions");
    expect(actions).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ text: "New", object_name: "newAction", menu: "File", shortcut: "Ctrl+N" }),
        expect.objectContaining({ text: "Second", menu: "File > Recent" }),
        expect.objectContaining({ text: "Export", enabled: false }),
      ]),
    );
  });

  test("an action is triggered by path, name or id, unless it is disabled", async () => {
    await ui.call("qt_trigger_action", { text: "File > Recent > First" });
    await ui.status("recent first");
    const { id, checked } = await ui.data("qt_trigger_action", { widget_id: "wrapAction" });
    expect(checked).toBe(true);
    await ui.status("wrap on");
    expect(await ui.data("qt_trigger_action", { widget_id: id })).toMatchObject({ checked: false });
    expect(await ui.fail("qt_trigger_action", { text: "Export", timeout_ms: 0 })).toMatchObject({ reason: "disabled" });
    expect((await ui.fail("qt_trigger_action", { text: "File > Now", timeout_ms: 0 })).message).toContain("File > New");
  });

  test("an action that opens a modal dialog returns, and the dialog blocks the next", async () => {
    await ui.call("qt_trigger_action", { text: "Ask" });
    await ui.call("qt_wait_for", { widget_id: "cancelButton" });
    expect(await ui.fail("qt_trigger_action", { text: "New", timeout_ms: 0 })).toMatchObject({ reason: "modal" });
    await ui.click("cancelButton");
    await ui.status("rejected");
  });

  test("a menu is opened, listed and clicked", async () => {
    const { outline } = await ui.call("qt_open_menu", { text: "File" });
    expect(outline).toMatch(/^menuitem "New".*\nmenuitem "Recent".* submenu .*\nmenuitem "Export".* disabled/);
    await ui.call("qt_click", entry("New"));
    await ui.status("new");
    await closed();
  });

  test("a submenu is opened while another menu is open", async () => {
    await ui.call("qt_open_menu", { widget_id: "viewMenu" });
    expect((await ui.call("qt_open_menu", { text: "File > Recent" })).outline).toMatch(/"First".*\n.*"Second"/);
    await ui.call("qt_click", entry("Second"));
    await ui.status("recent second");
    await closed();
  });

  test("an entry without a menu is not run by mistake", async () => {
    expect(await ui.fail("qt_open_menu", { text: "File > New" })).toMatchObject({ code: "INVALID_ARGUMENT" });
    await ui.call("qt_key_press", { key: "Escape" });
    await closed();
    await ui.status("recent second");
  });

  test("a context menu hands its choice to the code that waits for it", async () => {
    await ui.tab("More");
    await ui.call("qt_click", { widget_id: "contextLabel", button: "right" });
    await ui.call("qt_click", entry("Paste"));
    await ui.status("context Paste");
    await closed();
    const before = await ui.picture("qt_capture_widget", { widget_id: "morePage" });
    expect((await ui.call("qt_open_menu", { widget_id: "contextLabel" })).outline).toContain('"Copy"');
    const open = await ui.picture("qt_capture_widget", { widget_id: "morePage" });
    expect(open.image.data.equals(before.image.data), "the picture shows the menu").toBe(false);
    await ui.call("qt_key_press", { key: "Escape" });
    await ui.status("context dismissed");
    await closed();
  });
}
