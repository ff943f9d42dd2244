import { decodePng } from "@qt-mcp-hub/protocol";
import { expect, test } from "vitest";
import { fixture, onHosts } from "./hosts.ts";

onHosts(["C++", "PyQt6", "PySide6"], "qt6.qml", ({ act, hub, read, refusal, status }) => {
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
    await read("qt_close_window", { window: "panel", confirm: true });
  });

  test("the window in a WindowContainer takes input, covers items, and shows in pictures", async () => {
    const at = (x: number) => ({ widget_id: "container", x, y: 40 });
    await act("qt_click", at(30));
    await status("press 30,40");
    await act("qt_perform", { action: "tap", ...at(50) });
    await status("press 50,40");
    await act("qt_perform", { action: "wheel", ...at(50) });
    await status("wheel");
    await act("qt_perform", { action: "drop_files", ...at(60), files: [fixture("qt6.qml")] });
    await status("drop 60,40");
    expect(await act("qt_set_text", { widget_id: "embeddedField", text: "in" })).toMatchObject({ text: "in" });
    expect(await refusal("qt_click", { widget_id: "beneath" })).toMatchObject({
      reason: "covered",
      message: expect.stringContaining("#container"),
    });
    const { data } = await decodePng((await hub().call("qt_capture_widget", { widget_id: "container" })).images[0]);
    expect(data.toString("hex", 0, 3)).toBe("10a050");
  });

  test("the window in a WindowContainer is listed with its place on the screen", async () => {
    await act("qt_move_window", { window: "main", x: 30, y: 20 });
    expect((await read("qt_list_windows")).windows).toEqual(
      expect.arrayContaining([expect.objectContaining({ x: 280, y: 170, width: 140, height: 110 })]),
    );
  });

  test("a list model that ignores parents is not taken for a tree without end", async () => {
    await act("qt_wait_for", { widget_id: "files", name: "count", value: 1 });
    expect((await read("qt_query_model", { widget_id: "files", text: "qt6" })).rows).toHaveLength(1);
  });
});
