import { type Layout, type Size, type Sizing, unlessGone } from "@qt-mcp-hub/protocol";
import { shortTypeName } from "../../probe/names.ts";
import type { Look } from "../look.ts";
import type { Values } from "../values.ts";
import { itemsIn } from "./choices.ts";
import { CAPTIONED } from "./kinds.ts";
import { type Item, isOf } from "./structure.ts";
import { isItem, targetOf } from "./target.ts";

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
  for (const key of keys) {
    const target = await unlessGone(targetOf(look, key));
    if (!target?.scene || target.part.length > 0) continue;
    const { minimumSize, maximumSize } = target.scene.stage.element;
    const { item, object } = target;
    const [values] = await look.readAll(
      [object],
      [...SIZES, ...PADDINGS, "implicitContentWidth", "implicitContentHeight"],
    );
    if (!item) found.push({ key, minimum: minimumSize, maximum: maximumSize });
    else if (values) {
      const implicit = values.extent("implicitWidth", "implicitHeight");
      const preferred = implicit.width > 0 || implicit.height > 0 ? implicit : undefined;
      found.push({
        key,
        preferred,
        textNeeds: textNeeds(item, values, implicit),
        managed: isOf(item.parent, ...ARRANGERS),
      });
    }
  }
  return found;
}
