// Combo boxes, tab bars, stacks and views.
import {
  type Choice,
  HubError,
  type ModelAct,
  type ModelPage,
  type ModelQuery,
  type UiElement,
} from "@qt-mcp-hub/protocol";
import { arg } from "../../wire/arguments.ts";
import type { Path } from "../../wire/cells.ts";
import { Key, plainKey, pressKeys } from "../input.ts";
import { addressOf, type Look } from "../look.ts";
import { allRows, needRow, readPage } from "../models.ts";
import { type CellAddress, notA, unsupported, VIEWS } from "../toolkit.ts";
import { clickWhenReady, focus } from "./control.ts";
import { needData } from "./data.ts";
import { reachItem } from "./reach.ts";
import { delegateFor } from "./rows.ts";
import { awaitFrame, itemHandle, quickOf } from "./stage.ts";
import { type Item, isOf, nameOf } from "./structure.ts";
import { type ItemTarget, isItem, itemTargetOf, targetAt } from "./target.ts";
import { delegateAt, lineOf, needUnfoldedRows, unfoldedRows } from "./tree.ts";

const OPENING_MS = 3_000;

/** The items in a list property, in its order. */
export async function itemsIn({ scene, object }: ItemTarget, property: string): Promise<Item[]> {
  const items: Item[] = [];
  for (const id of await scene.look.entries(object, property)) {
    const target = await targetAt(scene.look, id);
    if (isItem(target) && !isOf(target.item, "QQuickRepeater")) items.push(target.item);
  }
  return items;
}

function pagesOf(target: ItemTarget): Promise<Item[]> {
  const { item, object } = target;
  if (isOf(item, "QQuickContainer")) return itemsIn(target, "contentChildren");
  if (isOf(item, "QQuickStackLayout")) return itemsIn(target, "children");
  if (isOf(item, "QQuickStackView"))
    throw unsupported("Only the application can push and pop a StackView. Use its buttons.");
  throw notA("a combo box, tab bar or stack", object.className);
}

export async function listChoices(look: Look, key: string): Promise<{ current: number; choices: Choice[] }> {
  const target = await itemTargetOf(look, key);
  const { scene, item, object } = target;
  const values = await look.read(object, "currentIndex", "textRole");
  const current = values.number("currentIndex");
  if (item.role === "combobox") {
    const data = await needData(look, object);
    const column = Math.max(0, (await data.headers()).indexOf(values.text("textRole") || "display"));
    const { rows } = await allRows(data);
    return { current, choices: rows.map(({ cells }) => ({ text: cells[column] ?? "", enabled: true })) };
  }
  const pages = await scene.describe(await pagesOf(target));
  const titles = await look.readAll(
    [...pages.keys()].map(({ node }) => itemHandle(look, node)),
    ["title"],
  );
  const choiceOf = (page: UiElement, index: number): Choice =>
    item.role === "tablist"
      ? { text: page.text ?? "", enabled: page.enabled }
      : { text: page.text ?? titles[index]?.text("title") ?? "", enabled: true, page };
  return { current, choices: [...pages.values()].map(choiceOf) };
}

export async function choose(look: Look, key: string, index: number): Promise<void> {
  const target = await itemTargetOf(look, key);
  const { item, object } = target;
  if (item.role === "combobox") {
    const { view } = quickOf(look);
    const popup = await look.follow(object, "popup");
    const opened = async (): Promise<boolean> => !popup || (await look.read(popup, "visible")).flag("visible");
    await focus(look, key);
    // An editable box opens only at its indicator, and takes Space as text.
    if (popup && !(await opened())) await look.set(popup, "visible", arg.bool(true));
    await look.until(OPENING_MS, opened);
    const highlighted = (await look.read(object, "highlightedIndex")).number("highlightedIndex");
    const steps = Array.from({ length: Math.abs(index - highlighted) }, () =>
      plainKey(index > highlighted ? Key.down : Key.up),
    );
    return pressKeys(look, view, [...steps, plainKey(Key.return)]);
  }
  const page = (await pagesOf(target))[index];
  if (item.role === "tablist" && page)
    return clickWhenReady({ ...target, item: page, object: itemHandle(look, page.node) });
  look.commit();
  await look.set(object, "currentIndex", arg.int(index));
}

async function viewOf(look: Look, key: string): Promise<ItemTarget> {
  const target = await itemTargetOf(look, key);
  if ([...VIEWS, "combobox"].includes(target.item.role)) return target;
  throw notA("a list, table or tree", target.object.className);
}

export async function readModel(look: Look, key: string, query: ModelQuery): Promise<ModelPage> {
  const { object, item } = await viewOf(look, key);
  const page = await readPage(await needData(look, object), query);
  if (item.role === "tree") {
    const unfolded = await unfoldedRows(look, object);
    for (const row of unfolded ? page.rows : []) {
      const { expanded = false, selected } = unfolded?.[lineOf(unfolded, row.path)] ?? {};
      Object.assign(row, { expanded, selected });
    }
    return page;
  }
  const current = item.role === "table" ? "currentRow" : "currentIndex";
  const values = await look.read(object, current);
  for (const row of page.rows)
    row.selected = (values.has(current) && row.path[0] === values.number(current)) || undefined;
  return page;
}

/** Clicks the row's arrow if need be, which unlike a key leaves the selection alone. The rows above it are open. */
async function setExpanded(tree: ItemTarget, path: Path, expanded: boolean): Promise<void> {
  const { look } = tree.scene;
  const unfolded = await needUnfoldedRows(look, tree.object);
  const line = lineOf(unfolded, path);
  if (line < 0) throw new HubError("NOT_ACTIONABLE", "The row above it did not open.", { reason: "hidden" });
  if (unfolded[line]?.expanded === expanded) return;
  const { scene, item, object } = await delegateAt(tree, line, 0);
  const standard = (await look.read(object, "indicator")).object("indicator");
  // A delegate that follows Qt's manual has the same name for it.
  const arrow = (await scene.itemsUnder(item)).items.find((each) =>
    standard?.address ? addressOf(each) === standard.address : nameOf(each) === "indicator",
  );
  if (!arrow) throw unsupported("This tree's delegate has no `indicator`. Click or double-click the row instead.");
  await clickWhenReady({ scene, item: arrow, object: itemHandle(look, arrow.node), part: [] });
  await awaitFrame(look, scene.stage);
}

export async function actOnModel(look: Look, key: string, cell: CellAddress, act: ModelAct): Promise<void> {
  const target = await viewOf(look, key);
  const data = await needData(look, target.object);
  const row = await needRow(data, cell.path);
  if (act.kind === "edit" || act.kind === "check") {
    if (data.change) return data.change(cell, act);
    throw unsupported(
      "This model is a plain list, which only the application can change. Use the controls in its row.",
    );
  }
  const isTree = target.item.role === "tree";
  for (let depth = 1; isTree && depth < row.path.length; depth++)
    await setExpanded(target, row.path.slice(0, depth), true);
  if (act.kind === "expand" || act.kind === "collapse") {
    if (!isTree) throw unsupported("Only the rows of a tree expand and collapse.");
    return setExpanded(target, row.path, act.kind === "expand");
  }
  const delegate = await delegateFor(target, row, cell.column);
  await (act.kind === "select" ? clickWhenReady(delegate) : reachItem(delegate, { input: "keyboard" }));
}
