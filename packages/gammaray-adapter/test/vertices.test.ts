// A quiet scene is read in fewer steps, which must find the same.
import { describe, expect, test } from "vitest";
import { sharedHub } from "../../../tests/support/hub.ts";
import { fixture, idIn, sharedScene } from "./support/scenes.ts";

const hub = sharedHub();
const WIDTHS = { plain: 11, other: 12, faint: 13, clipped: 14, framed: 15 };

describe("rectangles that are read one after another", () => {
  const scene = sharedScene(hub, fixture("boxes.qml"));
  const named = async () => {
    const { outline } = await scene.call("list_quick_items");
    return (name) => ({ widget_id: idIn(outline, `#${name}`) });
  };

  test("each has its own vertices, by its element as by its node", async () => {
    const item = await named();
    for (const [name, width] of [...Object.entries(WIDTHS), ...Object.entries(WIDTHS).reverse()]) {
      const { data } = await scene.call("get_node_vertices", item(name));
      expect(data).toMatchObject({ kind: "Geometry", item: { name }, vertex_count: data.vertices.length });
      expect(Math.max(...data.vertices.map(([[x]]) => x)), name).toBe(width);
      expect((await scene.call("get_node_vertices", { node_id: data.node_id })).data).toEqual(data);
    }
  });

  test.each(["clear", "hidden"])("a %s one does not get those of the one before", async (name) => {
    const item = await named();
    await scene.call("get_node_vertices", item("plain"));
    expect(await scene.fail("get_node_vertices", item(name))).toMatchObject({ code: "NOT_FOUND" });
  });

  test("none is read once their window is hidden", async () => {
    const item = await named();
    await scene.call("get_node_vertices", item("plain"));
    const [{ id }] = (await scene.call("list_quick_windows")).data.windows;
    await scene.call("qt_set_property", { widget_id: id, name: "visible", value: false });
    expect(await scene.fail("get_node_vertices", item("plain"))).toMatchObject({ code: "INVALID_STATE" });
  });
});
