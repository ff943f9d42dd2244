// Which items of a scene are elements. This depends only on classes and sources, so it is worked out once an item.

import type { Role } from "@qt-mcp-hub/protocol";
import { shortTypeName, sourceOf } from "../../probe/names.ts";
import { isKnown, type KnownNode, type TreeNode } from "../../probe/object-tree.ts";
import { chainOf } from "../chain.ts";
import { GENERIC, type Kind } from "../kind.ts";
import type { Look } from "../look.ts";
import { CAPTIONED, CONTROLS, DELEGATE_ROLES, INTERACTIVE, KINDS } from "./kinds.ts";
import { itemHandle, POPUP_ITEM, quickOf } from "./stage.ts";

export interface Item {
  readonly node: KnownNode;
  /** Undefined for the window's content item. */
  readonly parent: Item | undefined;
  /** The nearest ancestor that is an element. */
  readonly holder: Item | undefined;
  /** The control that it is inside of. */
  readonly control: Item | undefined;
  /** Whether it is an element. */
  readonly listed: boolean;
  /** Levels of elements below the window. */
  readonly depth: number;
  readonly role: Role;
  readonly kind: Kind;
  /** Of the Popup that this item shows, and whose place it takes. */
  readonly popup: bigint | undefined;
  readonly classes: readonly string[];
  readonly qmlId: string | undefined;
  readonly source: string | undefined;
}

const QT_OWN_SOURCE = /\/QtQuick\/(Controls|Dialogs|Templates|NativeStyle)\//;
/** For an item with no id, the probe names any property of the enclosing component that points to it. */
const NOT_IDS = new Set([
  "activeFocusItem",
  "activeFocusControl",
  "contentItem",
  "background",
  "currentItem",
  "parent",
  "item",
  "popup",
]);
/** They draw a control's own text and icon. */
const DECORATIONS = ["QQuickIconLabel", "QQuickCheckLabel", "QQuickPlaceholderText"];

const items = new WeakMap<TreeNode, Item>();

function itemOf(node: TreeNode | undefined): Item | undefined {
  return node && !node.removed ? items.get(node) : undefined;
}

export function isOf(item: Item | undefined, ...classNames: string[]): boolean {
  return item?.classes.some((name) => classNames.includes(name)) ?? false;
}

export function inherits(classes: readonly string[], wanted: string): boolean {
  return classes.some((name) => name === wanted || shortTypeName(name) === wanted);
}

export function nameOf(item: Item): string | undefined {
  return (item.popup === undefined && item.node.info.objectName) || item.qmlId;
}

function isDecoration(item: Item | undefined): boolean {
  return isOf(item, ...DECORATIONS);
}

/** Qt makes these without a QML engine, and warns when the probe reads them. */
export function isInnerLabel(node: KnownNode | undefined): boolean {
  return node?.info.className === "QQuickMnemonicLabel";
}

type Facts = Pick<Item, "node" | "parent" | "kind" | "popup" | "classes" | "qmlId" | "source">;

/** A Container, a menu or a ScrollView arranges its content in a view of its own. */
function isInnerView({ kind, parent, source }: Facts): boolean {
  if (kind.role !== "list" && kind.role !== "scrollarea") return false;
  return isOf(parent, "QQuickContainer", "QQuickMenu") || (isOf(parent, "QQuickScrollView") && source === undefined);
}

function roleOf(look: Look, { kind, parent, source }: Facts, plumbing: boolean): Role {
  const view = parent?.source === undefined && parent?.parent?.listed ? parent.parent : undefined;
  const delegate = view && look.byClass(view.node, DELEGATE_ROLES);
  const plain = ["generic", "label", "button", "row", "menuitem"].includes(kind.role);
  if (delegate && plain && (source !== undefined || !plumbing)) return delegate;
  return kind.role === "row" ? "button" : kind.role;
}

function isListedIn(control: Item, role: Role, facts: Facts): boolean {
  if (role === "label") return CAPTIONED.includes(control.role) && !chainOf(facts.parent).some(isDecoration);
  // A check box or radio button may be drawn by another.
  if (role === control.role && (role === "checkbox" || role === "radio")) return false;
  // A text field has buttons of its own, and a row has anything.
  return INTERACTIVE.includes(role) && control.role !== "spinbox" && control.role !== "combobox";
}

function itemFrom(look: Look, facts: Facts, qtOwn: boolean): Item {
  const { parent, classes } = facts;
  const plumbing = qtOwn || (facts.source === undefined && facts.node.info.className.startsWith("QQuick"));
  const role = roleOf(look, { ...facts, source: qtOwn ? "" : facts.source }, plumbing);
  const holder = parent?.listed ? parent : parent?.holder;
  const control = parent?.listed && CONTROLS.includes(parent.role) ? parent : parent?.control;
  let listed = parent !== undefined && !isInnerView(facts) && !classes.some((name) => DECORATIONS.includes(name));
  if (control) listed &&= isListedIn(control, role, facts);
  else if (role === "generic" || role === "image") listed &&= !plumbing && !classes.includes("QQuickRepeater");
  return { ...facts, role, holder, control, listed, depth: (holder?.depth ?? 0) + 1 };
}

/** The items of some nodes, in their order and without those that are gone. Their ancestors become known too. */
export async function classify(look: Look, nodes: readonly KnownNode[]): Promise<Item[]> {
  const unknown = new Set<KnownNode>();
  const note = (node: TreeNode | undefined): void => {
    if (!isKnown(node) || items.has(node) || unknown.has(node)) return;
    note(node.parent);
    unknown.add(node);
  };
  for (const node of nodes) if (!isInnerLabel(node)) note(node);
  const fresh = [...unknown];
  const labels = await quickOf(look).labels(fresh, look.operation);
  await look.learn(fresh.map((node) => itemHandle(look, node)));
  for (const [index, node] of fresh.entries()) {
    const label = labels[index];
    const parent = itemOf(node.parent);
    if (!label || node.removed || (!parent && isKnown(node.parent))) continue;
    const popup =
      node.info.className === POPUP_ITEM ? await look.find({ address: node.info.parentAddress }) : undefined;
    if (popup) await look.learn([popup]);
    const qtOwn = QT_OWN_SOURCE.test(label.created?.url ?? "");
    const name = popup ? await look.nameOf(popup) : label.name;
    const named = !qtOwn && name !== node.info.objectName && !NOT_IDS.has(name ?? "");
    const facts: Facts = {
      node,
      parent,
      kind: look.byClass(popup?.node ?? node, KINDS) ?? GENERIC,
      popup: popup?.node.info.id.address,
      classes: look.classes(popup?.node ?? node),
      qmlId: named ? name : undefined,
      source: qtOwn ? undefined : sourceOf(label.created),
    };
    items.set(node, itemFrom(look, facts, qtOwn));
  }
  return nodes.flatMap((node) => itemOf(node) ?? []);
}

/** Like `itemsUnder` with no request, or undefined if something in the item has not been read. */
export function knownUnder(item: Item): Item[] | undefined {
  const found = [item];
  for (const { node } of found) {
    for (const child of node.children ?? [undefined]) {
      const known = itemOf(child);
      if (known) found.push(known);
      else if (!isKnown(child) || !isInnerLabel(child)) return undefined;
    }
  }
  return found;
}

/** An item and everything in it, parents first. */
export async function itemsUnder(
  look: Look,
  root: KnownNode,
  fresh = false,
): Promise<{ items: Item[]; disturbed: boolean }> {
  const { nodes, disturbed } = await quickOf(look).items.walk(root, { fresh }, look.operation);
  return { items: await classify(look, nodes), disturbed };
}
