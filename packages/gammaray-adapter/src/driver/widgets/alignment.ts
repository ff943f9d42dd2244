// Ties what a view paints to the rows of its model, by their texts.
import type { Rect } from "@qt-mcp-hub/protocol";
import type { Path } from "../../wire/cells.ts";
import type { DataRow } from "../models.ts";
import { isDrawnAs } from "../text.ts";
import type { Painted } from "./paint.ts";

export interface ShownRow {
  row: DataRow;
  /** By column, for the cells that have a text and are on screen. */
  areas: Map<number, Rect>;
}

const STARTS_TRIED = 50;

export function comparePaths(a: Path, b: Path): number {
  const level = a.findIndex((row, index) => row !== b[index]);
  return level < 0 || level >= b.length ? a.length - b.length : (a[level] ?? 0) - (b[level] ?? 0);
}

/** The cells that lie side by side. */
export function linesOf(painted: readonly Painted[]): Painted[][] {
  const lines: Painted[][] = [];
  for (const cell of painted.toSorted((a, b) => a.area.y - b.area.y || a.area.x - b.area.x)) {
    const line = lines.at(-1);
    if (line?.[0] && cell.area.y < line[0].area.y + line[0].area.height / 2) line.push(cell);
    else lines.push([cell]);
  }
  return lines;
}

function areasIn(line: readonly Painted[], row: DataRow): Map<number, Rect> {
  const areas = new Map<number, Rect>();
  for (const { texts, area } of line) {
    const forms = [texts.join(""), ...texts.slice(0, 1)];
    const column = row.cells.findIndex(
      (cell, index) => !areas.has(index) && forms.some((drawn) => isDrawnAs(cell, drawn)),
    );
    if (column >= 0) areas.set(column, area);
  }
  return areas;
}

/** Rows are skipped where they are hidden or their parent is collapsed, so a line takes the next row that fits it best. */
function alignFrom(
  lines: readonly Painted[][],
  rows: readonly DataRow[],
  start: number,
): { shown: ShownRow[]; score: number } {
  const shown: ShownRow[] = [];
  let [next, score] = [start, 0];
  for (const line of lines) {
    const before = shown.at(-1);
    const indent = (line[0]?.area.x ?? 0) - (before?.areas.get(0)?.x ?? Number.NaN);
    for (let at = next, row = rows[at]; row; row = rows[++at]) {
      // A child is indented, so a namesake at the same level is not it.
      if (before && indent <= 0 && row.path.length > before.row.path.length) continue;
      const areas = areasIn(line, row);
      if (areas.size * 2 <= line.length && !(at === next && areas.size > 0)) continue;
      shown.push({ row, areas });
      [next, score] = [at + 1, score + areas.size];
      break;
    }
  }
  return { shown, score };
}

/** `rows` are in the order of the view. Among equally good fits, the one that starts nearest to `expected` wins. */
export function align(lines: readonly Painted[][], rows: readonly DataRow[], expected: number): ShownRow[] {
  const cells = lines.reduce((sum, line) => sum + line.length, 0);
  const starts = [...rows.keys()].filter((at) =>
    lines.slice(0, 2).some((line) => rows[at] && areasIn(line, rows[at]).size > 0),
  );
  let best = { shown: [] as ShownRow[], score: 0 };
  for (const start of starts.sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected)).slice(0, STARTS_TRIED)) {
    const fit = alignFrom(lines, rows, start);
    if (fit.score > best.score) best = fit;
    if (best.score === cells) break;
  }
  return best.shown;
}
