import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { Session } from "../session.ts";

const BLUE = "#2060c0";

export function captures(ui: Session) {
  const padRect = async () => {
    await ui.tab("Controls");
    return (await ui.data("qt_get_geometry", { widget_id: "pad" })).rect;
  };

  test("a window's picture shows the window, with no mark of the inspection", async () => {
    const { x, y, width, height } = await padRect();
    const { data, images, colorAt } = await ui.picture("qt_capture_window");
    expect(data).toMatchObject({ width: 720, height: 520, scale: 1 });
    expect(readFileSync(data.path).equals(images[0])).toBe(true);
    expect([colorAt(x, y), colorAt(x + width - 1, y + height - 1)]).toEqual([BLUE, BLUE]);
    expect([colorAt(x - 1, y), colorAt(x + width, y + height)]).not.toContain(BLUE);
  });

  test("an element's picture is that element alone", async () => {
    await padRect();
    const { image } = await ui.picture("qt_capture_widget", { widget_id: "pad" });
    expect(image).toMatchObject({ width: 200, height: 60 });
    expect(image.data.equals(Buffer.alloc(200 * 60 * 4, "2060c0ff", "hex"))).toBe(true);
    expect(await ui.perform("capture", { widget_id: "pad", width: 20, height: 10 })).toMatchObject({ width: 20 });
    expect(await ui.fail("qt_capture_widget", { widget_id: "farButton" })).toMatchObject({ reason: "hidden" });
  });

  test("a region counts from the window, an element or the screen", async () => {
    const { x, y } = await padRect();
    const size = { width: 20, height: 20 };
    const [window] = (await ui.data("qt_list_windows")).windows;
    const pictures = [
      await ui.picture("qt_capture_region", { x: x - 5, y, ...size }),
      await ui.picture("qt_capture_screen_region", { x: window.x + x - 5, y: window.y + y, ...size }),
    ];
    for (const { colorAt } of pictures) expect([colorAt(4, 0) === BLUE, colorAt(5, 0)]).toEqual([false, BLUE]);
    const corner = await ui.picture("qt_capture_region", { widget_id: "pad", x: 190, y: 50, ...size });
    expect(corner.data).toMatchObject({ width: 10, height: 10, clipped: true });
  });

  test("sections are labelled", async () => {
    await padRect();
    const { data, images } = await ui.call("qt_capture_sections", {
      sections: [
        { label: "pad", widget_id: "pad" },
        { label: "corner", widget_id: "pad", x: 0, y: 0, width: 8, height: 6 },
        { label: "menu bar", x: 0, y: 0, width: 720, height: 20 },
      ],
    });
    expect(images).toHaveLength(3);
    expect(data.sections).toMatchObject([
      { label: "pad", source: "widget", width: 200, path: expect.stringMatching(/sections\/pad\.png$/) },
      { label: "corner", source: "widget_region", width: 8 },
      { label: "menu bar", source: "region", width: 720, path: expect.stringMatching(/sections\/menu_bar\.png$/) },
    ]);
  });

  test("a visual snapshot ties the picture to the elements", async () => {
    const { x, y } = await padRect();
    const { outline, colorAt } = await ui.picture("qt_visual_snapshot");
    expect(outline).toContain(`#pad @${x},${y} 200x60 qt://widget/`);
    expect(colorAt(x, y)).toBe(BLUE);
  });
}
