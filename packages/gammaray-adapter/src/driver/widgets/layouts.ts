import { type Layout, type LayoutItem, type Rect, type Sizing, unlessGone } from "@qt-mcp-hub/protocol";
import { centreOf, contains, inReadingOrder } from "../geometry.ts";
import type { Handle, Look } from "../look.ts";
import { Survey, type Widget } from "./survey.ts";
import { targetOf } from "./target.ts";

const SIZES = ["sizeHint", "minimumSizeHint", "minimumSize", "maximumSize", "sizePolicy", "wordWrap", "text"];
/** QWIDGETSIZE_MAX */
const UNLIMITED = 0xffffff;

async function layoutsIn(look: Look, owner: Handle): Promise<Handle[]> {
  const candidates = (await look.children(owner)).filter(({ className }) => className.includes("Layout"));
  await look.learn(candidates);
  return candidates.filter(({ node }) => look.isA(node, "QLayout"));
}

/** The probe does not list a layout's items, so each widget counts as part of the innermost layout that it lies in. */
async function describe(
  survey: Survey,
  layout: Handle,
  unplaced: Set<Widget>,
): Promise<{ layout: Layout; area: Rect }> {
  const { look } = survey;
  const values = await look.read(layout, "geometry", "contentsRect", "spacing");
  const [area, inner] = [values.rect("geometry"), values.rect("contentsRect")];
  const items: { item: LayoutItem; area: Rect }[] = [];
  for (const nested of await layoutsIn(look, layout)) {
    const described = await describe(survey, nested, unplaced);
    items.push({ item: { layout: described.layout }, area: described.area });
  }
  for (const widget of [...unplaced]) {
    const geometry = survey.values(widget).rect("geometry");
    if (!contains(area, centreOf(geometry))) continue;
    unplaced.delete(widget);
    items.push({ item: { key: await look.keyOf(widget) }, area: geometry });
  }
  const [left, top] = [inner.x - area.x, inner.y - area.y];
  return {
    area,
    layout: {
      className: layout.className,
      margins: { left, top, right: area.width - inner.width - left, bottom: area.height - inner.height - top },
      spacing: values.number("spacing"),
      items: items.sort((a, b) => inReadingOrder(a.area, b.area)).map(({ item }) => item),
    },
  };
}

export async function layoutOf(look: Look, key: string): Promise<Layout | undefined> {
  const { survey, widget, entry, cell } = await targetOf(look, key);
  const [layout] = entry || cell ? [] : await layoutsIn(look, widget);
  if (!layout) return undefined;
  const children = await survey.children(widget);
  await survey.read([widget, ...children]);
  const shown = survey.values(widget).flag("visible");
  const placed = children.filter((child) => child.listed && (!shown || survey.values(child).flag("visible")));
  return (await describe(survey, layout, new Set(placed))).layout;
}

export async function sizing(look: Look, keys: readonly string[]): Promise<Sizing[]> {
  const survey = await Survey.open(look);
  const targets: { key: string; widget: Widget }[] = [];
  for (const key of keys.filter((each) => !each.includes("/"))) {
    const widget = (await unlessGone(targetOf(look, key, survey)))?.widget;
    if (widget) targets.push({ key, widget });
  }
  const widgets = targets.map(({ widget }) => widget);
  const managers = new Set<Widget | undefined>();
  for (const parent of new Set(widgets.map((widget) => widget.parent))) {
    if (parent && (await layoutsIn(look, parent)).length > 0) managers.add(parent);
  }
  const read = await look.readAll(widgets, SIZES);
  const found: Sizing[] = [];
  for (const [index, { key, widget }] of targets.entries()) {
    const values = read[index];
    if (!values) continue;
    const [horizontal = "", vertical = ""] = values.text("sizePolicy").split(" x ");
    const [minimum, maximum] = [values.size("minimumSize"), values.size("maximumSize")];
    const showsText = survey.is(widget, "QLabel") && values.text("text") !== "" && !values.flag("wordWrap");
    found.push({
      key,
      preferred: values.size("sizeHint"),
      minimumHint: values.size("minimumSizeHint"),
      minimum: minimum && minimum.width + minimum.height > 0 ? minimum : undefined,
      maximum: maximum && Math.min(maximum.width, maximum.height) < UNLIMITED ? maximum : undefined,
      policy: { horizontal, vertical },
      // A button's hint has room to spare, so only a label's says what its text needs.
      textNeeds: showsText ? values.size("minimumSizeHint") : undefined,
      managed: managers.has(widget.parent),
    });
  }
  return found;
}
