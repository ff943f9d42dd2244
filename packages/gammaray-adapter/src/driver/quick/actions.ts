// QML's Actions, and the menu entries that stand for one.
import { type UiAction, unlessGone } from "@qt-mcp-hub/protocol";
import { isKnown, type KnownNode } from "../../probe/object-tree.ts";
import { arg } from "../../wire/arguments.ts";
import type { ObjectId } from "../../wire/values.ts";
import { addressOf, type Handle, type Look } from "../look.ts";
import { invoke } from "../methods.ts";
import { withoutMnemonic } from "../text.ts";
import { NEEDS_CALLS, unsupported } from "../toolkit.ts";
import { clickWhenReady } from "./control.ts";
import { Scene } from "./scene.ts";
import { allStages, itemHandle, type Stage } from "./stage.ts";
import { isOf, itemsUnder } from "./structure.ts";
import { isItem, targetAt, targetOf } from "./target.ts";

interface Entry {
  /** The Action, or a menu entry that has none. */
  object: Handle;
  /** The entry that shows it, and the menus that lead there, outermost first. */
  item?: Handle;
  menus: Handle[];
  submenu?: boolean;
}

/** A closed menu is in no scene, so this goes by QObject parents. */
async function objectsUnder(look: Look, root: KnownNode): Promise<{ menus: Handle[]; actions: Handle[] }> {
  const { nodes } = await look.probe.objects.tree.walk(root, {}, look.operation);
  const handles = nodes
    .filter((node) => isKnown(node) && /Menu|Action/.test(node.info.className))
    .map((node) => look.handle(node));
  await look.learn(handles);
  const of = (className: string): Handle[] => handles.filter(({ node }) => look.isA(node, className));
  return { menus: of("QQuickMenu"), actions: of("QQuickAction") };
}

async function entriesUnder(look: Look, root: Handle): Promise<Entry[]> {
  const { menus, actions } = await objectsUnder(look, root.node);
  const contents = new Map<bigint, { item: Handle; action?: ObjectId; submenu?: ObjectId }[]>();
  for (const menu of menus) {
    const items = await look.findAll((await unlessGone(look.entries(menu, "contentData"))) ?? []);
    const values = await look.readAll(items, ["action", "subMenu"]);
    const read = items.flatMap((item, index) =>
      values[index]?.has("subMenu")
        ? [{ item, action: values[index].object("action"), submenu: values[index].object("subMenu") }]
        : [],
    );
    contents.set(addressOf(menu), read);
  }
  const entries: Entry[] = [];
  const visit = async (path: Handle[], menu: Handle): Promise<void> => {
    for (const { item, action, submenu } of contents.get(addressOf(menu)) ?? []) {
      const inner = menus.find((each) => addressOf(each) === submenu?.address);
      entries.push({ object: (await look.find(action)) ?? item, item, menus: [...path, menu], submenu: inner && true });
      if (inner) await visit([...path, menu], inner);
    }
  };
  const nested = new Set([...contents.values()].flat().map(({ submenu }) => submenu?.address));
  for (const menu of menus) if (!nested.has(addressOf(menu))) await visit([], menu);
  const inMenus = new Set(entries.map(({ object }) => addressOf(object)));
  return [
    ...entries,
    ...actions.filter((action) => !inMenus.has(addressOf(action))).map((object) => ({ object, menus: [] })),
  ];
}

async function describe(
  look: Look,
  { object, menus, submenu }: Entry,
  windowKey: string | undefined,
): Promise<UiAction> {
  const values = await look.read(object, "text", "enabled", "checkable", "checked", "shortcut");
  const titles = await look.readAll(menus, ["title"]);
  return {
    key: await look.keyOf(object),
    text: withoutMnemonic(values.text("text")) || undefined,
    objectName: await look.nameOf(object),
    // A number is a StandardKey, whose keys depend on the platform.
    shortcut: values.text("shortcut").replace(/^\d+$/, "") || undefined,
    enabled: values.flag("enabled"),
    visible: true,
    checked: values.flag("checkable") ? values.flag("checked") : undefined,
    submenu,
    menuPath: titles.map((title) => withoutMnemonic(title?.text("title") ?? "")).filter(Boolean),
    windowKey,
  };
}

/** What is destroyed meanwhile is left out: only a `root` that is gone fails the list. */
export async function listActions(look: Look, root: string | undefined): Promise<UiAction[]> {
  const target = root === undefined ? undefined : await targetOf(look, root);
  const roots = target
    ? [{ handle: await look.need(target.object.node.info.id), key: target.scene?.stage.element.key }]
    : (await allStages(look)).map(({ handle, element }) => ({ handle, key: element.key }));
  const actions = new Map<string, UiAction>();
  for (const { handle, key } of roots) {
    const entries = entriesUnder(look, handle);
    for (const entry of (await (target ? entries : unlessGone(entries))) ?? []) {
      const action = await unlessGone(describe(look, entry, key));
      if (action && !actions.has(action.key)) actions.set(action.key, action);
    }
  }
  return [...actions.values()];
}

async function clickButtonOf(look: Look, stage: Stage, action: Handle): Promise<boolean> {
  const scene = await Scene.open(look, stage);
  const buttons = (await itemsUnder(look, scene.content)).items.filter((item) => isOf(item, "QQuickAbstractButton"));
  const values = await look.readAll(
    buttons.map(({ node }) => itemHandle(look, node)),
    ["action", "visible"],
  );
  const item = buttons.find(
    (_, index) => values[index]?.flag("visible") && values[index].object("action")?.address === addressOf(action),
  );
  if (item) await clickWhenReady({ scene, item, object: itemHandle(look, item.node), part: [] });
  return item !== undefined;
}

/** Without method calls, it clicks the menu entry or the button that has the action. */
export async function triggerAction(look: Look, key: string): Promise<void> {
  const action = await look.need((await look.resolve(key)).id);
  if (await invoke(look, action, "trigger")) return;
  for (const stage of (await allStages(look)).filter(({ element }) => element.visible)) {
    const { item, menus = [] } =
      (await entriesUnder(look, stage.handle)).find(({ object }) => addressOf(object) === addressOf(action)) ?? {};
    if (item) {
      look.commit();
      for (const menu of menus) await look.set(menu, "visible", arg.bool(true));
      const target = await targetAt(look, item.node.info.id);
      if (isItem(target)) return clickWhenReady(target);
    }
    if (await clickButtonOf(look, stage, action)) return;
  }
  throw unsupported(`No menu or visible button has this action. ${NEEDS_CALLS} Press its shortcut instead.`);
}
