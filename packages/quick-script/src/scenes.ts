// Qt Quick's windows.
import type { Point } from "@qt-mcp-hub/protocol";
import type { Element } from "./element.ts";
import { keyOf } from "./keys.ts";
import { type Known, know } from "./objects.ts";
import { invoke, isAlive, type QuickWindow, Visibility, WindowType } from "./qt.ts";
import { ask, askBridge, related, type Steps, session, unlessGone, until, write } from "./session.ts";
import { chainOf, childrenOf, type Node, nodeOf } from "./tree.ts";

const FRAME_MS = 250;
const ACTIVATION_MS = 500;
const DRAWN = Symbol("drawn");

/** A QQuickWindow at one moment. */
export interface Scene {
  readonly window: QuickWindow;
  readonly known: Known;
  readonly root: Node;
  /** The QQuickWidget or window container that shows it. Its items are then elements of that widget's window. */
  readonly widget: Element | undefined;
  /** Of the element that holds its topmost items, and of their window. */
  readonly key: string;
  readonly windowKey: string;
  /** Of its corner in that window. */
  readonly offset: Point;
  readonly shown: boolean;
}

let current: Scene[] = [];
let listedAt = -1;

function sceneOf(window: QuickWindow): Scene {
  const known = know(window);
  // An ApplicationWindow's `contentItem` is further down.
  const root = chainOf(nodeOf(window.contentItem)).pop() as Node;
  root.known.collectable ||= known.collectable;
  const widgetKey = ask("widget", window);
  if (widgetKey === null) {
    const key = keyOf(known);
    const offset = { x: 0, y: 0 };
    return { window, known, root, widget: undefined, key, windowKey: key, offset, shown: window.visible };
  }
  const widget = askBridge<Element>("element", { key: widgetKey });
  const { key, window_key: windowKey, rect: offset, visible: shown } = widget;
  return { window, known, root, widget, key, windowKey, offset, shown };
}

export function scenes(): Scene[] {
  if (listedAt !== session.moment) {
    current = (related("windows", null) as QuickWindow[])
      .filter((window) => window?.contentItem)
      .map((window) => unlessGone(() => sceneOf(window)))
      .filter((scene) => scene !== undefined);
    listedAt = session.moment;
  }
  return current;
}

/** Between requests, the script must not keep alive a window that the application has dropped. */
export function forgetScenes(): void {
  current = [];
  listedAt = -1;
}

/** Undefined for an item that is in no window, as it is while its popup is closed. */
export function sceneWith(node: Node): Scene | undefined {
  let root = node;
  while (root.parent) root = root.parent;
  return scenes().find((scene) => scene.root === root);
}

/** On the screen, of the window that its items are elements of. A contained window's `x` and `y` are not. */
export function windowCorner({ root, offset }: Scene): Point {
  const { x, y } = invoke<Point>(root.item, "mapToGlobal", 0, 0);
  return { x: Math.round(x - offset.x), y: Math.round(y - offset.y) };
}

export function isPopupWindow({ known }: Scene): boolean {
  return known.type.is.QQuickPopupWindow === true;
}

/** It takes the application's keys and presses for as long as it is open. */
export function grabsInput({ window, shown }: Scene): boolean {
  return shown && (window.flags & WindowType.mask) === WindowType.popup;
}

/**
 * From the bottom up. The engine's `sort` does not keep the order of equals.
 * https://github.com/qt/qtdeclarative/blob/v6.7.2/src/qml/jsruntime/qv4arraydata_p.h#L248
 */
export function inPaintOrder(nodes: readonly Node[]): readonly Node[] {
  if (nodes.length < 2 || nodes.every(({ item }) => item.z === 0)) return nodes;
  const ranked = nodes.map((node, index) => ({ node, index, z: node.item.z }));
  return ranked.sort((a, b) => a.z - b.z || a.index - b.index).map(({ node }) => node);
}

/** From the bottom up. */
export function openPopups(scene: Scene): Node[] {
  const overlay = childrenOf(scene.root).find(({ is }) => is.QQuickOverlay);
  const nodes = childrenOf(scene.root).concat(overlay ? inPaintOrder(childrenOf(overlay)) : []);
  return nodes.filter(({ isPopup, item }) => isPopup && item.visible);
}

/** Qt Quick lays out its items just before it draws them, so until then their geometry may be out of date. */
export function* nextFrame({ window, shown }: Scene): Steps {
  if (!shown || !isAlive(window) || window.visibility === Visibility.minimized) return;
  const { visible } = window;
  let drawn = false;
  const note = (): void => {
    drawn = true;
  };
  window[DRAWN] = true;
  window.afterAnimating.connect(note);
  invoke(window, "update");
  yield* until(FRAME_MS, () => drawn || window.visible !== visible);
  if (isAlive(window)) window.afterAnimating.disconnect(note);
}

/** Waits for the first frame of each window that has just been shown. */
export function* firstFrames(): Steps {
  for (const scene of scenes()) if (!scene.window[DRAWN]) yield* nextFrame(scene);
}

/** After input, so that the next request finds everything in its place. */
export function* settle(window: QuickWindow | undefined): Steps {
  const scene = scenes().find((each) => each.window === window);
  if (scene) yield* nextFrame(scene);
}

/** Without a window manager no window is active, and shortcuts and the focus need one that is. True if refused. */
export function* activate(scene: Scene): Steps<boolean> {
  const { window } = scene;
  const type = window.flags & WindowType.mask;
  if (!scene.shown || type === WindowType.popup || type === WindowType.toolTip || ask("active", window)) return false;
  if (scenes().some(grabsInput) || ask("blocker", window) !== null) return false;
  ask("activate", window);
  const isActive = (): boolean => !isAlive(window) || ask("active", window);
  if (yield* until(ACTIVATION_MS, isActive)) return false;
  // A desktop may refuse to move the focus, and Wayland mostly does. See `requestActivate` in
  // https://github.com/qt/qtbase/blob/a374ab6ce9f01f1f559403ec377cde990a689890/src/plugins/platforms/wayland/plugins/shellintegration/xdg-shell/qwaylandxdgshell.cpp
  if (ask("assumeActive", window) && (yield* until(ACTIVATION_MS, isActive))) return false;
  write(scene.root.item, "focus", true);
  return true;
}
