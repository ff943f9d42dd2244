// The texts by which an item can be found.
import { FIELDS } from "./kinds.ts";
import { inReadingOrder, placeOf } from "./places.ts";
import { stringOf } from "./qt.ts";
import { session } from "./session.ts";
import { withoutMarkup } from "./text.ts";
import { type Node, nodesIn } from "./tree.ts";

export function ownText({ kind, object }: Node): string {
  return kind.text ? kind.text(object) : "";
}

/** The text of the first label inside a control. */
function borrowedText(control: Node): string {
  const worded = nodesIn(control, (each) => each.role === "label" && each.control === control && ownText(each) !== "");
  const shown = worded.filter(({ item }) => item.visible);
  let first = shown[0] ?? worded[0];
  for (const label of shown.slice(1)) {
    if (first && inReadingOrder(placeOf(label).rect, placeOf(first).rect) < 0) first = label;
  }
  return first ? ownText(first) : "";
}

/** A form's delegate may alias its field's text, even a password, as its own. It shows another caption. */
function aliasesField(control: Node): boolean {
  control.fields ??= nodesIn(control, ({ role }) => role === "textbox");
  return control.fields.length > 0 && control.fields.some(({ item }) => item.text === control.item.text);
}

export function textOf(node: Node): string {
  if (!node.captioned) return ownText(node);
  if (node.readAt !== session.moment) {
    const own = ownText(node);
    node.text = own === "" || aliasesField(node) ? borrowedText(node) : own;
    node.readAt = session.moment;
  }
  return node.text;
}

/** A form may wrap each field in a delegate that has its caption. */
export function labelOf({ control, role }: Node): string {
  return control?.captioned && FIELDS.includes(role) ? textOf(control) : "";
}

export function placeholderOf({ kind, object }: Node): string {
  return kind.role === "textbox" ? stringOf(object.placeholderText) : "";
}

function attachedText(node: Node, className: string, property: string): string {
  const { known } = node;
  if (known.file === null || known.helpers().length === 0) return "";
  return withoutMarkup(stringOf(known.attached(className)?.[property]));
}

export function tooltipOf(node: Node): string {
  return attachedText(node, "QQuickToolTipAttached", "text");
}

export function accessibleNameOf(node: Node): string {
  return attachedText(node, "QQuickAccessibleAttached", "name");
}

/** Whether a label only shows the text of its control, group or dialog. */
export function repeats(label: Node): boolean {
  const { control, known } = label;
  const owner = control ?? label.holder;
  if (label.role !== "label" || !owner || (!control && known.file !== null && !known.qtOwn)) return false;
  const text = ownText(label);
  return !text || text.replace(/&/g, "") === textOf(owner).replace(/&/g, "");
}
