import { expect, test } from "vitest";
import { onHosts } from "./hosts.ts";

onHosts(["C++", "PyQt6"], "qt6.qml", ({ act, read, status }) => {
  test("the button of a dialog that has its own window is clicked", async () => {
    await act("qt_click", { widget_id: "ask" });
    await act("qt_click", { locator: { role: "button", text: "OK" } });
    await status("accepted");
  });

  test("a menu and a popup that have their own windows take the mouse and keys", async () => {
    await act("qt_click", { widget_id: "more" });
    await act("qt_click", { locator: { text: "Rename" } });
    await status("rename");
    await act("qt_click", { widget_id: "tune" });
    await act("qt_set_text", { widget_id: "note", text: "low" });
    await act("qt_click", { widget_id: "pad" });
    await status("pad low");
  });

  test("a list model that ignores parents is not taken for a tree without end", async () => {
    await act("qt_wait_for", { widget_id: "files", name: "count", value: 1 });
    expect((await read("qt_query_model", { widget_id: "files", text: "qt6" })).rows).toHaveLength(1);
  });
});
