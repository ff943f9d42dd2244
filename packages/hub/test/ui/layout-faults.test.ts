// Each test is a request that a person might make of an agent, answered on the example with planted faults.
import { decodePng } from "@qt-mcp-hub/protocol";
import { beforeAll, describe, expect, test } from "vitest";
import { inProject, sharedHub } from "../../../../tests/support/hub.ts";

function example(file: string) {
  const hub = sharedHub();
  beforeAll(() => hub().call("hub_launch", { command: inProject("examples/pyqt-faults", file) }));
  return (tool: string, args = {}) => hub().call(tool, args);
}

const SMALL = { window: "MainWindow", width: 1024, height: 600 };

describe("the faulty console", () => {
  const call = example("faulty.py");
  const problems = async (args = {}) => (await call("qt_analyze_layout", args)).data.problems;

  test("give me the widget hierarchy", async () => {
    const { outline } = await call("qt_get_widget_tree");
    expect(outline).toMatch(/^FaultyConsole "Rover console" #MainWindow.*\n {2}QWidget #central/);
    expect(outline).toMatch(/\n {6}QWidget #drivePage.*\n {8}QFrame #telemetryPanel/);
  });

  test("take a screenshot of MainWindow", async () => {
    const { images } = await call("qt_capture_window", { window: "MainWindow" });
    expect(await decodePng(images[0])).toMatchObject({ width: 1100, height: 760 });
  });

  test("find telemetryPanel and inspect its geometry", async () => {
    const [{ id }] = (await call("qt_find_widgets", { object_name: "telemetryPanel" })).data.widgets;
    expect((await call("qt_get_geometry", { widget_id: id })).data).toMatchObject({
      in_parent: { x: 0, y: 0, width: 260 },
      minimum_size: { width: 260 },
      maximum_size: { width: 260 },
      in_layout: true,
    });
  });

  test("find all labels whose contents are clipped", async () => {
    expect(await problems({ kind: "clipped_text" })).toMatchObject([
      {
        class_name: "QLabel",
        element: expect.stringContaining("#batteryCaption"),
        cause: "It has a fixed width of 70.",
      },
      { class_name: "QLabel", element: expect.stringContaining("#advice"), cause: "It has a maximum height of 16." },
    ]);
    expect(await problems({ widget_id: "emergencyRail" })).toEqual([]);
  });

  test("capture labelled sections", async () => {
    const sections = ["statusBar", "emergencyRail", "mapArea"].map((name) => ({ label: name, widget_id: name }));
    const { data, images } = await call("qt_capture_sections", { sections });
    expect(data.sections.map(({ label }) => label)).toEqual(["statusBar", "emergencyRail", "mapArea"]);
    expect((await decodePng(images[2])).data.toString("hex", 0, 3)).toBe("1d3b3a");
  });

  test("resize to 1024x600 and identify the layout problems", async () => {
    expect(await problems({ kind: "outside_visible_area" })).toEqual([]);
    expect((await call("qt_resize_window", SMALL)).data).toMatchObject({ matched: true });
    const found = await problems();
    expect(found.map(({ kind }) => kind)).toEqual([
      "outside_visible_area",
      "outside_visible_area",
      "overlap",
      "clipped_text",
      "clipped_text",
    ]);
    expect(found[2]).toMatchObject({
      element: 'label "2 alerts" #badge',
      overlaps: expect.stringContaining('button "Settings"'),
      cause: expect.stringContaining("It is in no layout"),
    });
  });

  test("why are the bottom controls outside the visible area?", async () => {
    await call("qt_resize_window", SMALL);
    const cause = expect.stringMatching(
      /#mapArea \S+ has a minimum height of 580\..*#MainWindow.*minimum height of 400/,
    );
    expect(await problems({ widget_id: "bottomControls" })).toMatchObject([
      { element: 'button "Pause"', detail: expect.stringContaining("past the bottom edge"), cause },
      { element: 'button "Return home"', cause },
    ]);
  });

  test("open page 3 of the main QStackedWidget", async () => {
    const { data } = await call("qt_set_current_page", { locator: { class_name: "QStackedWidget" }, index: 2 });
    expect(data).toMatchObject({ ok: true, page: "logPage" });
  });
});

describe("the clean console", () => {
  const call = example("clean.py");

  test("click the Settings button, and capture the Settings page", async () => {
    await call("qt_click", { locator: { role: "button", text: "Settings" } });
    const { rect } = (await call("qt_get_geometry", { widget_id: "settingsPage" })).data;
    const { images } = await call("qt_capture_widget", { widget_id: "settingsPage" });
    expect(await decodePng(images[0])).toMatchObject({ width: rect.width, height: rect.height });
  });

  test.for([
    [1100, 760],
    [1024, 600],
    [1, 1],
  ])("has no problem on any page at %ix%i", async ([width, height]) => {
    await call("qt_resize_window", { width, height });
    for (const index of [0, 1, 2]) {
      await call("qt_set_current_page", { widget_id: "pages", index });
      const { data } = await call("qt_analyze_layout");
      expect(data.checked).toBeGreaterThan(10);
      expect(data.problems).toEqual([]);
    }
  });
});
