import { HubError, intersection, type Point, type Query, type QueryResult, type UiElement } from "@qt-mcp-hub/protocol";
import { goneError } from "../../probe/keys.ts";
import { arg } from "../../wire/arguments.ts";
import type { Path } from "../../wire/cells.ts";
import { boundsOf, centreOf, contains, cornersOf } from "../geometry.ts";
import { CLICK, gesticulate } from "../input.ts";
import { allRows, type DataRow, fingerprint, ItemModel, isAbove, rowAt, SEARCH_CUT } from "../models.ts";
import { mentions } from "../text.ts";
import { aimAt } from "./aim.ts";
import { align, comparePaths, linesOf, type ShownRow } from "./alignment.ts";
import { partOf } from "./bars.ts";
import { paintOf } from "./paint.ts";
import type { Survey, Widget } from "./survey.ts";

/** A row of a view, or with a column one of its cells. */
export interface Spot {
  row: DataRow;
  column?: number;
}

const ROWS_AROUND = 40;
const MATCHES_PER_VIEW = 200;
const SCROLL_STEPS = 40;
/** QAbstractItemView::ScrollPerItem */
const PER_ITEM = 0;

/** The rows of a list, table or tree. The probe shows one model at a time, so only the latest of these can be used. */
export class ViewRows {
  #shown: ShownRow[] | undefined;

  private constructor(
    private readonly survey: Survey,
    readonly view: Widget,
    private readonly viewport: Widget,
    private readonly owner: UiElement,
    readonly model: ItemModel,
  ) {}

  static async open(survey: Survey, view: Widget): Promise<ViewRows> {
    const { look } = survey;
    const model = (await look.read(view, "model")).object("model");
    const viewport = await survey.follow(view, "viewport");
    if (!viewport) throw goneError();
    // A view keeps the selection models of its earlier models.
    const selections = (await look.children(view)).filter(({ className }) => className.includes("SelectionModel"));
    const models = await look.readAll(selections, ["model"]);
    const selection = selections.find((_, index) => models[index]?.object("model")?.address === model?.address);
    const owner = await survey.element(view);
    return new ViewRows(
      survey,
      view,
      viewport,
      owner,
      await ItemModel.open(look, model, { selection: selection?.node.info.id }),
    );
  }

  /** The rows on screen, from the top. One whose cells show no text is not among them. */
  async shown(): Promise<ShownRow[]> {
    this.#shown ??= await this.#readShown();
    return this.#shown;
  }

  async shownAt(path: Path): Promise<ShownRow | undefined> {
    return (await this.shown()).find(({ row }) => comparePaths(row.path, path) === 0);
  }

  /** Unknown for a row that is not on screen. */
  async isExpanded(path: Path): Promise<boolean | undefined> {
    const shown = await this.shown();
    if (shown.some(({ row }) => isAbove(path, row.path))) return true;
    return (await this.shownAt(path)) && false;
  }

  /** In a list or tree a row stands for its first cell too. In a table it only groups its cells. */
  async element({ row, column }: Spot): Promise<UiElement> {
    const { owner, survey, viewport } = this;
    const isTable = owner.role === "table";
    const areas = (await this.shownAt(row.path))?.areas;
    const whole = areas && boundsOf([...areas.values()].flatMap(cornersOf));
    const suffix = (cell?: number): string => `row/${row.path.join(".")}/${cell ?? "all"}/${fingerprint(row.cells)}`;
    const element = partOf(owner, suffix(column), survey.place(viewport).seen, {
      role: column === undefined ? "row" : "cell",
      className: column === undefined ? "Row" : "Cell",
      text: (column === undefined && isTable ? undefined : row.cells[column ?? 0]) || undefined,
      enabled: row.enabled,
      checked: (column ?? Number(isTable)) === 0 ? row.checked : undefined,
      selected: row.selected,
      expanded:
        column === undefined && owner.role === "tree" && row.hasChildren ? await this.isExpanded(row.path) : undefined,
      rect: column === undefined ? whole : areas?.get(column),
    });
    if (column !== undefined) return { ...element, parentKey: `${owner.key}/${suffix()}` };
    const above = (await this.shownAt(row.path.slice(0, -1)))?.row;
    return above ? { ...element, parentKey: (await this.element({ row: above })).key } : element;
  }

  async spotOf([, path = "", column, print]: readonly string[]): Promise<Spot> {
    const row = await rowAt(this.model, path.split(".").map(Number));
    if (!row || fingerprint(row.cells) !== print) throw goneError();
    return { row, column: column === "all" ? undefined : Number(column) };
  }

  /** Those on screen, or for a text all that have it. */
  async elements({ text }: Query): Promise<QueryResult> {
    const firstCell = this.owner.role === "table" ? 0 : 1;
    const spotsOf = (row: DataRow, columns: number[]): Spot[] => [
      { row },
      ...columns.filter((column) => column >= firstCell).map((column) => ({ row, column })),
    ];
    let spots: Spot[];
    let incomplete: string | undefined;
    if (text === undefined) spots = (await this.shown()).flatMap(({ row, areas }) => spotsOf(row, [...areas.keys()]));
    else {
      const { rows, cut } = await allRows(this.model);
      const found = rows.filter(({ cells }) => mentions(cells, text));
      spots = found.slice(0, MATCHES_PER_VIEW).flatMap((row) => spotsOf(row, [...row.cells.keys()]));
      if (found.length > MATCHES_PER_VIEW) incomplete = `Only ${MATCHES_PER_VIEW} matching rows of a view are listed.`;
      else if (cut) incomplete = SEARCH_CUT;
    }
    const elements: UiElement[] = [];
    for (const spot of spots) elements.push(await this.element(spot));
    return { elements, incomplete };
  }

  /** Where a person would point at it. Undefined while it is not on screen. */
  async pointAt({ row, column }: Spot): Promise<Point | undefined> {
    const areas = (await this.shownAt(row.path))?.areas;
    const area = column === undefined ? [...(areas?.values() ?? [])][0] : areas?.get(column);
    const seen = area && intersection(area, this.survey.place(this.viewport).seen);
    return seen && seen.height * 2 > Math.min(area.height, this.survey.place(this.viewport).rect.height)
      ? centreOf(seen)
      : undefined;
  }

  async spotAt(point: Point): Promise<Spot | undefined> {
    for (const { row, areas } of await this.shown()) {
      const column = [...areas].find(([, area]) => contains(area, point))?.[0];
      if (column !== undefined)
        return { row, column: column === 0 && this.owner.role !== "table" ? undefined : column };
    }
    return undefined;
  }

  /** Scrolls to it, opening the rows above it in a tree. */
  async reveal(spot: Spot): Promise<void> {
    const { path } = spot.row;
    for (let opened = 0; opened <= path.length && !(await this.pointAt(spot)); opened++) {
      await this.#scrollToRow(path);
      const closed = (await this.shownAt(path))
        ? undefined
        : (await this.shown()).findLast(({ row }) => isAbove(row.path, path));
      if (!closed || (await this.isExpanded(closed.row.path))) break;
      await this.#toggle(closed.row);
    }
    const { column } = spot;
    if (column === undefined || (await this.pointAt(spot))) return;
    await this.#scroll("horizontalScrollBar", undefined, async () => {
      const columns = (await this.shown()).flatMap(({ areas }) => [...areas.keys()]);
      return (await this.pointAt(spot)) ? 0 : column <= Math.min(...columns) ? -1 : 1;
    });
  }

  async setExpanded(row: DataRow, expanded: boolean): Promise<void> {
    await this.reveal({ row });
    // Only the row after it shows whether it is open.
    const last = (await this.shown()).at(-1)?.row;
    if (last && comparePaths(last.path, row.path) === 0) await this.#scrollToRow([...row.path, 0]);
    if ((await this.isExpanded(row.path)) !== expanded) await this.#toggle(row);
  }

  /** Clicks the arrow, which unlike a key leaves the selection alone. */
  async #toggle(row: DataRow): Promise<void> {
    const { look } = this.survey;
    const area = (await this.shownAt(row.path))?.areas.get(0);
    const values = await look.read(this.view, "indentation", "rootIsDecorated", "itemsExpandable");
    if (!area || !values.flag("itemsExpandable")) {
      throw new HubError("NOT_ACTIONABLE", "That row shows no arrow that would open or close it.", {
        reason: "hidden",
      });
    }
    const at = { x: area.x - values.number("indentation") / 2, y: centreOf(area).y };
    await gesticulate(look, await aimAt(this.survey, this.view), CLICK, at);
    this.#shown = undefined;
  }

  async #scrollToRow(path: Path): Promise<void> {
    const side = async (): Promise<number> => {
      const shown = await this.shown();
      const [first, last] = [shown[0]?.row, shown.at(-1)?.row];
      const row = (await this.shownAt(path))?.row;
      if (!first || !last || (row && (await this.pointAt({ row })))) return 0;
      return comparePaths(path, first.path) <= 0 ? -1 : Number(comparePaths(path, last.path) >= 0);
    };
    const share = ((path[0] ?? 0) + 0.5) / (await this.model.count([]));
    // A list that wraps scrolls sideways.
    if (!(await this.#scroll("verticalScrollBar", share, side)) && this.owner.role === "list") {
      await this.#scroll("horizontalScrollBar", share, side);
    }
  }

  /** Halves the bar's range until `side` is 0, starting at `share` of it. False if the bar cannot move. */
  async #scroll(name: string, share: number | undefined, side: () => Promise<number>): Promise<boolean> {
    const { look } = this.survey;
    const bar = await look.follow(this.view, name);
    const values = bar && (await look.read(bar, "value", "minimum", "maximum", "pageStep"));
    if (!bar || !values || values.number("maximum") <= values.number("minimum")) return false;
    let [least, most, value] = [values.number("minimum"), values.number("maximum"), values.number("value")];
    const page = values.number("pageStep");
    const guess = share === undefined ? undefined : Math.round(share * (most + page) - page / 2);
    for (let step = 0; step < SCROLL_STEPS; step++) {
      const direction = await side();
      if (direction < 0) most = value - 1;
      else least = value + 1;
      if (direction === 0 || least > most) break;
      value = Math.max(least, Math.min(most, (step === 0 ? guess : undefined) ?? (least + most) >> 1));
      await look.set(bar, "value", arg.int(value));
      this.#shown = undefined;
    }
    return true;
  }

  async #readShown(): Promise<ShownRow[]> {
    const { survey, view, model } = this;
    const painted = await paintOf(survey, this.viewport);
    const lines = this.owner.role === "list" ? painted.map((cell) => [cell]) : linesOf(painted);
    if (lines.length === 0) return [];
    const bar = await survey.look.follow(view, "verticalScrollBar");
    const scrolled = bar ? await survey.look.read(bar, "value", "maximum", "pageStep") : undefined;
    const [value = 0, range = 1] = scrolled
      ? [scrolled.number("value"), scrolled.number("maximum") + scrolled.number("pageStep")]
      : [];
    const perItem = (await survey.look.read(view, "verticalScrollMode")).number("verticalScrollMode") === PER_ITEM;
    const count = await model.count([]);
    const top = perItem ? value : Math.floor((value / Math.max(1, range)) * count);
    const first = Math.max(0, top - ROWS_AROUND);
    const near = await model.rows([], first, Math.min(count - first, lines.length + 2 * ROWS_AROUND));
    const flat = align(lines, near, top - first);
    const nested = near.some(({ hasChildren }) => hasChildren);
    if (!nested && (flat.length === lines.length || near.length === count)) return flat;
    const anywhere = align(lines, (await allRows(model)).rows, top);
    return anywhere.length >= flat.length ? anywhere : flat;
  }
}
