// Input to widgets and their windows.

import {
  type Gesture,
  HubError,
  type KeyStroke,
  type Point,
  unlessGone,
  type WindowChange,
} from "@qt-mcp-hub/protocol";
import { arg } from "../../wire/arguments.ts";
import { chainOf } from "../chain.ts";

import { BareEvent, gesticulate, Key, plainKey, pressKeys, sendBare, sendMouse } from "../input.ts";
import { addressOf, type Look } from "../look.ts";
import { invoke } from "../methods.ts";
import { rowAt } from "../models.ts";
import { ACTIVATION_MS, NEEDS_CALLS, POPUPS_NEED_KEYS, unsupported } from "../toolkit.ts";
import { aimAt, WIDGET_VIEW } from "./aim.ts";
import { openPopup, pointOf } from "./reach.ts";
import type { Spot, ViewRows } from "./rows.ts";
import { type Survey, type Widget, windowOf } from "./survey.ts";
import { type Target, targetOf } from "./target.ts";

/** Qt::WindowActive */
const ACTIVE = 8;
/** Qt::ExtraButton24: a press of it gives the focus, and no widget acts on it. */
const UNUSED_BUTTON = 0x4000000;
/** Qt::ClickFocus */
const CLICK_FOCUS = 2;
const DEEPEST_MENU = 20;

async function needPoint(target: Target, position?: Point): Promise<Point> {
  const point = await pointOf(target, position);
  if (!point) throw new HubError("NOT_ACTIONABLE", "It has moved out of view.", { reason: "offscreen" });
  return point;
}

async function close(survey: Survey, window: Widget): Promise<void> {
  await aimAt(survey, window);
  await sendBare(survey.look, WIDGET_VIEW, BareEvent.close);
}

/** Closes the open popups that lie above a window. */
export async function closePopupsAbove(survey: Survey, window: Widget | undefined): Promise<void> {
  for (let level = 0; level < DEEPEST_MENU; level++) {
    const popup = await openPopup(survey);
    if (!popup || popup === window) return;
    await close(survey, popup);
  }
}

/**
 * Before 3.3 the probe's mouse events have no true place on the screen, by which popups judge them. So on every probe
 * an entry is chosen with the keys. `steps` counts from the first entry.
 */
export async function chooseInMenu(survey: Survey, menu: Widget, steps: number, open = true): Promise<void> {
  const { look } = survey;
  await closePopupsAbove(survey, menu);
  const view = await aimAt(survey, menu);
  // The mouse leaving takes the highlight away, after which Down starts at the top.
  await sendBare(look, WIDGET_VIEW, BareEvent.leave);
  await pressKeys(
    look,
    view,
    [...Array<number>(steps + 1).fill(Key.down), ...(open ? [Key.return] : [])].map(plainKey),
  );
}

export async function chooseInPopupList(survey: Survey, rows: ViewRows, { row }: Spot): Promise<void> {
  const { look } = survey;
  const view = await aimAt(survey, rows.view);
  if (survey.is(rows.view, "QComboBoxListView")) await pressKeys(look, view, [plainKey(Key.home)]);
  for (let left = await rows.model.count([]); !(await rowAt(rows.model, row.path))?.selected; left--) {
    if (left < 0) throw new HubError("NOT_ACTIONABLE", "The keys do not lead to that entry.", { reason: "disabled" });
    await pressKeys(look, view, [plainKey(Key.down)]);
  }
  await pressKeys(look, view, [plainKey(Key.return)]);
}

export async function pointAt(target: Target, gesture: Gesture, end?: Point): Promise<void> {
  const { survey, widget, entry, cell } = target;
  const isClick = gesture.kind === "click" && gesture.button === "left";
  if (entry && survey.is(widget, "QMenu") && (isClick || gesture.kind === "move"))
    return chooseInMenu(survey, widget, entry.index, isClick);
  const inPopup = (await openPopup(survey)) === windowOf(widget);
  if (isClick && cell && inPopup) return chooseInPopupList(survey, cell.rows, cell);
  // A harmless call tells probe 3.1 from the later ones.
  if (inPopup && widget.parent && !(await invoke(survey.look, widget, "update"))) {
    throw unsupported(POPUPS_NEED_KEYS);
  }
  if (survey.is(widget, "QMenuBar")) await closePopupsAbove(survey, undefined);
  const at = await needPoint(target, gesture.position);
  await gesticulate(survey.look, await aimAt(survey, widget), gesture, at, { end });
}

export async function pointer(look: Look, key: string, gesture: Gesture): Promise<void> {
  if (gesture.kind !== "drag") return pointAt(await targetOf(look, key), gesture);
  const other = await targetOf(look, gesture.to.key);
  const end = await needPoint(other, gesture.to.position);
  const target = await targetOf(look, key, other.survey);
  if (windowOf(other.widget) !== windowOf(target.widget))
    throw unsupported("The probe cannot drag from one window to another.");
  await pointAt(target, gesture, end);
}

/** A change of state to "active" is the one way to `activateWindow` that needs no method call. */
async function activate(survey: Survey, window: Widget): Promise<void> {
  const { look } = survey;
  const isActive = async () =>
    (await look.read(survey.application, "activeWindow")).object("activeWindow")?.address === addressOf(window);
  if ((await openPopup(survey)) || (await isActive())) return;
  look.commit();
  const state = (await look.read(window, "windowState")).number("windowState") & ~ACTIVE;
  for (const next of [state, state | ACTIVE]) await look.setExtra(window, "windowState", arg.int(next));
  await look.until(ACTIVATION_MS, isActive);
}

async function focusWidget(survey: Survey, widget: Widget): Promise<void> {
  const { look } = survey;
  await activate(survey, windowOf(widget));
  const values = await look.read(widget, "focus", "focusPolicy", "cursorPosition");
  if (values.flag("focus") || !widget.parent || (await invoke(look, widget, "setFocus"))) return;
  await survey.read([widget]);
  const { seen } = survey.place(widget);
  const view = await aimAt(survey, widget);
  const hasFocus = async () => (await look.read(widget, "focus")).flag("focus");
  look.commit();
  if (seen && values.number("focusPolicy") & CLICK_FOCUS) {
    // The corner is the frame's, so the press selects no row.
    const press = { position: { x: seen.x, y: seen.y }, button: UNUSED_BUTTON, modifiers: 0 };
    await sendMouse(look, view, { ...press, kind: "press", buttons: UNUSED_BUTTON });
    await sendMouse(look, view, { ...press, kind: "release", buttons: 0 });
    if (values.has("cursorPosition"))
      await look.set(widget, "cursorPosition", arg.int(values.number("cursorPosition")));
  }
  if (await hasFocus()) return;
  const holder = await survey.follow(survey.application, "focusWidget");
  if (holder && chainOf(holder).includes(widget)) return;
  throw unsupported(
    `This widget does not take the focus from the mouse. ${NEEDS_CALLS} Move the focus there with Tab.`,
  );
}

export async function focus(look: Look, key: string): Promise<void> {
  const target = await targetOf(look, key);
  if (target.cell && !target.cell.row.selected) await pointAt(target, { kind: "click", button: "left", modifiers: 0 });
  if (!target.survey.is(target.widget, "QMenu")) await focusWidget(target.survey, target.widget);
}

export async function keys(look: Look, windowKey: string, strokes: readonly KeyStroke[]): Promise<void> {
  const { survey, widget } = await targetOf(look, windowKey);
  await activate(survey, widget);
  await pressKeys(look, await aimAt(survey, widget), strokes);
}

/** `valueChanged` has been emitted in any case, and is what most applications follow. */
export async function finishEdit(look: Look, key: string): Promise<void> {
  const { survey, widget } = await targetOf(look, key);
  await invoke(look, widget, survey.is(widget, "QAbstractSlider") ? "sliderReleased" : "editingFinished");
}

export async function changeWindow(look: Look, key: string, change: WindowChange): Promise<void> {
  const { survey, widget: window } = await targetOf(look, key);
  const geometry = (await look.read(window, "geometry")).rect("geometry");
  if (change.kind === "activate") return activate(survey, window);
  if (change.kind === "accept") {
    if (await invoke(look, window, "accept")) return;
    throw unsupported(`${NEEDS_CALLS} Click the dialog's button instead.`);
  }
  look.commit();
  if (change.kind === "resize") return look.set(window, "size", arg.size(change.size));
  if (change.kind === "move") return look.set(window, "geometry", arg.rect({ ...geometry, ...change.position }));
  // A dialog takes the request to close as a rejection.
  await close(survey, window);
  if (change.kind !== "close" || !change.force) return;
  await unlessGone(look.set(window, "visible", arg.bool(false)));
}
