// The entries of menus, menu bars, tab bars and headers.
import { intersection, type Rect, type UiElement } from "@qt-mcp-hub/protocol";
import type { Handle } from "../look.ts";
import { fingerprint } from "../models.ts";
import { isDrawnAs, withoutMnemonic } from "../text.ts";
import type { Values } from "../values.ts";
import { paintOf } from "./paint.ts";
import type { Survey, Widget } from "./survey.ts";

export interface Entry {
  element: UiElement;
  /** Of a menu entry. */
  action?: Handle;
  /** Of a tab; for a menu entry, how many presses of Down lead to it from the first. */
  index: number;
}

const ACTION_PROPERTIES = ["objectName", "text", "enabled", "visible", "checkable", "checked", "isSeparator"];

export function partOf(owner: UiElement, suffix: string, seen: Rect | undefined, own: Partial<UiElement>): UiElement {
  const visible = owner.visible && own.visible !== false;
  return {
    key: `${owner.key}/${suffix}`,
    parentKey: owner.key,
    windowKey: owner.windowKey,
    role: "generic",
    className: "",
    ...own,
    visible,
    offscreen: (visible && !(own.rect && intersection(own.rect, seen))) || undefined,
    enabled: owner.enabled && own.enabled !== false,
  };
}

/** What follows a tab in an action's text is drawn as its shortcut. */
export function actionText(values: Values): string {
  return withoutMnemonic(values.text("text").split("\t")[0] ?? "");
}

export async function actionsOf(
  survey: Survey,
  owner: Widget,
  more: readonly string[] = [],
): Promise<{ action: Handle; values: Values }[]> {
  const { look } = survey;
  const actions = await look.findAll(await look.entries(owner, "actions"));
  const read = await look.readAll(actions, [...ACTION_PROPERTIES, ...more]);
  return actions.flatMap((action, index) =>
    read[index] && !read[index].flag("isSeparator") ? [{ action, values: read[index] }] : [],
  );
}

async function menuEntries(survey: Survey, menu: Widget, owner: UiElement): Promise<Entry[]> {
  const actions = await actionsOf(survey, menu);
  const keys = await survey.look.keysOf(actions.map(({ action }) => action.node.info.id));
  const painted = await paintOf(survey, menu);
  // The keys stop at disabled entries only in the Windows styles.
  const stopsAtDisabled = owner.visible && /Windows/.test((await survey.look.read(menu, "style")).text("style"));
  let steps = 0;
  return actions.map(({ action, values }, index) => {
    const text = actionText(values);
    const shown = values.flag("visible");
    const at = shown ? painted.findIndex(({ texts }) => texts.some((drawn) => isDrawnAs(text, drawn))) : -1;
    const element = partOf(owner, `action/${keys[index]?.split(":")[1]}`, survey.place(menu).seen, {
      role: "menuitem",
      className: "QAction",
      objectName: values.text("objectName") || undefined,
      text: text || undefined,
      visible: shown,
      enabled: values.flag("enabled"),
      checked: values.flag("checkable") ? values.flag("checked") : undefined,
      rect: at < 0 ? undefined : painted.splice(at, 1)[0]?.area,
    });
    return { element, action, index: shown && (element.enabled || stopsAtDisabled) ? steps++ : -1 };
  });
}

/** Only the tabs that are drawn. The current one is drawn last, which ties them to their indexes. */
async function tabs(survey: Survey, bar: Widget, owner: UiElement): Promise<Entry[]> {
  const painted = await paintOf(survey, bar);
  const values = await survey.look.read(bar, "currentIndex", "count", "layoutDirection");
  const direction = values.text("layoutDirection") === "RightToLeft" ? -1 : 1;
  const ordered = painted.toSorted((a, b) =>
    Math.abs(a.area.x - b.area.x) > Math.abs(a.area.y - b.area.y)
      ? (a.area.x - b.area.x) * direction
      : a.area.y - b.area.y,
  );
  const current = values.number("currentIndex");
  const first =
    ordered.length === values.number("count")
      ? 0
      : current - ordered.map((tab) => painted.indexOf(tab)).indexOf(painted.length - 1);
  return ordered.map(({ texts, area }, place) => {
    const index = first + place;
    const own = {
      role: "tab",
      className: "Tab",
      text: texts.join(" "),
      selected: index === current || undefined,
      rect: area,
    } as const;
    return { element: partOf(owner, `tab/${index}/${fingerprint(texts)}`, survey.place(bar).seen, own), index };
  });
}

async function headers(survey: Survey, view: Widget, owner: UiElement): Promise<Entry[]> {
  for (const header of (await survey.children(view)).filter((child) => survey.is(child, "QHeaderView"))) {
    await survey.read([header]);
    const { rect, seen } = survey.place(header);
    const viewport = rect.width > rect.height ? await survey.follow(header, "viewport") : undefined;
    const painted = viewport ? await paintOf(survey, viewport) : [];
    if (painted.length === 0) continue;
    return painted.map(({ texts, area }, index) => {
      const own = { role: "header", className: "Header", text: texts.join(" "), rect: area } as const;
      return { element: partOf(owner, `header/${fingerprint(texts)}`, seen, own), index };
    });
  }
  return [];
}

export const ENTRY_ROLES = {
  menu: "menuitem",
  menubar: "menuitem",
  tablist: "tab",
  table: "header",
  tree: "header",
} as const;

export async function entriesOf(survey: Survey, widget: Widget): Promise<Entry[]> {
  const owner = await survey.element(widget);
  if (owner.role === "menu" || owner.role === "menubar") return menuEntries(survey, widget, owner);
  if (owner.role === "tablist") return tabs(survey, widget, owner);
  return owner.role === "table" || owner.role === "tree" ? headers(survey, widget, owner) : [];
}
