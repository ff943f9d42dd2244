import { expect, test } from "vitest";
import type { Session } from "../session.ts";

export function inspection(ui: Session) {
  test("tells what the application is", async () => {
    const info = await ui.data("qt_get_application_info");
    expect(info).toMatchObject({ name: "conformance", organization: "qt-mcp-hub", version: "1.0" });
    expect(info.binding).toBe(ui.binding);
    expect(info.qt_version).toMatch(ui.build.endsWith("5") ? /^5\.15/ : /^6\./);
  });

  test("lists the window", async () => {
    expect((await ui.data("qt_list_windows")).windows).toMatchObject([
      { title: "Conformance", object_name: "MainWindow", kind: "main", width: 720, height: 520 },
    ]);
  });

  test.for([
    [{ object_name: "submitButton" }],
    [{ text: "Submit" }],
    [{ text: "&submit" }],
    [{ role: "button", text_contains: "ubm" }],
    [{ tooltip: "Send the form" }],
    [{ path: "MainWindow/formPage/submitButton" }],
    [{ root: "formPage", role: "button" }],
    [{ window: "Conformance", text: "Submit", visible: true, enabled: true }],
    [{ locator: { window: { title: "Conformance" }, text: "Submit" } }],
  ])("finds one button, and not its inner text, by %j", async ([locator]) => {
    expect(await ui.find(locator)).toMatchObject([{ role: "button", text: "Submit", object_name: "submitButton" }]);
  });

  test("finds by a class that is inherited", async () => {
    const class_name = ui.qml ? "QQuickAbstractButton" : "QAbstractButton";
    expect(await ui.find({ class_name, text: "Submit" })).toMatchObject([{ object_name: "submitButton" }]);
    expect(await ui.find({ class_name, object_name: "status" })).toEqual([]);
  });

  test("finds fields by label, placeholder and accessible name", async () => {
    expect(await ui.find({ label: "Email" })).toMatchObject([{ role: "textbox", placeholder: "you@example.org" }]);
    expect(await ui.find({ placeholder: "you@example.org" })).toMatchObject([{ label: "Email:" }]);
    await ui.tab("Controls");
    expect(await ui.find({ label: "Volume" })).toMatchObject([{ object_name: "volumeSlider" }]);
    expect(await ui.find({ accessible_name: "Counter" })).toMatchObject([{ object_name: "countButton" }]);
    await ui.tab("Form");
  });

  test("lists in reading order, visible ones first, and nth follows it", async () => {
    const fields = await ui.find({ role: "textbox" });
    expect(fields.slice(0, 3).map((field) => field.label)).toEqual(["Name:", "Email:", "Password:"]);
    expect(fields.slice(3).map((field) => field.visible)).not.toContain(true);
    expect(await ui.data("qt_locate", { locator: { role: "textbox", nth: 1 } })).toMatchObject({ id: fields[1].id });
    expect((await ui.find({ role: "tab" })).map((tab) => tab.text)).toEqual(["Form", "Controls", "Data", "More"]);
  });

  test("pages through matches", async () => {
    const first = await ui.data("qt_find_widgets", { role: "tab", limit: 3 });
    expect(first).toMatchObject({ count: 4, next_offset: 3, truncated: expect.stringContaining("offset=3") });
    expect(await ui.find({ role: "tab", offset: 3 })).toMatchObject([{ text: "More" }]);
  });

  test("a miss suggests the nearest, and several matches are listed", async () => {
    const miss = await ui.fail("qt_locate", { locator: { text: "Sumbit" } });
    expect(miss.code).toBe("WIDGET_NOT_FOUND");
    expect(miss.nearest[0]).toMatch(/^button "Submit" #submitButton.* qt:\/\/widget\/\d+$/);
    expect((await ui.data("qt_find_widgets", { object_name: "submitBtn" })).nearest[0]).toContain("#submitButton");
    const several = await ui.fail("qt_locate", { locator: { role: "textbox" } });
    expect(several).toMatchObject({ code: "AMBIGUOUS", candidates: { length: 3 } });
    expect(several.candidates[0].element).toContain('label="Name:"');
  });

  test("describes an element briefly, or in full", async () => {
    const brief = await ui.data("qt_get_widget", { widget_id: "submitButton" });
    expect(brief).toMatchObject({ id: expect.stringMatching(/^qt:\/\/widget\/\d+$/), visible: true, enabled: true });
    expect(brief.rect).toBeUndefined();
    const full = await ui.data("qt_get_widget", { widget_id: brief.id, compact: false });
    expect(full).toMatchObject({ ...brief, tooltip: "Send the form", rect: { width: expect.any(Number) } });
    expect(await ui.data("qt_locate", { locator: { path: full.path } })).toMatchObject({ id: brief.id });
  });

  test("gives the hierarchy, cut to a root, a depth or a size", async () => {
    const whole = await ui.call("qt_get_widget_tree");
    expect(whole.outline).toMatch(/^\w+ "Conformance" #MainWindow/);
    expect(whole.outline).toMatch(/^ {4,}\w+ "Secret" #secretButton hidden qt:/m);
    expect((await ui.call("qt_get_widget_tree", { visible_only: true })).outline).not.toContain("secretButton");
    expect((await ui.call("qt_get_widget_tree", { root: "central", max_depth: 0 })).outline).toMatch(
      /^\w+ #central \+children qt:\S+$/,
    );
    const start = await ui.call("qt_get_widget_tree", { max_tokens: 200 });
    const rest = await ui.call("qt_get_widget_tree", { offset: start.data.next_offset });
    expect(`${start.outline}\n${rest.outline}`).toBe(whole.outline);
  });

  test("the snapshot shows what a person sees, and the changes only the difference", async () => {
    const { outline } = await ui.call("qt_get_ui_snapshot");
    const lines = outline.split("\n").map((line) => line.trim().replace(/( focused)? qt:\S+$/, ""));
    expect(lines).toEqual(
      expect.arrayContaining([
        'menuitem "File"',
        'textbox label="Name:"',
        'combobox "Norway" label="Country:"',
        'button "Submit" #submitButton',
        'label "ready" #status',
      ]),
    );
    expect(outline).not.toMatch(/countButton|label "Name:"|central/);
    expect(await ui.data("qt_get_ui_changes")).toMatchObject({ added: 0, removed: 0, changed: 0 });

    await ui.tab("Controls");
    const turned = await ui.call("qt_get_ui_changes");
    expect(turned.outline).toMatch(/^\+ button "Count" #countButton/m);
    expect(turned.outline).toMatch(/^- button "Submit" #submitButton/m);
    expect(turned.outline).not.toContain("#status");
    await ui.call("qt_set_value", { widget_id: "volumeSlider", value: 7 });
    expect((await ui.call("qt_get_ui_changes")).outline).toMatch(/^~ label "volume 7" #status qt:\S+ \(was .*"ready"/m);
    await ui.tab("Form");
  });

  test("gives geometry in the window, the parent and the screen", async () => {
    await ui.tab("Controls");
    const { rect, in_parent, on_screen } = await ui.data("qt_get_geometry", { widget_id: "coveredButton" });
    const [window] = (await ui.data("qt_list_windows")).windows;
    expect(in_parent).toEqual({ x: 0, y: 0, width: 120, height: 40 });
    expect(on_screen).toEqual({ ...rect, x: rect.x + window.x, y: rect.y + window.y });
    await ui.tab("Form");
  });

  test("gives a layout with its items", async () => {
    const { data, outline } = await ui.call("qt_get_layout", { widget_id: "central" });
    expect(data.layout).toMatch(ui.qml ? /ColumnLayout$/ : /^QVBoxLayout$/);
    expect(outline).toMatch(/#tabs.*#status/s);
    expect(await ui.data("qt_get_layout", { widget_id: "status" })).toMatchObject({ layout: null });
  });
}
