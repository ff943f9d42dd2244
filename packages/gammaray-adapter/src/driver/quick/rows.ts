// Rows of a view that have no delegate, as they are scrolled away.
import type { Point, Query, QueryResult, UiElement } from "@qt-mcp-hub/protocol";
import { goneError } from "../../probe/keys.ts";
import { arg } from "../../wire/arguments.ts";
import { centreOf } from "../geometry.ts";
import { allRows, type DataRow, fingerprint, rowAt, SEARCH_CUT } from "../models.ts";
import { mentions } from "../text.ts";
import { unsupported } from "../toolkit.ts";
import { dataOf, needData } from "./data.ts";
import type { Scene } from "./scene.ts";
import { awaitFrame, itemHandle } from "./stage.ts";
import { type Item, isOf, itemsUnder } from "./structure.ts";
import type { ItemTarget } from "./target.ts";
import { delegateAt, lineOf, needUnfoldedRows, unfoldedRows } from "./tree.ts";

const SCROLL_ATTEMPTS = 12;
const MATCHES_PER_VIEW = 200;
const VIEW = [
  "contentX",
  "contentY",
  "contentWidth",
  "contentHeight",
  "originX",
  "originY",
  "width",
  "height",
  "orientation",
];
/** Qt::Horizontal */
const HORIZONTAL = 1;

/** A view's delegates, each with all the texts that it shows. */
async function delegatesOf(scene: Scene, view: Item): Promise<Map<Item, string[]>> {
  const delegates = await scene.delegatesOf(view);
  const { items } = await itemsUnder(scene.look, view.node);
  const inner = items.filter(({ kind, control }) => kind.text && control && delegates.includes(control));
  await scene.readTexts([...delegates, ...inner]);
  const textsOf = (delegate: Item): string[] =>
    [delegate, ...inner.filter(({ control }) => control === delegate)].flatMap((item) => scene.texts(item).text ?? []);
  return new Map(delegates.map((delegate) => [delegate, textsOf(delegate)]));
}

/** A delegate does not tell its row, but it shows the row's data, often inside other words. */
function likeness(texts: readonly string[], cells: readonly string[]): number {
  const words = (text: string): string => ` ${text.replace(/[^\p{L}\p{N}]+/gu, " ")} `;
  const score = (cell: string): number =>
    texts.includes(cell) ? 2 : Number(texts.some((text) => words(text).includes(words(cell))));
  return cells.filter(Boolean).reduce((sum, cell) => sum + score(cell) * cell.length, 0);
}

export function rowElement(view: UiElement, { path, cells, enabled }: DataRow, column: number): UiElement {
  const role = view.role === "table" ? "cell" : "row";
  return {
    key: `${view.key}/${path.join(".")}/${column}/${fingerprint(cells)}`,
    parentKey: view.key,
    windowKey: view.windowKey,
    role,
    className: role === "cell" ? "Cell" : "Row",
    text: cells[column] || undefined,
    visible: view.visible,
    offscreen: true,
    enabled: view.enabled && enabled,
  };
}

const columnWith = (row: DataRow, text: string): number => row.cells.findIndex((cell) => mentions([cell], text));

/** Of a list's or table's rows, those that have the text and no delegate that shows it. */
async function awayInList(scene: Scene, view: Item, rows: readonly DataRow[], text: string): Promise<DataRow[]> {
  const delegates = [...(await delegatesOf(scene, view)).values()];
  // With a delegate for every row, what none of them shows is data that a person cannot see.
  if (view.role === "list" && delegates.length >= rows.length) return [];
  return rows.filter((row) => {
    const cell = row.path.length === 1 ? row.cells[columnWith(row, text)] : undefined;
    return cell !== undefined && !delegates.some((texts) => likeness(texts, [cell]) > 0);
  });
}

async function awayInTree({ look }: Scene, view: Item, text: string): Promise<DataRow[]> {
  const handle = itemHandle(look, view.node);
  const unfolded = (await unfoldedRows(look, handle)) ?? [];
  const values = await look.read(handle, "topRow", "bottomRow");
  return unfolded.filter(
    ({ cells }, line) => (line < values.number("topRow") || line > values.number("bottomRow")) && mentions(cells, text),
  );
}

/** The rows of a view's model that have the query's text, and no delegate. */
export async function rowsScrolledAway(scene: Scene, view: Item, { text = "" }: Query): Promise<QueryResult> {
  const { look } = scene;
  const data = await dataOf(look, itemHandle(look, view.node));
  if (!data) return { elements: [] };
  const { rows, cut } = await allRows(data);
  let away: DataRow[] = [];
  if (rows.some(({ cells }) => mentions(cells, text))) {
    away = await (view.role === "tree" ? awayInTree(scene, view, text) : awayInList(scene, view, rows, text));
  }
  const viewElement = await scene.element(view);
  const elements = away.map((row) => rowElement(viewElement, row, columnWith(row, text)));
  const tooMany =
    elements.length > MATCHES_PER_VIEW && `Only ${MATCHES_PER_VIEW} rows that are scrolled away are listed.`;
  return { elements: elements.slice(0, MATCHES_PER_VIEW), incomplete: tooMany || (cut ? SEARCH_CUT : undefined) };
}

/** The row and column that a key from `rowElement` stands for. */
export async function rowOfKey({ scene, object, part }: ItemTarget): Promise<{ row: DataRow; column: number }> {
  const [path = "", column, print] = part;
  const row = await rowAt(await needData(scene.look, object), path.split(".").map(Number));
  if (!row || fingerprint(row.cells) !== print) throw goneError();
  return { row, column: Number(column) };
}

/** Scrolls a view until a row has a delegate, and returns that. Sizes of rows without one are only estimates. */
export async function delegateFor(target: ItemTarget, row: DataRow, column: number): Promise<ItemTarget> {
  const { item: view, object } = target;
  const { look } = target.scene;
  if (view.role === "tree") {
    const line = lineOf(await needUnfoldedRows(look, object), row.path);
    if (line < 0) throw goneError();
    return delegateAt(target, line, column);
  }
  if (!isOf(view, "QQuickFlickable") || row.path.length > 1) {
    throw unsupported(
      "The probe cannot tell which delegate shows that row. Find the delegate by its text and click it.",
    );
  }
  const data = await needData(look, object);
  const [count, columns, index = 0] = [await data.count([]), row.cells.length, row.path[0]];
  const isTable = view.role === "table";
  const cells = isTable ? row.cells.slice(column, column + 1) : row.cells;
  const rivals = isTable ? [] : (await allRows(data)).rows;
  for (let attempt = 0; attempt < SCROLL_ATTEMPTS; attempt++) {
    const scene = target.scene.again();
    const values = await look.read(object, ...VIEW);
    const across = !isTable && values.number("orientation") === HORIZONTAL;
    const share = {
      x: isTable ? (column + 0.5) / columns : across ? (index + 0.5) / count : 0.5,
      y: across ? 0.5 : (index + 0.5) / count,
    };
    const expected = (axis: "X" | "Y", size: string, part: number): number =>
      values.number(`origin${axis}`) + Math.max(0, values.number(`content${size}`)) * part;
    const spot = { x: expected("X", "Width", share.x), y: expected("Y", "Height", share.y) };
    const distance = (delegate: Item): number => {
      const own = scene.values(delegate);
      const middle: Point = centreOf({ ...own.point("x", "y"), ...own.extent("width", "height") });
      return Math.hypot(isTable || across ? middle.x - spot.x : 0, across ? 0 : middle.y - spot.y);
    };
    const ranked = [...(await delegatesOf(scene, view))]
      .map(([delegate, texts]) => ({ delegate, texts, score: likeness(texts, cells), distance: distance(delegate) }))
      .sort((a, b) => b.score - a.score || a.distance - b.distance);
    const [best] = ranked;
    // Until the view has been scrolled there, a delegate that looks alike may be another row's.
    const near =
      best && best.distance <= Math.max(...Object.values(scene.values(best.delegate).extent("width", "height"))) / 2;
    // Neighbours share some data, such as a category, so a partial likeness may be all that a wrong delegate has.
    const own = best && best.score > 0 && !rivals.some((rival) => likeness(best.texts, rival.cells) > best.score);
    if (best && own && (near || attempt > 0))
      return { ...target, scene, item: best.delegate, object: itemHandle(look, best.delegate.node), part: [] };
    // After the estimate itself, whole pages to either side of it in turn.
    const pages = Math.ceil(attempt / 2) * (attempt % 2 ? 1 : -1);
    for (const [axis, size, at, scrolls] of [
      ["X", "Width", spot.x, isTable || across],
      ["Y", "Height", spot.y, !across],
    ] as const) {
      const room = values.number(size.toLowerCase());
      const least = values.number(`origin${axis}`);
      const wanted = at - room / 2 + (across === (axis === "X") ? pages * room : 0);
      const position = Math.max(least, Math.min(wanted, least + values.number(`content${size}`) - room));
      if (scrolls) await look.set(object, `content${axis}`, arg.double(position));
    }
    await awaitFrame(look, scene.stage);
  }
  throw unsupported(`No delegate shows the data of row ${index}. Scroll with the wheel, and find it by what it shows.`);
}
