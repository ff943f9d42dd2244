// Trees of elements as lines.

import type { Application, Role, UiElement } from "@qt-mcp-hub/protocol";
import { isQtOwn, summarize } from "./describe.ts";
import { rounded, sizeText } from "./geometry.ts";
import { pairLabels, withLabels } from "./locate/labels.ts";
import { groupBy, readingOrder, windowOrder } from "./locate/order.ts";
import { rootsOf } from "./locate/resolve.ts";
import type { Look } from "./locate/scope.ts";

import { tellListed } from "./steps/engine.ts";
import { settled } from "./waiting.ts";

export interface Line {
  element: UiElement;
  depth: number;
  text: string;
}

export interface Tree {
  roots: UiElement[];
  childrenOf(element: UiElement): UiElement[];
}

export function treeOf(elements: readonly UiElement[], order: readonly string[] = []): Tree {
  const keys = new Set(elements.map((element) => element.key));
  const children = groupBy(elements, ({ parentKey }) => (parentKey && keys.has(parentKey) ? parentKey : undefined));
  const rank = ({ key }: UiElement): number => (order.includes(key) ? order.indexOf(key) : order.length);
  return {
    roots: (children.get(undefined) ?? []).sort((a, b) => rank(a) - rank(b)),
    childrenOf: (element) => readingOrder(children.get(element.key) ?? []),
  };
}

export interface Scope {
  window?: string;
  root?: string;
}

export async function rootKeys(look: Look, scope: Scope): Promise<string[] | undefined> {
  return settled(await rootsOf(look, scope));
}

/** Everything under the roots, with the order of the windows. */
export async function walk(look: Look, roots: readonly string[] | undefined, visible?: boolean, depth?: number) {
  const results = [];
  for (const root of roots ?? [undefined]) results.push(await look.target.query({ root, visible, depth }, look));
  const elements = results.flatMap((result) => result.elements);
  const several = elements.some((element) => element.windowKey !== elements[0]?.windowKey);
  const windows = several ? windowOrder(await look.target.windows(!visible, look)) : [];
  const incomplete = results.find((result) => result.incomplete)?.incomplete;
  return { elements, order: windows.map((window) => window.key), incomplete };
}

/** Depth first. `describe` answers undefined for an element whose children take its place. */
export function linesOf(tree: Tree, describe: (element: UiElement) => string | undefined): Line[] {
  const lines: Line[] = [];
  const pending = tree.roots.map((element) => ({ element, depth: 0 })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const children = tree.childrenOf(next.element);
    const text = describe(next.element);
    if (text !== undefined) lines.push({ ...next, text });
    const depth = next.depth + (text === undefined ? 0 : 1);
    for (const element of children.reverse()) pending.push({ element, depth });
  }
  return lines;
}

const ARRANGING: readonly Role[] = ["generic", "group", "stack", "statusbar", "image", "label"];
/** Qt's own plain widgets and items, which a person does not see as things. */
const PLAIN =
  /^(Q[A-Z]\w*|Item|Rectangle|Row|Column|Grid|Flow|\w+Layout|Loader|Repeater|Pane|MouseArea|Frame|\w*Separator)$/;

function worthALine(element: UiElement, holdsLines: boolean, isPage: boolean): boolean {
  const { role, text, tooltip, accessibleName, objectName, className, parentKey } = element;
  if (role === "scrollbar") return false;
  if (!parentKey || !ARRANGING.includes(role) || text || tooltip || accessibleName) return true;
  const named = objectName !== undefined && !isQtOwn(objectName);
  if (role === "stack" || isPage) return named;
  if (element.rect && (element.rect.width <= 0 || element.rect.height <= 0)) return false;
  return !holdsLines && (named || (role === "generic" && !PLAIN.test(className)));
}

/** What a person sees: no containers that only arrange, and each label on the line of its field. */
export async function visibleLines(look: Look, roots: readonly string[] | undefined, scope?: Scope) {
  const { elements, order, incomplete } = await walk(look, roots, true);
  const onScreen = elements.filter((element) => !element.offscreen);
  const pairs = pairLabels(onScreen);
  const labelled = withLabels(onScreen, pairs);
  tellListed(look.app, { scope: incomplete ? undefined : scope, elements: withLabels(elements, pairs) });
  const folded = new Set<string>();
  for (const siblings of groupBy(labelled, (element) => element.parentKey).values()) {
    const taken = new Set(siblings.flatMap(({ label }) => label ?? []));
    for (const { key, role, text = "", objectName } of siblings) {
      if (role === "label" && !objectName && taken.has(text)) folded.add(key);
    }
  }
  const stacks = new Set(elements.filter(({ role }) => role === "stack").map(({ key }) => key));
  // What is inside an element that is out of view has lost its parent here, and is no root.
  const away = new Set(elements.filter((element) => element.offscreen).map((element) => element.key));
  const parents = new Map(elements.map((element) => [element.key, element.parentKey]));
  const adopted = labelled.map((element) => {
    let { parentKey } = element;
    while (parentKey && away.has(parentKey)) parentKey = parents.get(parentKey);
    return parentKey === element.parentKey ? element : { ...element, parentKey };
  });
  const holders = new Set<string | undefined>();
  const kept = new Set<string>();
  // Children first: a container is a thing of its own only if nothing in it is.
  for (const element of adopted.toReversed()) {
    const { key, parentKey } = element;
    if (!folded.has(key) && worthALine(element, holders.has(key), stacks.has(parentKey ?? ""))) kept.add(key);
    if (kept.has(key) || holders.has(key)) holders.add(parentKey);
  }
  const lines = linesOf(treeOf(adopted, order), (element) => (kept.has(element.key) ? summarize(element) : undefined));
  return { lines, offscreen: away.size || undefined, incomplete };
}

export function render(app: Application, { element, depth, text }: Line, withRect = false): string {
  const rect = withRect && element.rect ? rounded(element.rect) : undefined;
  const place = rect ? ` @${rect.x},${rect.y} ${sizeText(rect)}` : "";
  return `${"  ".repeat(depth)}${text}${place} ${app.ids.idOf(element.key)}`;
}
