import { type Layout, type Size, type Sizing, unlessGone } from "@qt-mcp-hub/protocol";
import { shortTypeName } from "../../probe/names.ts";
import type { KnownNode } from "../../probe/object-tree.ts";
import type { Look } from "../look.ts";
import type { Values } from "../values.ts";
import { itemsIn } from "./choices.ts";
import { CAPTIONED } from "./kinds.ts";
import { itemHandle } from "./stage.ts";
import { classify, type Item, isOf } from "./structure.ts";
import { isItem, knownItem, targetOf } from "./target.ts";

const ARRANGERS = ["QQuickLayout", "QQuickBasePositioner"];
const PADDINGS = ["leftPadding", "topPadding", "rightPadding", "bottomPadding"];
const SIZES = ["implicitWidth", "implicitHeight", "contentWidth", "contentHeight", "width", "wrapMode", "text"];

export async function layoutOf(look: Look, key: string): Promise<Layout | undefined> {
  const target = await targetOf(look, key);
  if (!isItem(target) || !isOf(target.item, ...ARRANGERS)) return undefined;
  const values = await look.read(target.object, "spacing", "rowSpacing", ...PADDINGS);
  const [left = 0, top = 0, right = 0, bottom = 0] = PADDINGS.map((name) => values.number(name));
  const spacing = ["spacing", "rowSpacing"].find((name) => values.has(name));
  const children = await target.scene.describe(await itemsIn(target, "children"));
  return {
    className: shortTypeName(target.object.className),
    margins: values.has("leftPadding") ? { left, top, right, bottom } : undefined,
    spacing: spacing === undefined ? undefined : values.number(spacing),
    items: [...children.values()].map((child) => ({ key: child.key })),
  };
}

function textNeeds(item: Item, values: Values, implicit: Size): Size | undefined {
  if (!values.text("text")) return undefined;
  if (item.kind.role === "label") {
    return values.number("wrapMode") === 0
      ? implicit
      : { width: Math.min(values.number("width"), implicit.width), height: implicit.height };
  }
  if (!CAPTIONED.includes(item.kind.role)) return undefined;
  // A control's implicit size is at least that of its background, which its text does not need.
  const content = values.extent("implicitContentWidth", "implicitContentHeight");
  return {
    width: content.width + values.number("leftPadding") + values.number("rightPadding"),
    height: content.height,
  };
}

export async function sizing(look: Look, keys: readonly string[]): Promise<Sizing[]> {
  const found: Sizing[] = [];
  const items = new Map<KnownNode, string>();
  for (const key of keys.filter((each) => !each.includes("/"))) {
    const node = await unlessGone(knownItem(look, key));
    if (node) items.set(node, key);
    else {
      // It may select another window, after which the items so far would be out of reach.
      found.push(...(await sizingOfItems(look, items)));
      items.clear();
      const target = await unlessGone(targetOf(look, key));
      const { minimumSize: minimum, maximumSize: maximum } = target?.scene?.stage.element ?? {};
      if (target?.item) items.set(target.item.node, key);
      else if (target?.scene) found.push({ key, minimum, maximum });
    }
  }
  return [...found, ...(await sizingOfItems(look, items))];
}

async function sizingOfItems(look: Look, keys: ReadonlyMap<KnownNode, string>): Promise<Sizing[]> {
  const items = await classify(look, [...keys.keys()]);
  const read = await look.readAll(
    items.map(({ node }) => itemHandle(look, node)),
    [...SIZES, ...PADDINGS, "implicitContentWidth", "implicitContentHeight"],
  );
  return items.flatMap((item, index) => {
    const [key, values] = [keys.get(item.node), read[index]];
    if (key === undefined || !values) return [];
    const implicit = values.extent("implicitWidth", "implicitHeight");
    const preferred = implicit.width > 0 || implicit.height > 0 ? implicit : undefined;
    return { key, preferred, textNeeds: textNeeds(item, values, implicit), managed: isOf(item.parent, ...ARRANGERS) };
  });
}
