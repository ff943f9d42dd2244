import { expect, test } from "vitest";
import { onHosts } from "./hosts.ts";

onHosts(["C++", "PyQt5"], "pointing.qml", ({ hub, act, read, refusal, status, property }) => {
  test.for(["backLeft", "backRight", "mirroredLeft", "mirroredRight", "turned", "upper", "peeping"])(
    "%s is clicked where it is drawn",
    async (widget_id) => {
      await act("qt_click", { widget_id });
      await status(widget_id);
    },
  );

  test.for([
    ["lower", "upper"],
    ["underTap", "tapCover"],
  ])("%s is covered by %s", async ([widget_id, cover]) => {
    const { reason, message } = await refusal("qt_click", { widget_id });
    expect(reason).toBe("covered");
    expect(message).toMatch(cover === "upper" ? /MouseArea/ : /#tapCover/);
  });

  test("in a list that reorders all the time, a click hits the named row", async () => {
    await act("qt_set_property", { widget_id: "inbox", name: "shuffles", value: true });
    for (let round = 0; round < 9; round++) {
      const text = `mail ${round % 3}`;
      await act("qt_click", { locator: { role: "row", text } });
      expect(await property("status", "text")).toBe(text);
    }
    await act("qt_set_property", { widget_id: "inbox", name: "shuffles", value: false });
  });

  test("a row is clicked beside the button in its middle", async () => {
    await act("qt_click", { locator: { text: "Invoice" } });
    await status("invoice opened");
  });

  test("a button that the press moves is not clicked, nor said to be", async () => {
    const before = await property("status", "text");
    expect((await hub().attempt("qt_click", { widget_id: "shy" })).data.ok).not.toBe(true);
    expect([await property("status", "text"), await property("shy", "down")]).toEqual([before, false]);
  });

  test("an item is dragged and dropped, also through the system's drag and drop", async () => {
    await act("qt_perform", { action: "drag", widget_id: "card", to: "tray" });
    await status("card dropped");
    await act("qt_perform", { action: "drag", widget_id: "note", to: "board" });
    await status("dropped milk");
  });

  test("each handle of a range slider takes a value", async () => {
    expect(await act("qt_set_value", { locator: { root: "span", object_name: "second" }, value: 60 })).toMatchObject({
      value: 60,
    });
    await status("up to 60");
  });

  test("an item is found by the name that it was given since the last search", async () => {
    await act("qt_set_property", { widget_id: "turned", name: "objectName", value: "renamed" });
    await act("qt_click", { widget_id: "renamed" });
    await status("renamed");
  });

  test("the wheel scrolls a list", async () => {
    await act("qt_perform", { action: "wheel", widget_id: "lines", direction: "down" });
    await act("qt_wait_for", { widget_id: "lines", name: "atYBeginning", value: false });
  });

  test("in a mirrored row, a label names the field on its left", async () => {
    for (const label of ["First", "Last"]) {
      expect((await read("qt_find_widgets", { label })).widgets).toMatchObject([{ object_name: label.toLowerCase() }]);
    }
  });

  test.for(["folded", "shrunk"])("%s, of which nothing shows, is not visible", async (widget_id) => {
    expect(await refusal("qt_wait_for", { widget_id, state: "visible" })).toMatchObject({ code: "TIMEOUT" });
  });
});
