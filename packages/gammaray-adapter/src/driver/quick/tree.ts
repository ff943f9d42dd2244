// The rows of a TreeView, which shows the unfolded part of its model as a table.

import { arg } from "../../wire/arguments.ts";
import type { Path } from "../../wire/cells.ts";
import type { Handle, Look } from "../look.ts";
import { allRows, type DataRow, isAbove } from "../models.ts";
import { unsupported } from "../toolkit.ts";
import { dataOfModel, needData } from "./data.ts";
import { awaitFrame, itemHandle } from "./stage.ts";
import type { Item } from "./structure.ts";
import type { ItemTarget } from "./target.ts";

const SCROLL_ATTEMPTS = 12;
/** The names of a TableView's properties along each axis. */
const AXES = [
  {
    at: "y",
    size: "height",
    content: "contentHeight",
    origin: "originY",
    offset: "contentY",
    count: "rows",
    first: "topRow",
    last: "bottomRow",
  },
  {
    at: "x",
    size: "width",
    content: "contentWidth",
    origin: "originX",
    offset: "contentX",
    count: "columns",
    first: "leftColumn",
    last: "rightColumn",
  },
] as const;

interface Trail {
  row: DataRow;
  before: Trail | undefined;
  /** Another way leads here too. */
  doubtful: boolean;
}

/** Each line is followed by its row's first child or by what comes after its children. Undefined unless one way fits. */
function match(lines: readonly DataRow[], rows: readonly DataRow[]): DataRow[] | undefined {
  let ways = new Map<number, Trail | undefined>([[0, undefined]]);
  for (const line of lines) {
    const next = new Map<number, Trail>();
    for (const [at, before] of ways) {
      const row = rows[at];
      if (!row || row.cells.join("\n") !== line.cells.join("\n")) continue;
      let after = at + 1;
      while (isAbove(row.path, rows[after]?.path ?? [])) after++;
      for (const to of new Set([at + 1, after]))
        next.set(to, { row, before, doubtful: before?.doubtful || next.has(to) });
    }
    ways = next;
  }
  const end = ways.get(rows.length);
  if (!end || end.doubtful) return undefined;
  const found: DataRow[] = [];
  for (let trail: Trail | undefined = end; trail; trail = trail.before) found.push(trail.row);
  return found.reverse();
}

/** The table is a model of the view's own, which no property points to. */
async function tableOf(look: Look, view: Handle): Promise<DataRow[] | undefined> {
  const own = await look.read(view, "model", "rows");
  const tables = (await look.children()).filter(({ className }) => className === "QQmlTreeModelToTableModel");
  const sources = await look.readAll(tables, ["model"]);
  const fitting = new Map<string, DataRow[]>();
  for (const [index, table] of tables.entries()) {
    if (sources[index]?.object("model")?.address !== own.object("model")?.address) continue;
    const data = await dataOfModel(look, table);
    const rows = data ? (await allRows(data)).rows : [];
    if (rows.length === own.number("rows")) fitting.set(JSON.stringify(rows.map(({ cells }) => cells)), rows);
  }
  return fitting.size === 1 ? [...fitting.values()][0] : undefined;
}

/** The rows that no collapsed row hides, from the top. Undefined if that cannot be told. */
export async function unfoldedRows(look: Look, view: Handle): Promise<DataRow[] | undefined> {
  const lines = await tableOf(look, view);
  const { rows, cut } = await allRows(await needData(look, view));
  const unfolded = lines && !cut ? match(lines, rows) : undefined;
  const current = (await look.read(view, "currentRow")).number("currentRow");
  return unfolded?.map((row, line) => ({
    ...row,
    expanded: isAbove(row.path, unfolded[line + 1]?.path ?? []),
    selected: line === current || undefined,
  }));
}

export function lineOf(unfolded: readonly DataRow[], path: Path): number {
  return unfolded.findIndex((row) => row.path.join() === path.join());
}

export async function needUnfoldedRows(look: Look, view: Handle): Promise<DataRow[]> {
  const unfolded = await unfoldedRows(look, view);
  if (unfolded) return unfolded;
  throw unsupported(
    "The probe cannot tell which rows this tree shows: it is too large, starts below its model's root, or has rows that read alike. Find the row by its text and click it.",
  );
}

/** Scrolls until the view has made the delegate for a line and column, and returns that. */
export async function delegateAt(target: ItemTarget, line: number, column: number): Promise<ItemTarget> {
  const { item: view, object } = target;
  const { look, stage } = target.scene;
  for (let attempt = 0; attempt < SCROLL_ATTEMPTS; attempt++) {
    await awaitFrame(look, stage);
    const scene = target.scene.again();
    const values = await look.read(object, ...AXES.flatMap(({ at: _, ...names }) => Object.values(names)));
    const delegates = await scene.delegatesOf(view);
    let found: Item[] = delegates;
    for (const axis of AXES) {
      const of = (name: keyof typeof axis): number => values.number(axis[name]);
      const placeOf = (delegate: Item): number => scene.values(delegate).number(axis.at);
      const places = [...new Set(delegates.map(placeOf))].sort((a, b) => a - b);
      const wanted = axis.at === "y" ? line : column;
      // Delegates are counted off, which a hidden row or column would spoil.
      const place = places.length === of("last") - of("first") + 1 ? places[wanted - of("first")] : undefined;
      found = found.filter((delegate) => placeOf(delegate) === place);
      if (wanted >= of("first") && wanted <= of("last")) continue;
      const by = ((wanted - (of("first") + of("last")) / 2) * of("content")) / of("count");
      const most = of("origin") + of("content") - of("size");
      await look.set(object, axis.offset, arg.double(Math.max(of("origin"), Math.min(of("offset") + by, most))));
    }
    const [item] = found;
    if (item) return { ...target, scene, item, object: itemHandle(look, item.node), part: [] };
  }
  throw unsupported("The probe cannot tell which delegate shows that row. Find it by its text and click it.");
}
