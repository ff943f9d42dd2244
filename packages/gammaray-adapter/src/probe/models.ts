import type { Operation } from "@qt-mcp-hub/protocol";
import type { Cell, Path } from "../wire/cells.ts";
import { grid } from "./batch.ts";
import type { Connection } from "./connection.ts";

export interface Row {
  path: Path;
  /** By column. */
  cells: (Cell | undefined)[];
}

export function rowsOf(cells: readonly Cell[]): Row[] {
  const rows = new Map<string, Row>();
  for (const cell of cells) {
    const name = cell.path.join();
    const row = rows.get(name) ?? { path: cell.path, cells: [] };
    row.cells[cell.column] = cell;
    rows.set(name, row);
  }
  return [...rows.values()];
}

export interface RowQuery {
  columns: readonly number[];
  parent?: Path;
  offset?: number;
  limit?: number;
}

/** One level of a model that holds still, and how many rows that level has. It leaves the model monitored. */
export async function readRows(
  connection: Connection,
  model: string,
  { columns, parent = [], offset = 0, limit = Number.POSITIVE_INFINITY }: RowQuery,
  operation: Operation,
): Promise<{ rows: Row[]; total: number }> {
  const counting = connection.batch().monitor(model);
  const counts = counting.counts(model, [parent]);
  await counting.send(operation);
  const total = Math.max(0, counts.value[0]?.rows ?? 0);
  const wanted = grid(parent, offset, Math.min(limit, total - offset), columns);
  if (wanted.length === 0) return { rows: [], total };
  const reading = connection.batch();
  const cells = reading.cells(model, wanted);
  await reading.send(operation);
  return { rows: rowsOf(cells.value), total };
}
