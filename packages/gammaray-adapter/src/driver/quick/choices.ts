// Combo boxes, tab bars, stacks and views.
import type { Choice, ModelAct, ModelPage, ModelQuery } from "@qt-mcp-hub/protocol";
import { arg } from "../../wire/arguments.ts";
import { Key, plainKey, pressKeys } from "../input.ts";
import type { Look } from "../look.ts";
import { allRows, needRow, readPage } from "../models.ts";
import { type CellAddress, notA, unsupported } from "../toolkit.ts";
import { clickWhenReady, focus } from "./control.ts";
import { needData } from "./data.ts";
import { reachItem } from "./reach.ts";
import { delegateFor } from "./rows.ts";
import { itemHandle, quickOf } from "./stage.ts";
import { type Item, isOf } from "./structure.ts";
import { type ItemTarget, isItem, itemTargetOf, targetAt } from "./target.ts";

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
  const pages = [...(await scene.describe(await pagesOf(target))).values()];
  const choiceOf = (page: (typeof pages)[number]): Choice =>
    item.role === "tablist"
      ? { text: page.text ?? "", enabled: page.enabled }
      : { text: page.text ?? "", enabled: true, page };
  return { current, choices: pages.map(choiceOf) };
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
  if (["list", "table", "tree", "combobox"].includes(target.item.role)) return target;
  throw notA("a list, table or tree", target.object.className);
}

export async function readModel(look: Look, key: string, query: ModelQuery): Promise<ModelPage> {
  const { object } = await viewOf(look, key);
  const values = await look.read(object, "currentIndex");
  const page = await readPage(await needData(look, object), query);
  for (const row of page.rows)
    row.selected = (values.has("currentIndex") && row.path[0] === values.number("currentIndex")) || undefined;
  return page;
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
  if (act.kind === "expand" || act.kind === "collapse") {
    throw unsupported(
      "The probe cannot tell which delegate shows a row of a tree. Find the row by its text and click it.",
    );
  }
  const delegate = await delegateFor(target, row, cell.column);
  await (act.kind === "select" ? clickWhenReady(delegate) : reachItem(delegate, { input: "keyboard" }));
}
