import type { UiElement } from "@qt-mcp-hub/protocol";
import { goneError } from "../../probe/keys.ts";
import type { Look } from "../look.ts";
import { type Entry, entriesOf } from "./bars.ts";
import { type Spot, ViewRows } from "./rows.ts";
import { Survey, type Widget } from "./survey.ts";

/** What a key stands for: a widget, or one of its entries, rows or cells. */
export interface Target {
  survey: Survey;
  widget: Widget;
  entry?: Entry;
  cell?: Spot & { rows: ViewRows };
}

export async function targetOf(look: Look, key: string, opened?: Survey): Promise<Target> {
  const survey = opened ?? (await Survey.open(look));
  const { id, part } = await look.resolve(key);
  const widget = await survey.need(id);
  // Another object may have taken the address while this one was looked up.
  await look.resolve(key);
  if (part.length === 0) return { survey, widget };
  if (part[0] === "row") {
    const rows = await ViewRows.open(survey, widget);
    return { survey, widget, cell: { ...(await rows.spotOf(part)), rows } };
  }
  const entry = (await entriesOf(survey, widget)).find(({ element }) => element.key === key);
  if (!entry) throw goneError();
  return { survey, widget, entry };
}

export async function elementOf({ survey, widget, entry, cell }: Target): Promise<UiElement> {
  return entry?.element ?? (cell ? cell.rows.element(cell) : survey.element(widget));
}
