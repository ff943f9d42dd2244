// Windows, and the popups that count as windows.
import type { Point } from "@qt-mcp-hub/protocol";
import { describe, describeWindow } from "./describe.ts";
import type { WindowElement } from "./element.ts";
import type { QObject } from "./host.ts";
import { focus } from "./keyboard.ts";
import { invoke, isAlive, numberOf, Visibility } from "./qt.ts";
import { activate, isPopupWindow, nextFrame, openPopups, type Scene, scenes, settle, windowCorner } from "./scenes.ts";
import { askBridge, enter, RequestError, type Steps, unsupported, write } from "./session.ts";
import { sceneOfKey, targetOf } from "./targets.ts";
import type { Node } from "./tree.ts";

const MAX_PIXELS = 8192 * 8192;

interface Change {
  key: string;
  kind: string;
  to?: Point;
  force?: boolean;
}

function popupWindow(popup: Node, scene: Scene): WindowElement {
  const element = describe(popup, scene);
  const corner = windowCorner(scene);
  const modal = popup.object.modal === true || (isPopupWindow(scene) && scene.window.modality !== 0);
  return {
    ...element,
    visible: true,
    kind: popup.is.QQuickToolTip ? "tooltip" : element.role === "dialog" ? "dialog" : "popup",
    modal: modal && element.role !== "menu",
    owned: true,
    active: popup.object.activeFocus === true,
    position: { x: corner.x + element.rect.x, y: corner.y + element.rect.y },
    state: "normal",
  };
}

export function windows({ include_hidden: hiddenToo }: { include_hidden?: boolean }): WindowElement[] {
  const found: WindowElement[] = [];
  scenes().forEach((scene) => {
    // A popup that has a window of its own is listed as the popup.
    if ((scene.shown || hiddenToo) && !scene.widget && !isPopupWindow(scene)) found.push(describeWindow(scene));
    if (scene.shown) found.push(...openPopups(scene).map((popup) => popupWindow(popup, scene)));
  });
  return found;
}

export function* capture({ window }: { window: string }): Steps {
  const scene = sceneOfKey(window);
  const { width, height } = scene.window;
  if (!(width > 0 && height > 0 && width * height <= MAX_PIXELS)) {
    throw new RequestError("INVALID_STATE", `A window of ${width}x${height} cannot be captured. Resize it first.`);
  }
  yield { capture: scene.known.address };
}

function placeGiven({ to }: Change): Point {
  if (to) return { x: Math.round(to.x), y: Math.round(to.y) };
  throw new RequestError("INVALID_ARGUMENT", "resize and move need `to`.");
}

function* resize(object: QObject, width: number, height: number): Steps {
  yield* enter(() => {
    write(object, "width", width);
    write(object, "height", height);
  });
}

function notDialog(): RequestError {
  return unsupported("Only a dialog can be accepted or rejected. Close this window instead.");
}

function* changePopup(popup: Node, change: Change): Steps {
  const { object } = popup;
  const { kind, force } = change;
  if (kind === "activate") yield* focus(change);
  else if (kind === "resize") yield* resize(object, placeGiven(change).x, placeGiven(change).y);
  else if (kind === "move")
    throw unsupported("A popup lies where its window puts it. Set its x and y with qt_set_property.");
  else if (popup.is.QQuickDialog) yield* enter(() => invoke(object, kind === "accept" ? "accept" : "reject"));
  else if (kind !== "close") throw notDialog();
  if (kind === "close" && (force || !popup.is.QQuickDialog) && object.visible)
    yield* enter(() => invoke(object, "close"));
}

function* closeWindow(window: QObject, force: boolean): Steps {
  yield* enter(() => invoke(window, "close"));
  if (!force || !window.visible) return;
  yield* enter(() => {
    invoke(window, "hide");
    try {
      invoke(window, "destroy");
    } catch {
      // Only a window that a script has made can be destroyed. Others belong to their file, their Loader or to C++.
    }
  });
}

function* changeScene(scene: Scene, change: Change): Steps {
  const { window } = scene;
  const { kind } = change;
  if (kind === "close") return yield* closeWindow(window, change.force ?? false);
  if (kind === "accept" || kind === "reject") throw notDialog();
  const restores =
    kind === "activate" ? window.visibility === Visibility.minimized : window.visibility > Visibility.windowed;
  if (restores) yield* enter(() => invoke(window, "showNormal"));
  if (!isAlive(window)) return;
  if (kind === "activate") {
    yield* enter(() => invoke(window, "raise"));
    yield* activate(scene);
    return;
  }
  const { x, y } = placeGiven(change);
  if (kind === "move") return yield* enter(() => invoke(window, "setGeometry", x, y, window.width, window.height));
  // Without a window manager, nothing else holds a window to its limits.
  const within = (wanted: number, side: string): number =>
    Math.max(numberOf(window[`minimum${side}`]), Math.min(numberOf(window[`maximum${side}`]), wanted));
  yield* resize(window, within(x, "Width"), within(y, "Height"));
  yield* nextFrame(scene);
}

export function* changeWindow(change: Change): Steps<object | undefined> {
  const kinds = ["resize", "move", "activate", "close", "accept", "reject"];
  if (!kinds.includes(change.kind))
    throw new RequestError("INVALID_ARGUMENT", `kind must be one of ${kinds.join(", ")}.`);
  const { node, scene, known } = targetOf(change.key);
  if (!scene && known.type.is.QQuickPopup && change.kind === "close") return undefined;
  const { window, widget, windowKey } = sceneOfKey(change.key);
  if (node?.isPopup) yield* changePopup(node, change);
  else if (widget)
    throw unsupported(
      `This item is in the window ${askBridge<WindowElement>("element", { key: windowKey }).class_name}. Name that.`,
    );
  else if (scene) yield* changeScene(scene, change);
  yield* settle(window);
  return undefined;
}
