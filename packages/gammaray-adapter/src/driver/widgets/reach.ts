// Whether input would arrive at a widget.

import { type Approach, intersection, type Point, type Reach, type Rect, type UiElement } from "@qt-mcp-hub/protocol";
import { arg } from "../../wire/arguments.ts";
import { chainOf } from "../chain.ts";
import { centreOf, contains, isEmpty, plus, scrollNeeded } from "../geometry.ts";
import { addressOf } from "../look.ts";
import type { Modality } from "./modality.ts";
import { widgetAt } from "./query.ts";
import { type Survey, type Widget, windowOf } from "./survey.ts";
import { elementOf, type Target } from "./target.ts";

/** These react only on their box and their text, which lie at the start. */
const TOGGLES = ["QCheckBox", "QRadioButton"];
const TOGGLE_INSET = 8;

/** Where a person would point at it, or where a position in it is. Undefined if that cannot be seen. */
export async function pointOf(target: Target, position?: Point): Promise<Point | undefined> {
  const { survey, widget, entry, cell } = target;
  const { rect, role } = await elementOf(target);
  const { seen } = survey.place(widget);
  if (rect && position) return [plus(position, rect)].find((point) => contains(seen, point));
  if (cell) return cell.rows.pointAt(cell);
  const shown = rect && intersection(rect, seen);
  if (!shown || entry) return shown && centreOf(shown);
  const middle = { x: Math.floor(centreOf(shown).x), y: Math.floor(centreOf(shown).y) };
  if (role === "group" && survey.values(widget).flag("checkable"))
    return plus({ x: TOGGLE_INSET, y: TOGGLE_INSET }, rect);
  if (!survey.is(widget, ...TOGGLES)) return middle;
  const mirrored = (await survey.look.read(widget, "layoutDirection")).text("layoutDirection") === "RightToLeft";
  return { ...middle, x: mirrored ? rect.x + rect.width - TOGGLE_INSET : rect.x + TOGGLE_INSET };
}

export async function openPopup(survey: Survey): Promise<Widget | undefined> {
  return survey.follow(survey.application, "activePopupWidget");
}

async function modalOver(survey: Survey, window: Widget, modality: Modality): Promise<Widget | undefined> {
  const visible = await survey.windows(false);
  await modality.update(survey, visible);
  const modal = (await modality.modalAmong(survey, visible)).at(-1);
  // A modal window blocks none of the windows that it owns, nor an open menu.
  for (let node = window.node.parent; node?.info && modal; node = node.parent) {
    if (node.info.id.address === addressOf(modal)) return undefined;
  }
  return modal === window || (await openPopup(survey)) === window || survey.is(window, "QMenu") ? undefined : modal;
}

async function scrollTo(survey: Survey, widget: Widget, position: Point | undefined): Promise<void> {
  const { look } = survey;
  for (const viewport of chainOf(widget.parent)) {
    const area = viewport.parent;
    if (
      !area ||
      !survey.is(area, "QScrollArea") ||
      viewport.listed ||
      viewport.node.info.objectName.endsWith("container")
    )
      continue;
    await survey.read([widget]);
    const { rect } = survey.place(widget);
    const wanted: Rect = position ? { ...plus(position, rect), width: 1, height: 1 } : rect;
    const needed = scrollNeeded(wanted, survey.place(viewport).rect);
    for (const [name, by] of [
      ["horizontalScrollBar", needed.x],
      ["verticalScrollBar", needed.y],
    ] as const) {
      const bar = by === 0 ? undefined : await look.follow(area, name);
      if (!bar) continue;
      await look.set(bar, "value", arg.int(Math.round((await look.read(bar, "value")).number("value") + by)));
      survey.forget();
    }
  }
  await survey.read([widget]);
}

export async function reach(target: Target, { input, position }: Approach, modality: Modality): Promise<Reach> {
  const { survey, widget, entry, cell } = target;
  const verdict = async (kind?: NonNullable<Reach["obstacle"]>["kind"], by?: Widget): Promise<Reach> => {
    const culprit: UiElement | undefined = by && (await survey.elementAround(by));
    return { element: await elementOf(target), obstacle: kind && { kind, by: culprit } };
  };
  const element = await elementOf(target);
  const outermostWithout = (flag: string) => chainOf(widget).findLast((each) => !survey.values(each).flag(flag));
  if (!element.visible)
    return verdict("hidden", outermostWithout("visible") ?? chainOf(widget).find((each) => survey.isParked(each)));
  if (!element.enabled) return verdict("disabled", outermostWithout("enabled"));
  const window = windowOf(widget);
  const modal = await modalOver(survey, window, modality);
  if (modal) return verdict("modal", modal);
  await scrollTo(survey, widget, entry || cell ? undefined : position);
  await cell?.rows.reveal(cell);
  // An entry of a menu is reached by keys, wherever it is drawn.
  if (input === "keyboard" || (entry && survey.is(widget, "QMenu"))) return verdict();
  if (isEmpty(survey.place(widget).rect)) return verdict("empty");
  const popup = await openPopup(survey);
  if (popup && popup !== window && !survey.is(widget, "QMenuBar")) return verdict("covered", popup);
  const point = await pointOf(target, position);
  if (!point)
    return verdict(
      "offscreen",
      entry || cell ? widget : chainOf(widget.parent).find((each) => survey.place(each).seen),
    );
  const hit = await widgetAt(survey, widget, point);
  return hit && !chainOf(hit).includes(widget) && !chainOf(widget).includes(hit) ? verdict("covered", hit) : verdict();
}
