import { expect, test } from "vitest";
import type { Session } from "../session.ts";

const count = { widget_id: "countButton" };

export function diagnostics(ui: Session) {
  test("properties are listed, read and written", async () => {
    const { properties } = await ui.data("qt_list_properties", { ...count, contains: "enabled" });
    expect(properties).toContainEqual({ name: "enabled", type: "bool", value: true, writable: true });
    expect(await ui.data("qt_set_property", { ...count, name: "text", value: "Tally" })).toMatchObject({
      was: "Count",
    });
    expect(await ui.data("qt_get_property", { ...count, name: "text" })).toMatchObject({ value: "Tally" });
    await ui.call("qt_set_property", { ...count, name: "text", value: "Count" });
    expect(await ui.data("qt_set_property", { ...count, name: "autoRepeatDelay", value: "450" })).toMatchObject({
      value: 450,
    });
  });

  test("a misspelt or read-only property is refused, and none is created", async () => {
    expect(await ui.fail("qt_set_property", { ...count, name: "txet", value: "x" })).toMatchObject({
      code: "NOT_FOUND",
      message: expect.stringContaining('"text"'),
    });
    expect((await ui.data("qt_list_properties", { ...count, contains: "txet" })).count).toBe(0);
    expect((await ui.fail("qt_set_property", { ...count, name: "childrenRect", value: "1" })).message).toContain(
      "read-only",
    );
  });

  test("a style sheet changes the look, and is inherited", async () => {
    await ui.tab("Controls");
    const stylesheet = "QLabel { background: #ff8800; }";
    if (ui.qml) {
      await ui.cannot("qt_get_stylesheet", { widget_id: "status" });
      return ui.cannot("qt_set_stylesheet", { widget_id: "central", stylesheet });
    }
    await ui.call("qt_set_stylesheet", { widget_id: "central", stylesheet });
    const { image, colorAt } = await ui.picture("qt_capture_widget", { widget_id: "status" });
    expect(colorAt(image.width - 5, 5)).toBe("#ff8800");
    expect(await ui.data("qt_get_stylesheet", { widget_id: "status" })).toMatchObject({
      stylesheet: "",
      inherited: [{ stylesheet }],
    });
    await ui.call("qt_set_stylesheet", { widget_id: "central", stylesheet: "" });
    await ui.call("qt_set_stylesheet", { stylesheet });
    expect(await ui.data("qt_get_stylesheet")).toMatchObject({ stylesheet });
    await ui.call("qt_set_stylesheet", { stylesheet: "" });
  });

  test("a signal is recorded while it is watched", async () => {
    await ui.tab("Controls");
    expect((await ui.data("qt_list_signals", count)).signals).toContain("pressed()");
    const { next_since: since } = await ui.data("qt_get_event_log");
    const { id } = await ui.data("qt_watch_signal", { ...count, signal: "pressed" });
    await ui.click("countButton");
    await ui.call("qt_watch_signal", { ...count, signal: "pressed", enabled: false });
    await ui.click("countButton");
    expect((await ui.data("qt_get_event_log", { since })).entries).toMatchObject([{ id, signal: "pressed()" }]);
    expect((await ui.fail("qt_watch_signal", { ...count, signal: "presed" })).message).toContain('"pressed"');
  });

  test("a warning comes with the click that caused it, and stays in the log", async () => {
    await ui.tab("More");
    const message = expect.stringContaining("conformance warning");
    expect((await ui.click("warnButton")).events).toContainEqual({ type: "warning", message });
    const { entries, next_since } = await ui.data("qt_get_logs", { level: "warning", contains: "CONFORMANCE W" });
    expect(entries).toMatchObject([{ source: "qt", level: "warning", message }]);
    expect((await ui.data("qt_get_logs", { since: next_since })).entries).toEqual([]);
    expect((await ui.data("qt_get_logs", { level: "error", contains: "conformance w" })).entries).toEqual([]);
  });

  test("layout analysis finds nothing wrong, until a label is squeezed", async () => {
    for (const title of ["Form", "Controls", "Data", "More"]) {
      await ui.tab(title);
      expect((await ui.data("qt_analyze_layout")).problems, title).toEqual([]);
    }
    const label = { locator: { text: "Page one" } };
    await ui.call("qt_set_current_page", { widget_id: "stack", index: 0 });
    await ui.call("qt_set_property", { ...label, name: ui.qml ? "width" : "maximumWidth", value: 20 });
    expect((await ui.data("qt_analyze_layout")).problems).toMatchObject([
      { kind: "clipped_text", element: 'label "Page one"', cause: expect.stringContaining("width of 20") },
    ]);
  });
}
