import { expect, test } from "vitest";
import type { Session } from "../session.ts";

const pad = { widget_id: "pad" };

export function input(ui: Session) {
  test("a click is one click", async () => {
    await ui.tab("Controls");
    expect(await ui.click("countButton")).toMatchObject({ element: 'button "Count" #countButton' });
    await ui.status("count 1");
    await Promise.all([ui.click("countButton"), ui.click("countButton")]);
    await ui.status("count 3");
  });

  test("the pointer has a position, buttons and modifiers", async () => {
    await ui.tab("Controls");
    await ui.call("qt_click", { ...pad, x: 10, y: 20, modifiers: "Ctrl" });
    await ui.status("pad ctrl+left 10,20");
    await ui.call("qt_click", { ...pad, x: 150, y: 5, button: "right" });
    await ui.status("pad right 150,5");
    await ui.call("qt_double_click", pad);
    await ui.status("pad double");
    expect((await ui.fail("qt_click", { ...pad, x: 200, y: 0 })).message).toContain("200x60");
  });

  test("hover, wheel and drag", async () => {
    await ui.tab("Controls");
    await ui.call("qt_move_mouse", { widget_id: "countButton" });
    await ui.perform("hover", pad);
    await ui.status("pad hovered");
    await ui.perform("wheel", { ...pad, direction: "down" });
    await ui.status("pad wheel -120");
    await ui.perform("drag", { ...pad, x: 20, y: 30, to_x: 170, to_y: 30 });
    await ui.status("pad dragged 150");
  });

  test.for([
    ["lockedButton", "disabled", "is disabled"],
    ["secretButton", "hidden", "is hidden"],
    ["coveredButton", "covered", "#cover"],
    ["farButton", "hidden", "is hidden"],
  ])("%s is refused as %s", async ([widget_id, reason, words]) => {
    await ui.tab("Controls");
    const before = await ui.data("qt_get_widget", { widget_id: "status" });
    expect(await ui.fail("qt_click", { widget_id, timeout_ms: 0 })).toMatchObject({
      code: "NOT_ACTIONABLE",
      reason,
      message: expect.stringContaining(words),
    });
    await ui.status(before.text);
  });

  test("an action waits for its element, and holds up no other input meanwhile", async () => {
    await ui.tab("Controls");
    await Promise.all([ui.click("secretButton"), ui.click("revealButton")]);
    await ui.status("secret clicked");
  });

  test("an action scrolls to its element", async () => {
    await ui.tab("More");
    expect(await ui.data("qt_get_widget", { widget_id: "farButton" })).toMatchObject({ offscreen: true });
    await ui.click("farButton");
    await ui.status("far clicked");
    await ui.perform("scroll_into_view", { locator: { text: "Scroll down" } });
  });

  test("the id of a destroyed element never resolves again", async () => {
    await ui.tab("Controls");
    const { id } = await ui.click("doomedButton");
    await ui.call("qt_wait_for", { widget_id: id, state: "destroyed" });
    expect(await ui.fail("qt_click", { widget_id: id })).toMatchObject({ code: "WIDGET_NOT_FOUND" });
    expect(await ui.fail("qt_get_widget", { widget_id: "qt://widget/0" })).toMatchObject({ code: "WIDGET_NOT_FOUND" });
  });

  test("keys go to the focus, which Tab moves", async () => {
    await ui.tab("Form");
    await ui.call("qt_set_text", { locator: { label: "Name" }, text: "ab" });
    expect(await ui.data("qt_set_focus", { locator: { label: "Name" } })).toMatchObject({ focused: true });
    await ui.call("qt_key_press", { key: "End" });
    await ui.call("qt_key_press", { key: "Backspace" });
    await ui.call("qt_key_press", { key: "Shift+x" });
    await ui.status("name edited aX");
    await ui.call("qt_key_press", { key: "Tab" });
    await ui.call("qt_wait_for", { locator: { label: "Email" }, state: "focused" });
    await ui.call("qt_key_press", { locator: { label: "Name" }, key: "Enter" });
    await ui.call("qt_wait_for", { widget_id: "status", text_contains: "submitted aX|" });
  });

  test("a shortcut works with no window manager", async () => {
    await ui.call("qt_key_press", { key: "Ctrl+N" });
    await ui.status("new");
  });
}
