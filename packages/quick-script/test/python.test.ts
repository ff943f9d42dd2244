import { describe, expect, test } from "vitest";
import { available, driving, fixture } from "./hosts.ts";

describe.each(available("PySide6", "PyQt6", "PyQt5"))("%s", (binding) => {
  const { hub, act, read, status } = driving(() => ({
    command: fixture("engines.py"),
    args: [binding],
    inspect: "pyqt",
  }));

  test("looking calls no getter of the application, loads no widgets, and spares its wrappers", async () => {
    expect((await hub().call("qt_get_ui_snapshot")).outline).toContain("Guest");
    await read("qt_list_properties", { widget_id: "main" });
    await read("qt_list_actions");
    expect(await read("qt_capture_window", { window: "First" })).toMatchObject({ width: 300 });
    await act("qt_click", { widget_id: "report" });
    await status("asked 0, First, widgets False");
  });

  test("a second engine is driven, and ends when the application drops it", async () => {
    const { id } = await act("qt_click", { locator: { text: "Go" } });
    await act("qt_wait_for", { widget_id: id, text: "Gone" });
    await act("qt_click", { widget_id: "reload" });
    await act("qt_wait_for", { widget_id: id, state: "destroyed" });
    await act("qt_click", { locator: { text: "Go" } });
    expect((await read("qt_list_windows")).windows.map(({ title }) => title).sort()).toEqual(["First", "Second"]);
  });

  test("a QQuickView that comes later is driven", async () => {
    await act("qt_click", { widget_id: "view" });
    await act("qt_click", { locator: { text: "In view" } });
    await act("qt_wait_for", { locator: { text: "Viewed" } });
  });
});
