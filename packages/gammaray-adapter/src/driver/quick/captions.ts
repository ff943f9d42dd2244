// The texts by which an item can be found.
import { type UiElement, unlessGone } from "@qt-mcp-hub/protocol";
import { type Answer, type Batch, grid } from "../../probe/batch.ts";
import { Column, type SelectionWay } from "../../probe/properties.ts";
import type { Cell } from "../../wire/cells.ts";
import type { Handle, Look } from "../look.ts";
import { withoutMarkup } from "../text.ts";
import type { Values } from "../values.ts";
import { INTERACTIVE } from "./kinds.ts";
import { itemHandle } from "./stage.ts";
import type { Item } from "./structure.ts";

export type Hints = Pick<UiElement, "tooltip" | "accessibleName">;

/** Attached objects are the last rows of an item's properties, and follow this one. */
const LAST_PROPERTY = "window";
const ATTACHED_ROWS = 8;
/** `ToolTip.text` and `Accessible.name` are among their objects' first rows. Reading a later one builds a tooltip. */
const HINT_ROWS = 2;
const HINTS = [
  { field: "tooltip", attached: /ToolTip/, property: "text" },
  { field: "accessibleName", attached: /Accessible/, property: "name" },
] as const;

const lastRows = new WeakMap<Look["memory"], Map<string, number>>();

async function lastRowOf(look: Look, handle: Handle): Promise<number | undefined> {
  const rows = lastRows.get(look.memory) ?? new Map<string, number>();
  lastRows.set(look.memory, rows);
  if (!rows.has(handle.className)) {
    const row = (await look.readAll([handle], [LAST_PROPERTY]))[0]?.all.get(LAST_PROPERTY)?.path[0];
    if (row !== undefined) rows.set(handle.className, row);
  }
  return rows.get(handle.className);
}

/** Reads properties of many items, and with the same selections what controls and images have attached. */
export async function readWithHints(
  look: Look,
  items: readonly Item[],
  names: (item: Item) => readonly string[],
  wantsHints: (item: Item) => boolean,
): Promise<({ values: Values; hints: Hints } | undefined)[]> {
  const tails = new Map<Item, Answer<Cell[]>>();
  const handles: (Handle & { item: Item })[] = [];
  for (const item of items) {
    const handle = itemHandle(look, item.node);
    const hinted = wantsHints(item) && (INTERACTIVE.includes(item.role) || item.role === "image");
    const last = hinted ? await lastRowOf(look, handle) : undefined;
    const select = (batch: Batch, way: SelectionWay): Answer<boolean> => {
      // Attached properties are listed as of the selection.
      const selected = handle.select(batch, hinted && way === "kept" ? "by_row" : way);
      if (last !== undefined) {
        tails.set(item, batch.cells(`${handle.base}.properties`, grid([], last + 1, ATTACHED_ROWS, [Column.name])));
      }
      return selected;
    };
    handles.push({ ...handle, item, select });
  }
  const read = await look.readAll(handles, ({ item }) => names(item));
  const results: ({ values: Values; hints: Hints } | undefined)[] = [];
  for (const [index, item] of items.entries()) {
    const hints: Hints = {};
    for (const { field, attached, property } of HINTS) {
      const row = tails.get(item)?.value.find(({ text }) => attached.test(text));
      const below = row && (await unlessGone(look.below(itemHandle(look, item.node), [row.path], HINT_ROWS, 1)));
      hints[field] = withoutMarkup(below?.[0]?.text(property) ?? "") || undefined;
    }
    const values = read[index];
    results.push(values && { values, hints });
  }
  return results;
}
