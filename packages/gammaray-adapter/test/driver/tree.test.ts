import { expect, test } from "vitest";
import { compile } from "../../../../tests/support/hub.ts";
import { driving, fixture } from "./driving.ts";

const { hub, act, status } = driving(async () => ({
  command: await compile(fixture("tree.cpp"), { packages: ["Qt6Quick"] }),
  args: [fixture("tree.qml")],
}));
const tree = { widget_id: "tree" };

async function names() {
  const { outline } = await hub().call("qt_get_ui_snapshot", { root: "tree" });
  return [...outline.matchAll(/row "([A-Z].*?)"/g)].map(([, name]) => name).slice(0, 4);
}

test("a row is expanded and collapsed, and leaves no spare delegate to be seen", async () => {
  expect(await act("qt_expand_model_item", { ...tree, row: 1 })).toMatchObject({ ok: true, expanded: true });
  expect(await names()).toEqual(["Folder 0", "Folder 1", "Drafts", "Notes"]);
  const collapse = { ...tree, item_text: "Folder 1", expanded: false };
  expect(await act("qt_expand_model_item", collapse)).toMatchObject({ ok: true, expanded: false });
  expect(await names()).toEqual(["Folder 0", "Folder 1", "Folder 2", "Folder 3"]);
});

test("a row is selected below collapsed namesakes, and clicked after it was scrolled away", async () => {
  expect(await act("qt_select_model_item", { ...tree, item_text: "Letter 41" })).toMatchObject({
    ok: true,
    parent: [41, 0],
  });
  await status("Letter 41 in Folder 41");
  await act("qt_select_model_item", { ...tree, parent: [3], row: 1 });
  await status("Notes in Folder 3");
  await act("qt_click", { locator: { text: "Letter 41" } });
  await status("Letter 41 in Folder 41");
});

test("a table's row is selected, and the id of a cell does not pass to the row that reuses its delegate", async () => {
  const { id } = await act("qt_locate", { locator: { root: "table", text: "Folder 1" } });
  expect(await act("qt_select_model_item", { widget_id: "table", row: 40 })).toMatchObject({ ok: true, row: 40 });
  expect(await hub().fail("qt_click", { widget_id: id })).toMatchObject({ code: "WIDGET_NOT_FOUND" });
});
