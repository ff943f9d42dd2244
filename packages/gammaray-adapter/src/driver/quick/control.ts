// Input to Qt Quick items and windows.

import {
  type Gesture,
  HubError,
  type KeyStroke,
  type Point,
  unlessGone,
  type WindowChange,
} from "@qt-mcp-hub/protocol";
import { grid } from "../../probe/batch.ts";
import { goneError } from "../../probe/keys.ts";
import { Column } from "../../probe/properties.ts";
import { QUICK_VIEW } from "../../probe/quick.ts";
import { arg } from "../../wire/arguments.ts";
import { chainOf } from "../chain.ts";
import { centreOf, plus } from "../geometry.ts";
import {
  BareEvent,
  CLICK,
  gesticulate,
  Key,
  mayBeShortcut,
  plainKey,
  pressKeys,
  sendBare,
  strokesOf,
} from "../input.ts";
import type { Handle, Look } from "../look.ts";
import { invoke } from "../methods.ts";
import { ACTIVATION_MS, NEEDS_CALLS, POPUPS_NEED_KEYS, unsupported } from "../toolkit.ts";
import { materialize, reachItem } from "./reach.ts";
import { awaitFrame, itemHandle, POPUP_WINDOW, quickOf, type Stage } from "./stage.ts";
import { isOf } from "./structure.ts";
import { type ItemTarget, isItem, itemTargetOf, type Target, targetOf } from "./target.ts";

/** QWindow::Visibility */
const Visibility = { windowed: 2, fullScreen: 5 } as const;
/** QWindow has no more properties than this, and they come before those of its subclasses. */
const QWINDOW_ROWS = 24;
/** A popup may take this long to finish opening. */
const TRANSITION_MS = 3_000;
/** Qt::Horizontal */
const HORIZONTAL = 1;
/** More than Qt's distance for a double click. */
const TAPS_APART = 7;
const lastClicks = new WeakMap<Look["memory"], Point>();

function stageOfTarget({ scene }: Target): Stage {
  if (!scene) throw new HubError("NOT_ACTIONABLE", "It is in no window now.", { reason: "hidden" });
  return scene.stage;
}

async function spotOf(target: Target, position: Point | undefined): Promise<Point> {
  const { rect } = stageOfTarget(target).element;
  if (!isItem(target)) return position ?? (rect ? centreOf(rect) : { x: 0, y: 0 });
  const { scene, item } = await materialize(target);
  await scene.locate([item]);
  const spot = scene.spot(item, position);
  if (!spot) throw new HubError("NOT_ACTIONABLE", "It has moved out of view.", { reason: "offscreen" });
  return spot;
}

/**
 * The probe's events have no time, so a TapHandler takes any two clicks on one spot for a double tap. The second is
 * therefore made a little to the side, if the same items lie there.
 */
async function apartFromLastClick(look: Look, spot: Point): Promise<Point> {
  const last = lastClicks.get(look.memory);
  const isApart = ({ x, y }: Point): boolean => !last || Math.hypot(x - last.x, y - last.y) >= TAPS_APART;
  if (isApart(spot)) return spot;
  const itemsAt = async (point: Point): Promise<string> =>
    (await quickOf(look).view.elementsAt(point, look.operation)).all.map(({ address }) => address).join();
  const wanted = await itemsAt(spot);
  const beside = [TAPS_APART, -TAPS_APART].flatMap((by) => [plus(spot, { x: by, y: 0 }), plus(spot, { x: 0, y: by })]);
  for (const point of beside.filter(isApart)) if ((await itemsAt(point)) === wanted) return point;
  return spot;
}

/** A popup with a window of its own judges a press by its place on the screen, which probe 3.1 gets wrong. */
async function clickByKeys(look: Look, target: Target, gesture: Gesture): Promise<void> {
  const isButton = isOf(target.item, "QQuickAbstractButton");
  if (gesture.kind !== "click" || gesture.button !== "left" || !(isButton || target.item?.role === "textbox")) {
    throw unsupported(POPUPS_NEED_KEYS);
  }
  await focusTarget(look, target);
  if (isButton) await pressKeys(look, quickOf(look).view, strokesOf(" "));
}

/**
 * While the pointer is in the window, Qt Quick makes a hover event for each frame, which spoils a press that is still
 * waiting to be delivered. So the pointer leaves before it presses, unless the item shows only while it is hovered.
 */
async function pointAt(look: Look, target: Target, gesture: Gesture, end?: Point): Promise<void> {
  const { view } = quickOf(look);
  let spot = await spotOf({ ...target, scene: target.scene?.again() }, gesture.position);
  if (gesture.kind === "move" || gesture.kind === "wheel") return gesticulate(look, view, gesture, spot);
  const { handle: window } = stageOfTarget(target);
  // A harmless call tells probe 3.1 from the later ones.
  if (window.className === POPUP_WINDOW && !(await invoke(look, window, "requestUpdate"))) {
    return clickByKeys(look, target, gesture);
  }
  const anywhere = !gesture.position && target.item?.role !== "slider" && target.item?.role !== "scrollbar";
  if (anywhere && gesture.kind !== "drag") spot = await apartFromLastClick(look, spot);
  lastClicks.set(look.memory, spot);
  await sendBare(look, QUICK_VIEW, BareEvent.leave);
  const [after] = target.item ? await look.readAll([itemHandle(look, target.item.node)], ["visible"]) : [];
  await gesticulate(look, view, gesture, spot, { end, arrive: after?.flag("visible") === false });
  // A press makes an item hovered, and only a pointer that was seen there ends that by moving on.
  await gesticulate(look, view, { kind: "move", modifiers: 0 }, end ?? spot);
}

export async function pointer(look: Look, key: string, gesture: Gesture): Promise<void> {
  const other = gesture.kind === "drag" ? await targetOf(look, gesture.to.key) : undefined;
  const end = other && gesture.kind === "drag" ? await spotOf(other, gesture.to.position) : undefined;
  const target = await targetOf(look, key);
  if (other && stageOfTarget(other).element.key !== stageOfTarget(target).element.key) {
    throw unsupported("The probe cannot drag from one window to another.");
  }
  await pointAt(look, target, gesture, end);
}

/** Waits until a click would arrive at the item, and clicks it. */
export async function clickWhenReady(target: ItemTarget): Promise<void> {
  const { look, stage } = target.scene;
  let reason = "";
  const ready = await look.until(TRANSITION_MS, async () => {
    await awaitFrame(look, stage);
    reason = (await reachItem(target, { input: "pointer" })).obstacle?.kind ?? "";
    return reason === "";
  });
  if (!ready) throw new HubError("NOT_ACTIONABLE", `A click would not arrive there (${reason}).`, { reason });
  await pointAt(look, target, CLICK);
}

/** Sets each in turn, in one write. */
async function setVisibility(look: Look, { handle }: Stage, ...visibilities: number[]): Promise<void> {
  const model = `${handle.base}.properties`;
  const names = await look.ask(handle, (batch) => batch.cells(model, grid([], 0, QWINDOW_ROWS, [Column.name])));
  // QML's own `visibility` would from then on contradict `visible`.
  const path = names.value.find(({ text }) => text === "visibility")?.path;
  if (!path) return;
  await look.change(handle, (batch) => {
    for (const visibility of visibilities) {
      batch.setData(model, { path, column: Column.value }, arg.int(visibility));
    }
  });
}

async function activate(look: Look, stage: Stage): Promise<void> {
  const { handle, element } = stage;
  const isFocusWindow = async (): Promise<boolean> =>
    (await look.read(await look.application(), "focusWindow")).object("focusWindow")?.address ===
    handle.node.info.id.address;
  if (element.embedded || element.kind === "popup" || !element.visible || (await isFocusWindow())) return;
  look.commit();
  if (!(await invoke(look, handle, "requestActivate"))) {
    // No property activates a window. But going full screen does, and the window is back before it is drawn again.
    await setVisibility(look, stage, Visibility.fullScreen, stage.values.number("visibility"));
  }
  await look.until(ACTIVATION_MS, isFocusWindow);
}

/** What `forceActiveFocus` does. Qt allows it in any window while the application has no active one. */
async function takeFocus({ scene, item }: ItemTarget): Promise<boolean> {
  const { look } = scene;
  const handles = chainOf(item).map(({ node }) => itemHandle(look, node));
  const scopes = await look.readAll(handles, ["isFocusScope"]);
  look.commit();
  for (const [index, handle] of handles.entries()) {
    if (index === 0 || scopes[index]?.flag("isFocusScope")) await look.set(handle, "focus", arg.bool(true));
  }
  return (await look.read(itemHandle(look, item.node), "activeFocus")).flag("activeFocus");
}

async function focusTarget(look: Look, target: Target): Promise<void> {
  const stage = stageOfTarget(target);
  if (!isItem(target)) return activate(look, stage);
  const real = await materialize(target);
  if (await takeFocus(real)) return;
  await activate(look, stage);
  await takeFocus(real);
}

export async function focus(look: Look, key: string): Promise<void> {
  await focusTarget(look, await targetOf(look, key));
}

export async function keys(look: Look, windowKey: string, strokes: readonly KeyStroke[]): Promise<void> {
  const stage = stageOfTarget(await targetOf(look, windowKey));
  const focused = await look.follow(stage.handle, "activeFocusItem");
  if (focused) await look.learn([focused]);
  // A text field takes Ctrl+A itself.
  const editing = look.isA(focused?.node, "QQuickTextInput", "QQuickTextEdit");
  if (!focused || strokes.some((stroke) => mayBeShortcut(stroke) && !(editing && stroke.key === Key.a)))
    await activate(look, stage);
  await pressKeys(look, quickOf(look).view, strokes);
}

/** Without method calls, the control is set one step away and brought back by an arrow key. */
export async function finishEdit(look: Look, key: string): Promise<void> {
  const target = await itemTargetOf(look, key);
  const { object, item } = target;
  if (item.role !== "slider" && item.role !== "spinbox") return;
  if (await invoke(look, object, item.role === "slider" ? "moved" : "valueModified")) return;
  const values = await look.read(object, "value", "from", "to", "stepSize", "orientation");
  const [value, step] = [values.number("value"), values.number("stepSize") || 0.1];
  const fromBelow = value - step >= Math.min(values.number("from"), values.number("to"));
  const [more, less] =
    isOf(item, "QQuickSlider") && values.number("orientation") === HORIZONTAL
      ? [Key.right, Key.left]
      : [Key.up, Key.down];
  await focusTarget(look, target);
  await look.set(object, "value", arg.double(fromBelow ? value - step : value + step));
  await pressKeys(look, quickOf(look).view, [plainKey(fromBelow ? more : less)]);
  await unlessGone(look.set(object, "value", arg.double(value)));
}

async function closePopup(look: Look, target: Target, force: boolean): Promise<void> {
  const { object } = target;
  if (!isItem(target)) return;
  if (target.item.role === "dialog" && !(await invoke(look, object, "reject"))) {
    await focusTarget(look, target);
    await pressKeys(look, quickOf(look).view, [plainKey(Key.escape)]);
  }
  look.commit();
  if (force || target.item.role !== "dialog") await unlessGone(look.set(object, "visible", arg.bool(false)));
}

async function setAll(look: Look, object: Handle, values: Readonly<Record<string, number>>): Promise<void> {
  look.commit();
  for (const [name, value] of Object.entries(values)) await look.set(object, name, arg.int(Math.round(value)));
}

export async function changeWindow(look: Look, key: string, change: WindowChange): Promise<void> {
  const target = await targetOf(look, key);
  const { object, item, scene } = target;
  if (!scene) throw goneError();
  const { minimumSize: least, maximumSize: most, position } = scene.stage.element;
  if (change.kind === "activate") return item ? focusTarget(look, target) : activate(look, scene.stage);
  if ((change.kind === "resize" || change.kind === "move") && !item && scene.stage.element.state !== "normal") {
    look.commit();
    await setVisibility(look, scene.stage, Visibility.windowed);
  }
  if (change.kind === "resize") {
    // Without a window manager, nothing else holds a window to its limits.
    const side = (name: "width" | "height"): number =>
      item || !least || !most ? change.size[name] : Math.max(least[name], Math.min(most[name], change.size[name]));
    const size = { width: side("width"), height: side("height") };
    if (item) return setAll(look, object, size);
    look.commit();
    return look.setExtra(object, "geometry", arg.rect({ ...position, ...size }));
  }
  if (change.kind === "move") {
    if (item) throw unsupported("A popup lies where its window puts it. Set its x and y with qt_set_property.");
    look.commit();
    return look.setExtra(object, "position", arg.point(change.position));
  }
  if (change.kind === "accept") {
    if (await invoke(look, object, "accept")) return;
    throw unsupported(`${NEEDS_CALLS} Click the dialog's button instead.`);
  }
  const force = change.kind === "close" && change.force;
  if (item) return closePopup(look, target, force);
  await sendBare(look, QUICK_VIEW, BareEvent.close);
  if (force) await unlessGone(look.set(object, "visible", arg.bool(false)));
}
