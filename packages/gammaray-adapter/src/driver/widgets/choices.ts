// Combo boxes, tabs, stacks and views.
import type { Choice, ModelAct, ModelPage, ModelQuery } from "@qt-mcp-hub/protocol";
import { goneError } from "../../probe/keys.ts";
import { arg } from "../../wire/arguments.ts";
import { CLICK, gesticulate } from "../input.ts";
import { addressOf, type Look } from "../look.ts";
import { allRows, ItemModel, needRow, readPage } from "../models.ts";
import { type CellAddress, notA, unsupported, VIEWS } from "../toolkit.ts";
import { aimAt } from "./aim.ts";
import { entriesOf } from "./bars.ts";
import { chooseInPopupList, pointAt } from "./control.ts";
import { openPopup, pointOf } from "./reach.ts";
import { ViewRows } from "./rows.ts";
import { Survey, type Widget } from "./survey.ts";
import { targetOf } from "./target.ts";

const OPENING_MS = 3_000;
const ARROW_INSET = 6;
const CHAIN_FOLLOWED = 3_000;

/** The addresses of each stack's pages, as far as their order is known. */
const pageOrders = new WeakMap<Widget["node"], bigint[]>();

/** No property lists a stack's pages. They join the focus chain as they are added, and the current one is certain. */
async function pagesOf(survey: Survey, stack: Widget): Promise<Widget[]> {
  const { look } = survey;
  const pages = await survey.children(stack);
  let order = pageOrders.get(stack.node) ?? [];
  if (order.length !== pages.length || !pages.every((page) => order.includes(addressOf(page)))) {
    const missing = new Set(pages.map(addressOf));
    order = [];
    let link = await look.follow(stack, "nextInFocusChain");
    for (
      let step = 0;
      link && missing.size > 1 && addressOf(link) !== addressOf(stack) && step < CHAIN_FOLLOWED;
      step++
    ) {
      if (missing.delete(addressOf(link))) order.push(addressOf(link));
      link = await look.follow(link, "nextInFocusChain");
    }
    order.push(...missing);
  }
  await survey.read(pages);
  const current = pages.find((page) => survey.values(page).flag("visible"));
  if (current) {
    order = order.filter((address) => address !== addressOf(current));
    order.splice((await look.read(stack, "currentIndex")).number("currentIndex"), 0, addressOf(current));
  }
  pageOrders.set(stack.node, order);
  return order.flatMap((address) => pages.find((page) => addressOf(page) === address) ?? []);
}

async function partsOfTabs(survey: Survey, widget: Widget): Promise<{ bar?: Widget; stack?: Widget }> {
  const members = survey.is(widget, "QTabWidget") ? await survey.children(widget) : [widget];
  if (widget.kind.role !== "tablist" && widget.kind.role !== "stack")
    throw notA("a combo box, tab widget or stack", widget.className);
  return {
    bar: members.find((each) => survey.is(each, "QTabBar")),
    stack: members.find((each) => survey.is(each, "QStackedWidget")),
  };
}

async function comboModel(look: Look, combo: Widget): Promise<ItemModel> {
  return ItemModel.open(look, (await look.read(combo, "model")).object("model"));
}

export async function listChoices(look: Look, key: string): Promise<{ current: number; choices: Choice[] }> {
  const { survey, widget } = await targetOf(look, key);
  const values = await look.read(widget, "currentIndex", "count", "modelColumn");
  const current = values.number("currentIndex");
  if (widget.kind.role === "combobox") {
    const { rows } = await allRows(await comboModel(look, widget));
    return {
      current,
      choices: rows.map(({ cells, enabled }) => ({ text: cells[values.number("modelColumn")] ?? "", enabled })),
    };
  }
  const { bar, stack } = await partsOfTabs(survey, widget);
  const tabs = bar ? await entriesOf(survey, bar) : [];
  const pages = stack ? [...(await survey.describe(await pagesOf(survey, stack))).values()] : [];
  const buttons = survey.is(widget, "QToolBox")
    ? (await survey.children(widget)).filter((each) => each.kind.role === "button")
    : [];
  const titles = [...(await survey.describe(buttons)).values()].sort((a, b) => (a.rect?.y ?? 0) - (b.rect?.y ?? 0));
  const choices = Array.from({ length: values.number("count") }, (_, index) => {
    const drawn = tabs.find((tab) => tab.index === index)?.element ?? titles[index];
    const page = pages[index];
    return { text: drawn?.text ?? "", enabled: !bar || (page?.enabled ?? true), page };
  });
  return { current, choices };
}

async function chooseInCombo(survey: Survey, combo: Widget, index: number): Promise<void> {
  const { look } = survey;
  if (!(await openPopup(survey))) {
    const { rect } = await survey.element(combo);
    // An editable box opens only at its arrow.
    const at = await pointOf({ survey, widget: combo }, rect && { x: rect.width - ARROW_INSET, y: rect.height / 2 });
    if (at) await gesticulate(look, await aimAt(survey, combo), CLICK, at);
    await look.until(
      OPENING_MS,
      async () => (await look.read(survey.application, "activePopupWidget")).object("activePopupWidget") !== undefined,
    );
  }
  // The list is a window that may have been made just now.
  const now = await Survey.open(look);
  const list = await now.follow(await now.need(combo.node.info.id), "view");
  if (!list || !(await openPopup(now))) throw goneError();
  const rows = await ViewRows.open(now, list);
  await chooseInPopupList(now, rows, { row: await needRow(rows.model, [index]) });
}

export async function choose(look: Look, key: string, index: number): Promise<void> {
  const { survey, widget } = await targetOf(look, key);
  if (widget.kind.role === "combobox") return chooseInCombo(survey, widget, index);
  const { bar } = await partsOfTabs(survey, widget);
  const tabs = bar ? await entriesOf(survey, bar) : [];
  const entry = tabs.find((tab) => tab.index === index);
  // A tab at the bar's end may lie under its scroll buttons.
  const whole = bar && tabs.length === (await look.read(bar, "count")).number("count");
  if (bar && entry && whole && !entry.element.offscreen) await pointAt({ survey, widget: bar, entry }, CLICK);
  else {
    look.commit();
    await look.set(widget, "currentIndex", arg.int(index));
  }
}

export async function readModel(look: Look, key: string, query: ModelQuery): Promise<ModelPage> {
  const { survey, widget } = await targetOf(look, key);
  if (widget.kind.role === "combobox") return readPage(await comboModel(look, widget), query);
  if (!VIEWS.includes(widget.kind.role)) throw notA("a list, table or tree", widget.className);
  if (query.fetchMore) throw unsupported("The probe cannot ask a model for more rows. Scroll the view to its end.");
  const rows = await ViewRows.open(survey, widget);
  const page = await readPage(rows.model, query);
  for (const row of widget.kind.role === "tree" ? page.rows : []) {
    if (row.hasChildren) row.expanded = await rows.isExpanded(row.path);
  }
  return page;
}

export async function actOnModel(look: Look, key: string, cell: CellAddress, act: ModelAct): Promise<void> {
  const { survey, widget } = await targetOf(look, key);
  if (!VIEWS.includes(widget.kind.role)) throw notA("a list, table or tree", widget.className);
  const rows = await ViewRows.open(survey, widget);
  const row = await needRow(rows.model, cell.path);
  if (act.kind === "edit" || act.kind === "check") return rows.model.change(cell, act);
  if (act.kind === "expand" || act.kind === "collapse") {
    if (widget.kind.role !== "tree") throw notA("a tree", widget.className);
    return rows.setExpanded(row, act.kind === "expand");
  }
  const spot = { row, column: row.cells[cell.column] ? cell.column : undefined };
  await rows.reveal(spot);
  if (!(await rows.pointAt(spot))) {
    throw unsupported(
      "The probe finds a row by the text that the view draws, and this one is hidden or is drawn otherwise. Click at its position.",
    );
  }
  if (act.kind === "select") await pointAt({ survey, widget, cell: { ...spot, rows } }, CLICK);
}
