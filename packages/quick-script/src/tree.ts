// Which items of a scene are elements. That depends only on classes, files and parents, so it is worked out once.
import type { Point, Role } from "@qt-mcp-hub/protocol";
import type { QObject } from "./host.ts";
import { CAPTIONED, CONTROLS, INTERACTIVE, type Kind } from "./kinds.ts";
import { type Known, know } from "./objects.ts";
import { type Item, isAlive, listOf } from "./qt.ts";
import { related } from "./session.ts";

export const OVERLAY_NAME = "qt_mcp_overlay";
const NODE = Symbol("node");
const NONE: readonly Node[] = [];
const MAY_BE_DELEGATES: readonly Role[] = ["generic", "label", "button", "row", "menuitem"];

/** An item in its place in the tree. An item that moves to another parent gets another node. */
export class Node {
  readonly known: Known;
  /** The Popup or the end of a range that this item shows, and whose place it takes. Otherwise the item's own. */
  readonly subject: Known;
  readonly object: QObject;
  readonly is: Readonly<Record<string, true>>;
  readonly kind: Kind;
  readonly role: Role;
  /** The nearest ancestor that is an element. */
  readonly holder: Node | undefined;
  /** The control that it is inside of. */
  readonly control: Node | undefined;
  /** The view whose content holds it directly. */
  readonly view: Node | undefined;
  /** Whether it is an element. */
  readonly listed: boolean;
  /** Levels of elements below the window. */
  readonly depth: number;
  /** It draws a control's own text or icon, or the overlay. Nothing in it is an element or takes input. */
  readonly decoration: boolean;
  readonly captioned: boolean;
  readonly isControl: boolean;
  /** As they last were. */
  children: readonly Node[] = NONE;
  /** Of a control that held only what Qt draws it with: by what to tell that it still does. */
  drawing: { count: number; last: Item | undefined } | undefined = undefined;
  /** Of a control: the text fields that have been met inside it. */
  fields: Node[] | undefined = undefined;
  /** Where a press last found nothing in its way. */
  clearSpot: Point | undefined = undefined;
  /** What others have worked out about it, and for which moment. */
  place: unknown = undefined;
  placedAt = -1;
  text = "";
  readAt = -1;

  constructor(
    readonly item: Item,
    readonly parent: Node | undefined,
  ) {
    const known = know(item);
    const popup = known.type.is.QQuickPopupItem ? related("parent", item)[0] : undefined;
    this.known = known;
    this.subject = popup ? know(popup) : (endOfRange(item, parent) ?? known);
    known.collectable ||= this.subject.collectable || (parent?.known.collectable ?? false);
    this.object = this.subject.object;
    this.is = this.subject.type.is;
    this.kind = this.subject.type.kind;
    this.holder = parent?.listed ? parent : parent?.holder;
    this.control = parent?.listed && parent.isControl ? parent : parent?.control;
    const outer = parent?.parent;
    this.view = outer?.subject.type.delegateRole && outer.item.contentItem === parent?.item ? outer : undefined;
    this.depth = (this.holder?.depth ?? 0) + 1;
    this.decoration = isDecoration(this);
    const madeByQt = known.file === null && (known.type.classes[0] ?? "").startsWith("QQuick");
    this.role = roleOf(this, madeByQt);
    this.isControl = CONTROLS.includes(this.role);
    this.captioned = CAPTIONED.includes(this.role);
    this.listed = isListed(this, madeByQt || known.qtOwn);
    for (let around = this.role === "textbox" ? this.control : undefined; around; around = around.control) {
      around.fields &&= [...around.fields.filter((field) => isAlive(field.item)), this];
    }
  }

  get isPopup(): boolean {
    return this.is.QQuickPopup === true;
  }
}

/** Each handle of a RangeSlider is a slider, with the value of its end. */
function endOfRange(item: Item, parent: Node | undefined): Known | undefined {
  if (!parent?.is.QQuickRangeSlider) return undefined;
  const name = ["first", "second"].find((each) => (parent.item[each] as QObject).handle === item);
  const end = name && know(parent.item[name] as QObject);
  if (end) end.ownId = name;
  return end || undefined;
}

function isDecoration({ is, item, parent }: Node): boolean {
  if (parent?.decoration || is.QQuickIconLabel || is.QQuickCheckLabel || is.QQuickPlaceholderText) return true;
  return item.objectName === OVERLAY_NAME;
}

function roleOf({ view, kind }: Node, madeByQt: boolean): Role {
  const delegateRole = view?.listed ? view.subject.type.delegateRole : undefined;
  if (delegateRole && !madeByQt && MAY_BE_DELEGATES.includes(kind.role)) return delegateRole;
  return kind.role === "row" ? "button" : kind.role;
}

/** A Container, a menu or a ScrollView arranges its content in a view of its own. */
function isInnerView({ kind, parent, known }: Node): boolean {
  if (!parent || (kind.role !== "list" && kind.role !== "scrollarea")) return false;
  if (parent.is.QQuickContainer || parent.is.QQuickMenu) return true;
  return parent.is.QQuickScrollView === true && (known.file === null || known.qtOwn);
}

function isListed(node: Node, plumbing: boolean): boolean {
  const { role, control, is } = node;
  if (node.decoration || is.QQuickRootItem || isInnerView(node)) return false;
  if (!control) return (role !== "generic" && role !== "image") || (!plumbing && !is.QQuickRepeater);
  if (role === "label") return control.captioned;
  // A check box or radio button may be drawn by another.
  if (role === control.role && (role === "checkbox" || role === "radio")) return false;
  // A text field has buttons of its own, and a row has anything.
  return INTERACTIVE.includes(role) && control.role !== "spinbox" && control.role !== "combobox";
}

export function nodeUnder(item: Item, parent: Node | undefined): Node {
  let node = item[NODE] as Node | undefined;
  if (node === undefined || node.parent !== parent) {
    node = new Node(item, parent);
    item[NODE] = node;
  }
  return node;
}

export function nodeOf(item: Item): Node {
  const { parent } = item;
  return nodeUnder(item, parent ? nodeOf(parent) : undefined);
}

function isCurrent(nodes: readonly Node[], children: ArrayLike<Item>): boolean {
  if (nodes.length !== children.length) return false;
  for (let index = 0; index < nodes.length; index++) if (nodes[index]?.item !== children[index]) return false;
  return true;
}

/** In their order of declaration. An item whose deletion is due is no longer there. */
export function childrenOf(node: Node): readonly Node[] {
  const children = node.item.children ?? NONE;
  // Making an array is slow in this engine.
  if (!isCurrent(node.children, children)) {
    const alive = listOf(children).filter((child) => child && isAlive(child));
    node.children = alive.map((child) => nodeUnder(child, node));
  }
  return node.children;
}

function drawsOnly(node: Node): boolean {
  const { known } = node;
  return node.decoration || (!node.listed && (known.qtOwn || known.file === null) && childrenOf(node).every(drawsOnly));
}

/** The same, but none for a control that holds only what Qt draws it with. That spares a walk most of a scene. */
export function contentOf(node: Node): readonly Node[] {
  if (node.drawing !== undefined) {
    const children = node.item.children;
    const count = children ? children.length : 0;
    // A new child comes last.
    if (count === node.drawing.count && (count === 0 || children[count - 1] === node.drawing.last)) return NONE;
  }
  const nodes = childrenOf(node);
  const plain = node.isControl && nodes.every(drawsOnly);
  node.drawing = plain ? { count: nodes.length, last: nodes[nodes.length - 1]?.item } : undefined;
  return plain ? NONE : nodes;
}

/** Visits a node and what is in it, parents first. Where `visit` returns false, it goes no deeper. */
export function walk(node: Node, visit: (node: Node) => boolean, inside = contentOf): void {
  if (!visit(node)) return;
  const children = inside(node);
  for (let index = 0; index < children.length; index++) walk(children[index] as Node, visit, inside);
}

/** The nodes in a node, itself included, that `accept` takes. Decorations are left out. */
export function nodesIn(root: Node, accept: (node: Node) => boolean | undefined): Node[] {
  const found: Node[] = [];
  walk(root, (node) => {
    if (node.decoration) return false;
    if (accept(node)) found.push(node);
    return true;
  });
  return found;
}

/** A node and its ancestors, nearest first. */
export function chainOf(node: Node | undefined): Node[] {
  const chain: Node[] = [];
  for (let each = node; each; each = each.parent) chain.push(each);
  return chain;
}

export function isWithin(node: Node | undefined, ancestor: Node): boolean {
  let each = node;
  while (each && each !== ancestor) each = each.parent;
  return each !== undefined;
}
