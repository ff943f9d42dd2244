import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { BUILDS } from "../../../../scripts/lib/builds.ts";
import { sharedHub, startHub } from "../../../../tests/support/hub.ts";

describe("wrong arguments", () => {
  const hub = sharedHub();
  beforeAll(async () => hub().call("hub_launch", await BUILDS.PyQt6()));
  const submit = { widget_id: "submitButton" };
  const click = { action: "click", ...submit };

  test.for([
    ["qt_click", {}, "widget_id"],
    ["qt_click", { locator: {} }, "widget_id"],
    ["qt_click", { ...submit, locator: { text: "Submit" } }, "not both"],
    ["qt_click", { locator: { txt: "Submit" } }, '"txt"'],
    ["qt_click", { ...submit, x: 1 }, "both x and y"],
    ["qt_click", { ...submit, modifiers: "Hyper" }, "Ctrl, Shift"],
    ["qt_find_widgets", { role: "pushbutton" }, "button"],
    ["qt_key_press", { key: "Retrun" }, '"Return"'],
    ["qt_select_combobox", { ...submit, text: "a", index: 0 }, "exactly one of text and index"],
    ["qt_select_combobox", { ...submit, text: "a" }, "is not a combo box"],
    ["qt_set_checked", submit, "is not checkable"],
    ["qt_query_model", submit, "is not a list"],
    ["qt_wait_for", { ...submit, state: "visible", text: "Submit" }, "put that in the locator"],
    ["qt_wait_for", { ...submit, name: "text" }, "name and value"],
    ["qt_capture_region", { x: 5000, y: 0, width: 10, height: 10 }, "720x520"],
    ["qt_capture_screen_region", { x: -500, y: 0, width: 10, height: 10 }, "No window"],
    ["qt_capture_sections", { sections: [{ label: "a b" }, { label: "A/b" }] }, "Relabel"],
    ["qt_perform", { action: "clik", ...submit }, '"click"'],
    ["qt_perform", { ...click, buton: "left" }, "Accepted:"],
    ["qt_perform", { action: "drag", ...submit }, "where the drag ends"],
    ["qt_batch", { steps: Array(51).fill(click) }, "at most 50"],
    ["qt_batch", { steps: [click, { action: "batch", steps: [] }] }, "steps[1]"],
    ["qt_batch", { steps: [click, { action: "key_press", key: "Ctrl+Nope" }] }, "steps[1]"],
  ])("%s %j is refused before anything is done", async ([tool, args, words]) => {
    expect(await hub().fail(tool, args)).toMatchObject({
      code: "INVALID_ARGUMENT",
      message: expect.stringContaining(words),
    });
    expect((await hub().call("qt_get_widget", { widget_id: "status" })).data.text).toBe("ready");
  });

  test("an unknown window lists the open ones, and nth past the end counts the matches", async () => {
    expect(await hub().fail("qt_find_widgets", { window: "Mian" })).toMatchObject({
      code: "WIDGET_NOT_FOUND",
      windows: [expect.stringContaining("#MainWindow")],
    });
    expect((await hub().fail("qt_locate", { locator: { role: "tab", nth: 4 } })).message).toContain("only 4 match");
  });

  test("pictures stay in the sandbox, whatever the path or label", async () => {
    const { path } = (await hub().call("qt_capture_widget", { ...submit, path: "a/b.png" })).data;
    const sandbox = dirname(dirname(path));
    const outside = join(hub().temp, "outside");
    mkdirSync(outside);
    symlinkSync(outside, join(sandbox, "link"));
    for (const path of ["../x.png", join(outside, "x.png"), "link/x.png"]) {
      expect(await hub().fail("qt_capture_window", { path })).toMatchObject({ code: "PERMISSION_DENIED" });
    }
    expect(existsSync(join(outside, "x.png"))).toBe(false);
    const { sections } = (await hub().call("qt_capture_sections", { sections: [{ label: "../../x" }] })).data;
    expect(sections).toMatchObject([{ label: "../../x", path: join(sandbox, "sections", "_x.png") }]);
  });

  test("steps that a host sends as strings are converted", async () => {
    const steps = JSON.stringify([{ action: "set_current_page", locator: '{"object_name":"tabs"}', index: "1" }]);
    expect((await hub().call("qt_batch", { steps })).data).toMatchObject({ results: [{ text: "Controls" }] });
  });
});

describe("which tools there are", () => {
  const names = async (args: string[]) =>
    (await (await startHub({ args })).mcp.listTools()).tools.map(({ name }) => name.replace(/^qt_/, ""));

  test("the profiles", async () => {
    const [core, automation] = [await names(["--toolset", "core"]), await names(["--toolset", "automation"])];
    expect(core).toEqual(expect.arrayContaining(["find_widgets", "set_text", "wait_for", "perform", "batch"]));
    for (const name of ["click", "capture_window", "query_model", "trigger_action", "resize_window"]) {
      expect([core.includes(name), automation.includes(name)], name).toEqual([false, true]);
    }
    for (const name of ["set_stylesheet", "get_property", "get_logs", "watch_signal", "analyze_layout"]) {
      expect(automation).not.toContain(name);
    }
  });
});
