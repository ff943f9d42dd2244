// The data behind lists, tables, trees and combo boxes.
import { createHash } from "node:crypto";
import { HubError, type ModelAct, type ModelPage, type ModelQuery, type ModelRow } from "@qt-mcp-hub/protocol";
import { grid } from "../probe/batch.ts";
import { readRows, rowsOf } from "../probe/models.ts";
import { selectById } from "../probe/quick.ts";
import { arg } from "../wire/arguments.ts";
import { type Cell, type Path, Role, textOf } from "../wire/cells.ts";
import type { ObjectId } from "../wire/values.ts";
import type { Look } from "./look.ts";
import { argumentOf } from "./properties.ts";
import { mentions } from "./text.ts";
import type { CellAddress } from "./toolkit.ts";

export interface DataRow extends ModelRow {
  enabled: boolean;
  /** Qt::ItemFlags of each cell. */
  flags: number[];
}

type CellChange = Extract<ModelAct, { kind: "edit" | "check" }>;

/** Rows from any kind of model. */
export interface Data {
  count(parent: Path): Promise<number>;
  headers(): Promise<string[]>;
  /** Those that exist. */
  rows(parent: Path, first: number, count: number): Promise<DataRow[]>;
  /** Changes a cell as its editor or check box would. */
  change?(cell: CellAddress, act: CellChange): Promise<void>;
}

/** Every cell crosses the wire, so a search gives up after this many. */
const SEARCHED_CELLS = 10_000;
export const SEARCH_CUT = `Only the first ${SEARCHED_CELLS} cells of a model were searched.`;
const ROWS_PER_READ = 500;
const CONTENT = "ModelContent";
const CELL_ROLES = "ModelCellModel";
const DISABLED_ROLE = 257;
const SELECTED_ROLE = 258;
const CHECKED = 2;
const Flag = { editable: 2, checkable: 16 } as const;

/** Selects an object in every tool of the probe. */
export async function selectEverywhere(look: Look, id: ObjectId): Promise<void> {
  const { quick } = look.probe;
  await (quick ? quick.selectObject(id, look.operation) : selectById(look.batch(), id).send(look.operation));
}

/** A QAbstractItemModel, through the probe's model inspector, which shows one at a time. */
export class ItemModel implements Data {
  private constructor(
    private readonly look: Look,
    private readonly columns: number,
    /** A list or table model may ignore the parent that it is asked about, and so seem a tree without end. */
    private readonly flat: boolean,
    /** For a model whose fields are roles, not columns: each role's name and its row in the probe's list of roles. */
    private readonly fields: readonly { name: string; role: number; row: number }[] | undefined,
  ) {}

  /** With a selection model, rows tell whether they are selected. With `roleNames`, those roles are the columns. */
  static async open(
    look: Look,
    model: ObjectId | undefined,
    { selection, roleNames }: { selection?: ObjectId; roleNames?: ReadonlyMap<string, number> } = {},
  ): Promise<ItemModel> {
    const handle = await look.find(model);
    if (handle) await look.learn([handle]);
    const flat = look.isA(handle?.node, "QAbstractListModel", "QAbstractTableModel");
    const source = selection ?? model;
    await look
      .batch()
      .monitor("ModelModel")
      .clearSelection("ModelModel")
      .clearSelection("SelectionModels")
      .send(look.operation);
    if (source) await selectEverywhere(look, source);
    const batch = look.batch();
    const counts = batch.counts(CONTENT, [[]]);
    await batch.send(look.operation);
    const { rows = 0, columns = 0 } = counts.value[0] ?? {};
    if (!roleNames || columns > 1 || rows === 0) return new ItemModel(look, columns, flat, undefined);
    await look
      .batch()
      .select(CONTENT, [[0]])
      .send(look.operation);
    const listed = await readRows(look.probe.connection, CELL_ROLES, { columns: [0] }, look.operation);
    const fields = listed.rows.flatMap(({ cells }, row) => {
      const name = cells[0]?.text.replace(/^Qt::DisplayRole$/, "display") ?? "";
      const role = roleNames.get(name);
      return role === undefined ? [] : [{ name, role, row }];
    });
    return new ItemModel(look, columns, flat, fields.length > 0 ? fields : undefined);
  }

  async count(parent: Path): Promise<number> {
    if (this.flat && parent.length > 0) return 0;
    const batch = this.look.batch();
    const counts = batch.counts(CONTENT, [parent]);
    await batch.send(this.look.operation);
    return counts.value[0]?.rows ?? -1;
  }

  async headers(): Promise<string[]> {
    if (this.fields) return this.fields.map(({ name }) => name);
    const batch = this.look.batch();
    const headers = batch.headers(CONTENT, this.columns);
    await batch.send(this.look.operation);
    return headers.value;
  }

  async rows(parent: Path, first: number, count: number): Promise<DataRow[]> {
    const batch = this.look.batch();
    const paths = grid(parent, first, count, [0]).map(({ path }) => path);
    const cells = batch.cells(CONTENT, grid(parent, first, count, [...Array(this.columns).keys()]));
    const children = this.flat ? undefined : batch.counts(CONTENT, paths);
    const roles = this.fields?.map(({ row }) => ({ path: [row], column: 1 }));
    const byRole = roles && paths.map((path) => batch.select(CONTENT, [path]).cells(CELL_ROLES, roles));
    await batch.send(this.look.operation);
    return rowsOf(cells.value).map(({ path, cells: columns }, index) => ({
      ...dataRow(path, columns),
      ...(byRole && { cells: byRole[index]?.value.map(({ text }) => text) ?? [] }),
      hasChildren: (children?.value[index]?.rows ?? 0) > 0 || undefined,
    }));
  }

  async change(cell: CellAddress, act: CellChange): Promise<void> {
    const field = act.kind === "edit" ? this.fields?.[cell.column] : undefined;
    if (field) return this.write({ ...cell, column: 0 }, act, field.role);
    const flags = (await rowAt(this, cell.path))?.flags[cell.column] ?? 0;
    if ((flags & (act.kind === "edit" ? Flag.editable : Flag.checkable)) === 0) {
      throw new HubError("NOT_ACTIONABLE", `That cell cannot be ${act.kind}ed.`, { reason: "read_only" });
    }
    await this.write(cell, act, Role.edit);
  }

  async write(cell: CellAddress, act: CellChange, editRole: number): Promise<void> {
    const [value, role] =
      act.kind === "edit" ? [argumentOf(act.value), editRole] : [arg.int(act.checked ? CHECKED : 0), Role.checkState];
    this.look.commit();
    await this.look.batch().setData(CONTENT, cell, value, role).send(this.look.operation);
  }
}

function dataRow(path: Path, columns: readonly (Cell | undefined)[]): DataRow {
  const cells = Array.from(columns);
  const check = cells[0]?.roles.get(Role.checkState);
  return {
    path: [...path],
    cells: cells.map((cell) => cell?.text ?? ""),
    flags: cells.map((cell) => cell?.flags ?? 0),
    enabled: !cells[0]?.roles.has(DISABLED_ROLE),
    checked: check === undefined ? undefined : textOf(check) === String(CHECKED),
    selected: cells.some((cell) => cell?.roles.has(SELECTED_ROLE)) || undefined,
  };
}

export function isAbove(parent: Path, path: Path): boolean {
  return parent.length < path.length && parent.every((row, level) => row === path[level]);
}

export async function rowAt(data: Data, path: Path): Promise<DataRow | undefined> {
  return (await data.rows(path.slice(0, -1), path.at(-1) ?? 0, 1))[0];
}

export async function needRow(data: Data, path: Path): Promise<DataRow> {
  const row = await rowAt(data, path);
  if (row) return row;
  throw new HubError("NOT_FOUND", `The model has no row ${JSON.stringify(path)}. Rows count from 0.`);
}

/** Every level below a parent, each row before its children, up to `SEARCHED_CELLS`. */
export async function allRows(data: Data, top: Path = []): Promise<{ rows: DataRow[]; cut: boolean }> {
  const rows: DataRow[] = [];
  let cells = 0;
  const visit = async (parent: Path): Promise<boolean> => {
    const count = await data.count(parent);
    for (let first = 0; first < count; first += ROWS_PER_READ) {
      for (const row of await data.rows(parent, first, Math.min(ROWS_PER_READ, count - first))) {
        cells += Math.max(1, row.cells.length);
        if (cells > SEARCHED_CELLS) return false;
        rows.push(row);
        if (row.hasChildren && !(await visit(row.path))) return false;
      }
    }
    return true;
  };
  return { rows, cut: !(await visit(top)) };
}

export async function readPage(data: Data, { parent, offset, limit, text }: ModelQuery): Promise<ModelPage> {
  if (parent.length > 0) await needRow(data, parent);
  const [rowCount, headers] = [await data.count(parent), await data.headers()];
  const plain = ({ enabled: _, flags: __, ...row }: DataRow): ModelRow => row;
  if (text === undefined) {
    const rows = await data.rows(parent, offset, Math.min(limit, rowCount - offset));
    return { rowCount, headers, rows: rows.map(plain) };
  }
  const { rows, cut } = await allRows(data, parent);
  const found = rows.filter(({ cells }) => mentions(cells, text)).slice(offset, offset + limit);
  return { rowCount, headers, rows: found.map(plain), incomplete: cut ? SEARCH_CUT : undefined };
}

/** Part of the key of something that is known by its place, so that the key ends when other content moves there. */
export function fingerprint(texts: readonly string[]): string {
  return createHash("sha1").update(JSON.stringify(texts)).digest("hex").slice(0, 8);
}
