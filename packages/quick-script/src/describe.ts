// Elements for items, windows, and objects that are in no scene.
import type { Rect } from "@qt-mcp-hub/protocol";
import { accessibleNameOf, labelOf, placeholderOf, repeats, textOf, tooltipOf } from "./captions.ts";
import { columnTitleOf } from "./columns.ts";
import type { Element, WindowElement } from "./element.ts";
import { iconOf, isClickable, nameOf } from "./icons.ts";
import { keyOf } from "./keys.ts";
import type { Known } from "./objects.ts";
import { isClippedAway, isEmpty, overlaps, placeOf } from "./places.ts";
import { numberOf, stringOf, Visibility, WindowType } from "./qt.ts";
import { isPopupWindow, type Scene, scenes, windowCorner } from "./scenes.ts";
import { chainOf, type Node } from "./tree.ts";

const RIGHT_TO_LEFT = 1;
const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };
const WINDOW_KINDS: Record<number, string> = { 3: "dialog", 5: "dialog", 9: "popup", 13: "tooltip", 15: "splash" };
const STATES: Record<number, string> = {
  [Visibility.minimized]: "minimized",
  [Visibility.maximized]: "maximized",
  [Visibility.fullScreen]: "fullscreen",
};

export function keyOfNode(node: Node): string {
  return keyOf(node.subject, node.isPopup ? "" : placeOf(node).slot);
}

function isMirrored(label: Node, scene: Scene | undefined): boolean {
  const direction = label.parent?.item.effectiveLayoutDirection;
  if (direction !== undefined) return direction === RIGHT_TO_LEFT;
  for (const known of [...chainOf(label).map((each) => each.known), scene?.known]) {
    const mirroring = known?.attached("QQuickLayoutMirroringAttached");
    if (mirroring && (known === label.known || mirroring.childrenInherit)) return mirroring.enabled === true;
  }
  return false;
}

/** A library such as Kirigami builds its controls from many named items that mean nothing to the application. */
function isDecorative(node: Node, scene: Scene | undefined): boolean {
  const [file, main] = [node.known.file, scene?.known.file];
  if (!file || !main || file.startsWith(main.slice(0, main.lastIndexOf("/") + 1))) return false;
  return !isClickable(node);
}

/** The window that something belongs to while it is in none. */
function homeOf(known: Known): string {
  const all = scenes().filter((scene) => !isPopupWindow(scene));
  return (all.find(({ windowKey }) => windowKey === known.windowKey) ?? all[0])?.windowKey ?? known.windowKey;
}

export function describe(node: Node, scene: Scene | undefined): Element {
  const { item, object, subject, role } = node;
  const { rect, room, visible } = placeOf(node);
  const windowKey = scene ? scene.windowKey : homeOf(subject);
  subject.windowKey = windowKey;
  const element: Element = {
    key: keyOfNode(node),
    parent_key: node.holder ? keyOfNode(node.holder) : (scene?.key ?? windowKey),
    window_key: windowKey,
    role,
    class_name: subject.type.name,
    object_name: nameOf(node) || undefined,
    text: textOf(node) || undefined,
    label: (role === "cell" ? columnTitleOf(node) : labelOf(node)) || undefined,
    placeholder: placeholderOf(node) || undefined,
    tooltip: tooltipOf(node) || undefined,
    accessible_name: accessibleNameOf(node) || undefined,
    source: node.known.source() || undefined,
    visible,
    enabled: item.enabled !== false && scene?.widget?.enabled !== false,
    rect: scene?.widget ? { ...rect, x: rect.x + scene.offset.x, y: rect.y + scene.offset.y } : rect,
  };
  if (element.text === undefined && role !== "generic") element.icon = iconOf(node) || undefined;
  if (visible && !isEmpty(rect) && !overlaps(rect, room)) element.offscreen = true;
  if (visible && isClippedAway(node)) element.clipped_away = true;
  if ((role === "generic" || role === "image") && isDecorative(node, scene)) element.decorative = true;
  if (role === "label" && isMirrored(node, scene)) element.right_to_left = true;
  if (item.activeFocus) element.focused = true;
  if (node.view?.is.QQuickTreeView && item.hasChildren && item.isTreeNode) element.expanded = item.expanded === true;
  node.kind.state?.(object, element);
  return element;
}

export function describeObject(known: Known): Element {
  const key = keyOf(known);
  return {
    key,
    window_key: key,
    role: "object",
    class_name: known.type.name,
    object_name: known.name() || known.contextName,
    source: known.source() || undefined,
    address: known.address,
    visible: false,
    enabled: !known.type.is.QQuickAction || known.object.enabled === true,
    rect: NOWHERE,
  };
}

/** A closed popup. */
export function describeLoose(known: Known): Element {
  const { object, type } = known;
  const windowKey = homeOf(known);
  const element: Element = {
    key: keyOf(known),
    parent_key: windowKey,
    window_key: windowKey,
    role: type.kind.role,
    class_name: type.name,
    object_name: known.name() || undefined,
    text: type.kind.text?.(object) || undefined,
    visible: false,
    enabled: object.enabled !== false,
    rect: NOWHERE,
  };
  type.kind.state?.(object, element);
  return element;
}

export function describeWindow(scene: Scene): WindowElement {
  const { window, known, key, shown } = scene;
  const modal = window.modality !== 0;
  const owned = Boolean(window.transientParent);
  const plainKind = modal ? "dialog" : owned ? "window" : "main";
  const kind = WINDOW_KINDS[window.flags & WindowType.mask] ?? plainKind;
  return {
    key,
    window_key: key,
    role: kind === "dialog" ? "dialog" : "window",
    class_name: known.type.name,
    object_name: known.name() || undefined,
    // A GammaRay probe adds this to every title.
    // https://github.com/KDAB/GammaRay/blob/v3.4.0/plugins/guisupport/guisupport.cpp#L124
    text: stringOf(window.title).replace(/ ?\(Injected by GammaRay\)/g, "") || undefined,
    visible: shown,
    enabled: true,
    rect: { x: 0, y: 0, width: window.width, height: window.height },
    kind,
    modal,
    owned: owned || undefined,
    active: window.active === true,
    position: windowCorner(scene),
    state: STATES[window.visibility] ?? "normal",
    minimum_size: { width: numberOf(window.minimumWidth), height: numberOf(window.minimumHeight) },
    maximum_size: { width: numberOf(window.maximumWidth), height: numberOf(window.maximumHeight) },
  };
}

/** The window, or the widget that shows it. */
export function describeScene(scene: Scene): Element {
  return scene.widget ?? describeWindow(scene);
}

/** The element that an item is, or is part of. */
export function describeAround(node: Node | undefined, scene: Scene): Element {
  let listed = node?.listed ? node : node?.holder;
  if (listed && repeats(listed)) listed = listed.holder;
  return listed ? describe(listed, scene) : describeScene(scene);
}
