// Most forms tie no label to its field, so a label belongs to the field that a person would read it with.
import {
  intersection,
  type Operation,
  type Rect,
  type Role,
  type UiDriver,
  type UiElement,
} from "@qt-mcp-hub/protocol";
import { canBeSeen } from "../describe.ts";
import { bottomOf, middleOf, rightOf } from "../geometry.ts";
import { groupBy, isPlaced, type Placed } from "./order.ts";

const FIELDS: readonly Role[] = ["textbox", "spinbox", "combobox", "slider", "progressbar", "list", "table", "tree"];
const TOGGLES: readonly Role[] = ["checkbox", "radio"];
const FRAMES: readonly Role[] = ["group", "dialog"];
const LABEL_ROLES: readonly Role[] = ["label", ...FRAMES, ...FIELDS, ...TOGGLES];

const OVERLAP = 4;
const MAX_GAP_BESIDE = 400;
const MAX_GAP_ABOVE = 24;
/** Added to the gap, so that beside beats above, and a sibling beats a stranger. */
const ABOVE = 1_000;
const STRANGER = 10_000;
/** In pixels. It must exceed the range of gaps above, so that the two ends of that range find every band in it. */
const BAND = 64;
const MOST_BANDS = 100;

/** Whether it has no caption of its own. */
export function isField({ role, text }: UiElement): boolean {
  return FIELDS.includes(role) || (TOGGLES.includes(role) && !text);
}

function gapBetween(label: Placed, field: Placed): number {
  const place = ({ rect }: Placed): Rect => (label.rightToLeft ? { ...rect, x: -rightOf(rect) } : rect);
  const [from, to] = [place(label), place(field)];
  const level = middleOf(from) >= to.y && middleOf(from) <= bottomOf(to);
  const beside = to.x - rightOf(from);
  if (level && beside >= -OVERLAP && beside <= MAX_GAP_BESIDE) return beside;
  const above = to.y - bottomOf(from);
  const aligned = Math.abs(from.x - to.x) <= MAX_GAP_ABOVE;
  return aligned && above >= -OVERLAP && above <= MAX_GAP_ABOVE ? ABOVE + above : Infinity;
}

function separation(label: Placed, field: Placed, frames: readonly Placed[]): number {
  const gap = gapBetween(label, field);
  if (gap === Infinity || label.parentKey === field.parentKey) return gap;
  const parted = frames.some(({ rect }) => !intersection(rect, label.rect) !== !intersection(rect, field.rect));
  return parted ? Infinity : STRANGER + gap;
}

/** A label does not reach across a field on its line, even if only the farther one is its sibling. */
function standsBetween(other: Placed, label: Placed, field: Placed): boolean {
  const far = gapBetween(label, field);
  return (
    far < ABOVE && other.offscreen === label.offscreen && gapBetween(label, other) + other.rect.width <= far + OVERLAP
  );
}

/** Gives the fields at a label's height or just below it, in their order, so that pairing is not quadratic. */
function fieldsByHeight(fields: readonly Placed[]): (label: Placed) => Placed[] {
  const bandOf = (y: number): number => Math.floor(y / BAND);
  const bands = new Map<number, number[]>();
  const tall: number[] = [];
  for (const [index, { rect }] of fields.entries()) {
    const [first, last] = [bandOf(rect.y), bandOf(bottomOf(rect))];
    if (last - first > MOST_BANDS) tall.push(index);
    else for (let band = first; band <= last; band++) bands.get(band)?.push(index) ?? bands.set(band, [index]);
  }
  return ({ rect }) => {
    const heights = [middleOf(rect), bottomOf(rect) - OVERLAP, bottomOf(rect) + MAX_GAP_ABOVE];
    const near = new Set([...tall, ...heights.flatMap((y) => bands.get(bandOf(y)) ?? [])]);
    return [...near].sort((a, b) => a - b).flatMap((index) => fields[index] ?? []);
  };
}

/** Each label offers itself to its nearest field, and each field takes the nearest offer. By the field's key. */
export function pairLabels(elements: readonly UiElement[]): Map<string, UiElement> {
  const offers = new Map<string, { label: UiElement; separation: number }>();
  const shown = elements.filter(isPlaced).filter(canBeSeen);
  for (const neighbours of groupBy(shown, (element) => element.windowKey).values()) {
    const fieldsNear = fieldsByHeight(neighbours.filter(isField));
    const frames = neighbours.filter(({ role }) => FRAMES.includes(role));
    for (const label of neighbours) {
      if (label.role !== "label" || !label.text) continue;
      let best = { key: "", separation: Infinity };
      const candidates = fieldsNear(label)
        .map((field) => ({ field, apart: separation(label, field, frames) }))
        .filter(({ apart }) => apart < Infinity);
      for (const { field, apart } of candidates) {
        if (apart >= best.separation || candidates.some((other) => standsBetween(other.field, label, field))) continue;
        best = { key: field.key, separation: apart };
      }
      if (best.separation < (offers.get(best.key)?.separation ?? Infinity)) {
        offers.set(best.key, { label, separation: best.separation });
      }
    }
  }
  return new Map([...offers].map(([key, offer]) => [key, offer.label]));
}

export function withLabels(elements: readonly UiElement[], pairs = pairLabels(elements)): UiElement[] {
  return elements.map((element) => {
    const label = element.label ?? pairs.get(element.key)?.text;
    return label === element.label ? element : { ...element, label };
  });
}

/** The visible labels and fields of some windows, with every field labelled that can be. */
export async function labelledFields(
  ui: UiDriver,
  windowKeys: Iterable<string>,
  operation: Operation,
): Promise<UiElement[]> {
  const found: UiElement[][] = [];
  for (const root of new Set(windowKeys)) {
    found.push(withLabels((await ui.query({ root, visible: true, roles: LABEL_ROLES }, operation)).elements));
  }
  return found.flat();
}

/** Looks up the labels of the fields that have no other name. It walks their windows. */
export async function labelUnnamed(
  ui: UiDriver,
  elements: readonly UiElement[],
  operation: Operation,
): Promise<UiElement[]> {
  const unnamed = elements.filter((each) => each.visible && isField(each) && !each.label && !each.objectName);
  const fields = await labelledFields(
    ui,
    unnamed.map((each) => each.windowKey),
    operation,
  );
  const labels = new Map(fields.map((field) => [field.key, field.label]));
  return elements.map((element) => ({ ...element, label: element.label ?? labels.get(element.key) }));
}
