// Finding elements. Nothing is indexed: a walk on demand costs an idle application nothing.
import type { Role } from "@qt-mcp-hub/protocol";
import { accessibleNameOf, labelOf, placeholderOf, repeats, textOf, tooltipOf } from "./captions.ts";
import { isSpare } from "./delegates.ts";
import { describe, describeLoose, describeWindow } from "./describe.ts";
import { type Element, elementJson, Json } from "./element.ts";
import { isOwn, keyed } from "./keys.ts";
import { editorText, isPassword, VIEWS, wholeText } from "./kinds.ts";
import { belongingsOfStage } from "./offstage.ts";
import { placeOf } from "./places.ts";
import { numberOf } from "./qt.ts";
import { rowsScrolledAway } from "./rows.ts";
import { askBridge } from "./session.ts";
import { isPopupWindow, type Stage, stages } from "./stages.ts";
import { elementOf, targetOf, windowElement } from "./targets.ts";
import { isCut, matcher } from "./text.ts";
import { type Node, walk } from "./tree.ts";

const CHARACTERS_PER_READ = 1_000_000;

interface Query {
  root?: string;
  depth?: number;
  visible?: boolean;
  class_name?: string;
  object_name?: string;
  roles?: Role[];
  text?: string;
  text_only?: boolean;
}

interface Found {
  elements: Element[];
  gaps: string[];
}

function textFilter({ text, text_only: textOnly }: Query): ((node: Node) => boolean) | undefined {
  if (!text) return undefined;
  const matches = matcher(text);
  const others = textOnly ? [] : [labelOf, placeholderOf, tooltipOf, accessibleNameOf];
  return (node) => {
    const own = textOf(node);
    if (own !== "" && (matches(own) || (own.length > 1_000 && isCut(own)))) return true;
    return !textOnly && others.some((read) => matches(read(node)));
  };
}

/** For an element that is not found by the walk. */
function fits(element: Element, { visible, object_name, roles, text }: Query): boolean {
  return (
    (visible === undefined || element.visible === visible) &&
    (object_name === undefined || element.object_name === object_name) &&
    (roles === undefined || roles.includes(element.role)) &&
    (!text || matcher(text)(element.text ?? ""))
  );
}

/** `deepest` counts from the stage. */
function search(stage: Stage | undefined, top: Node, deepest: number, query: Query, found: Found): void {
  const { visible, class_name: className, object_name: objectName, roles, text } = query;
  const hasText = textFilter(query);
  const rowsToo =
    text && objectName === undefined && className === undefined && visible !== false
      ? !roles || roles.includes("row") || roles.includes("cell")
      : false;
  const views: Node[] = [];
  const asked = query.root !== undefined && top.subject.key === query.root ? top : undefined;
  walk(top, (node) => {
    if (node.decoration && node !== asked) return false;
    if (node.view !== undefined && isSpare(node)) return false;
    if (!node.listed && node !== asked) return true;
    if (node.depth > deepest || (visible && !node.item.visible)) return false;
    if (rowsToo && node.subject.type.delegateRole && node.depth < deepest && VIEWS.includes(node.role))
      views.push(node);
    const wanted =
      (roles === undefined || roles.includes(node.role)) &&
      (className === undefined || node.subject.inherits(className)) &&
      (objectName === undefined || node.subject.name() === objectName) &&
      (hasText === undefined || hasText(node)) &&
      (visible === undefined || placeOf(node).visible === visible);
    if (wanted && (node === asked || !repeats(node))) found.elements.push(describe(node, stage));
    return true;
  });
  for (const view of views) {
    if (stage && text && placeOf(view).visible) found.elements.push(...rowsScrolledAway(view, stage, text, found.gaps));
  }
}

/** A closed popup has no place in the scene, but it can be found by its name, as a closed widget dialog can. */
function closedPopups(stage: Stage, query: Query): Element[] {
  const declared = belongingsOfStage(stage).popups;
  for (const popup of declared) popup.windowKey = stage.windowKey;
  const seenOpen = keyed("QQuickPopup").filter((each) => each.windowKey === stage.windowKey);
  return declared
    .concat(seenOpen.filter((popup) => !declared.includes(popup)))
    .filter((popup) => !popup.object.visible && popup.name() === query.object_name)
    .filter((popup) => query.class_name === undefined || popup.inherits(query.class_name))
    .map(describeLoose)
    .filter((element) => fits(element, query));
}

/** How many levels below a widget, or below the windows, the stage's items begin. -1 if they are elsewhere. */
export function levelUnder({ widget }: Stage, root: string | undefined): number {
  if (!widget) return root === undefined ? 0 : -1;
  const keys = [widget, ...askBridge<Element[]>("ancestors", { key: widget.key })].map(({ key }) => key);
  return root === undefined ? keys.length - 1 : keys.indexOf(root);
}

function searchStage(stage: Stage, level: number, query: Query, found: Found): void {
  const { class_name: className, object_name: objectName, visible, depth = Number.POSITIVE_INFINITY } = query;
  if (!stage.shown && (visible || isPopupWindow(stage))) return;
  const before = found.elements.length;
  if (!stage.widget && (className === undefined || stage.known.inherits(className))) {
    const window = describeWindow(stage);
    if (fits(window, query)) found.elements.push(window);
  }
  search(stage, stage.root, depth - level, query, found);
  if (objectName !== undefined && !visible && depth > level && found.elements.length === before) {
    const closed = closedPopups(stage, query);
    found.elements.push(...closed.filter(({ key }) => !found.elements.some((each) => each.key === key)));
  }
}

export function query(wanted: Query): Json {
  const found: Found = { elements: [], gaps: [] };
  const { root, class_name: className, depth = Number.POSITIVE_INFINITY } = wanted;
  if (root === undefined || !isOwn(root)) {
    for (const stage of stages()) {
      const level = levelUnder(stage, root);
      if (level >= 0) searchStage(stage, level, wanted, found);
    }
  } else {
    const target = targetOf(root);
    const { node, stage, known } = target;
    if (node && !target.row) search(stage, node, node.depth + depth, { ...wanted, root: known.key }, found);
    else if (stage && !node) searchStage(stage, 0, wanted, found);
    else if (className === undefined || (!node && known.inherits(className))) {
      found.elements = [elementOf(target)].filter((each) => fits(each, wanted));
    }
  }
  const incomplete = found.gaps.length > 0 ? `,"incomplete":${JSON.stringify(found.gaps.join(" "))}` : "";
  return new Json(`{"elements":[${found.elements.map(elementJson).join(",")}]${incomplete}}`);
}

export function element({ key }: { key: string }): Element {
  return elementOf(targetOf(key));
}

export function ancestors({ key }: { key: string }): Element[] {
  const target = targetOf(key);
  const { node, stage, row } = target;
  if (stage && !node) return [];
  const found: Element[] = [];
  for (let each = row ? node : node?.holder; each; each = each.holder) found.push(describe(each, stage));
  if (stage?.widget) return [...found, stage.widget, ...askBridge<Element[]>("ancestors", { key: stage.key })];
  const window = windowElement(stage?.key ?? elementOf(target).window_key);
  return window ? [...found, window] : found;
}

export function readText({ key, offset = 0 }: { key: string; offset?: number }): { text: string; next?: number } {
  const target = targetOf(key);
  const { object, type } = target.known;
  const end = offset + CHARACTERS_PER_READ;
  if (type.kind.role === "textbox" && !isPassword(object)) {
    const length = numberOf(object.length);
    return { text: editorText(object, Math.min(offset, length), end), next: end < length ? end : undefined };
  }
  const whole = type.kind.role === "label" ? wholeText(object) : (elementOf(target).text ?? "");
  return { text: whole.slice(offset, end), next: end < whole.length ? end : undefined };
}
