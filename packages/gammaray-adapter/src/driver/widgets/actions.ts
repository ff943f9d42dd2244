import { type UiAction, unlessGone } from "@qt-mcp-hub/protocol";
import { arg } from "../../wire/arguments.ts";
import { CLICK } from "../input.ts";
import { addressOf, type Handle, type Look } from "../look.ts";
import { invoke } from "../methods.ts";
import { withoutMarkup, withoutMnemonic } from "../text.ts";
import { NEEDS_CALLS, unsupported } from "../toolkit.ts";
import type { Values } from "../values.ts";
import { actionsOf, actionText, entriesOf } from "./bars.ts";
import { chooseInMenu, closePopupsAbove, keys, pointAt } from "./control.ts";
import { Survey, type Widget, windowOf } from "./survey.ts";
import { targetOf } from "./target.ts";

/** The bits of a key in a QKeySequence that are its modifiers. */
const MODIFIERS = 0x7e000000;

/** Qt 6 no longer tells an action's menu. A menu usually owns its action, and always has its text as its title. */
async function submenuOf(
  survey: Survey,
  menus: readonly Widget[],
  owner: Widget,
  action: Handle,
  values: Values,
): Promise<Widget | undefined> {
  await survey.read(menus);
  const namesakes = menus.filter(
    (menu) => menu !== owner && values.text("text") !== "" && survey.values(menu).text("title") === values.text("text"),
  );
  const ownerOfAction = namesakes.find((menu) => addressOf(menu) === action.node.info.parentAddress);
  return ownerOfAction ?? namesakes.find((menu) => menu.node.info.parentAddress === addressOf(owner));
}

/** What is destroyed meanwhile is left out: only a `root` that is gone fails the list. */
export async function listActions(look: Look, root: string | undefined): Promise<UiAction[]> {
  const target = root === undefined ? undefined : await targetOf(look, root);
  const survey = target?.survey ?? (await Survey.open(look));
  const windows = await survey.windows(true);
  const menus = windows.filter((window) => survey.is(window, "QMenu"));
  const found = new Map<string, UiAction>();
  const visited = new Set<Widget>();
  const visit = async (owner: Widget, menuPath: string[], windowKey: string | undefined): Promise<void> => {
    if (visited.has(owner)) return;
    visited.add(owner);
    const actions = actionsOf(survey, owner, ["shortcut", "toolTip", "iconText"]);
    for (const { action, values } of (await (owner === target?.widget ? actions : unlessGone(actions))) ?? []) {
      const key = await look.keyOf(action);
      const text = actionText(values);
      const submenu = await submenuOf(survey, menus, owner, action, values);
      // An action that has no tooltip answers with its text.
      const tooltip = values.text("toolTip") === values.text("iconText") ? "" : withoutMarkup(values.text("toolTip"));
      if (!found.has(key) && (text || values.text("objectName"))) {
        found.set(key, {
          key,
          text: text || undefined,
          objectName: values.text("objectName") || submenu?.node.info.objectName || undefined,
          shortcut: values.text("shortcut") || undefined,
          tooltip: tooltip || undefined,
          enabled: values.flag("enabled"),
          visible: values.flag("visible"),
          checked: values.flag("checkable") ? values.flag("checked") : undefined,
          submenu: submenu && true,
          menuPath,
          windowKey,
        });
      }
      if (submenu) await visit(submenu, [...menuPath, text], windowKey);
    }
  };
  for (const top of target ? [target.widget] : windows.filter((window) => !menus.includes(window))) {
    const windowKey = await look.keyOf(windowOf(top));
    const owners = (await survey.walk(top)).filter(
      (widget) => widget === top || survey.is(widget, "QMenuBar", "QToolBar", "QToolButton"),
    );
    // Menu bars first, so that an action that is also on a toolbar has its menu's path.
    for (const owner of owners.sort((a, b) => Number(survey.is(b, "QMenuBar")) - Number(survey.is(a, "QMenuBar"))))
      await visit(owner, [], windowKey);
  }
  for (const menu of target ? [] : menus) {
    const [values] = await look.readAll([menu], ["title"]);
    if (values) await visit(menu, [withoutMnemonic(values.text("title"))].filter(Boolean), undefined);
  }
  return [...found.values()];
}

/**
 * The probe's own way to trigger an action stops it from answering for as long as a dialog that the action opens. So
 * without queued calls, the action is used as a person would: by its button, its menu or its shortcut.
 */
export async function triggerAction(look: Look, key: string): Promise<void> {
  const action = await look.need((await look.resolve(key)).id);
  if (await invoke(look, action, "trigger")) return;
  const survey = await Survey.open(look);
  const users: Widget[] = [];
  for (const id of await look.entries(action, "associatedObjects"))
    users.push(...[await survey.find(id)].filter((user) => user !== undefined));
  await survey.read(users);
  const visible = users.filter((user) => survey.values(user).flag("visible"));
  await closePopupsAbove(survey, undefined);
  for (const user of [
    ...users.filter((each) => survey.is(each, "QMenu")),
    ...visible.filter((each) => survey.is(each, "QMenuBar")),
  ]) {
    look.commit();
    await look.set(user, "visible", arg.bool(true));
    survey.forget();
    const entry = (await entriesOf(survey, user)).find(
      (each) => each.action && addressOf(each.action) === addressOf(action),
    );
    if (entry)
      return survey.is(user, "QMenu")
        ? chooseInMenu(survey, user, entry.index)
        : pointAt({ survey, widget: user, entry }, CLICK);
  }
  const button = visible.find((user) => survey.is(user, "QToolButton"));
  if (button) return pointAt({ survey, widget: button }, CLICK);
  const sequence = (await look.read(action, "shortcut")).all.get("shortcut")?.value;
  const codes = (Array.isArray(sequence) ? sequence : []).map(Number).filter(Boolean);
  const strokes = codes.map((code) => ({ key: code & ~MODIFIERS, modifiers: code & MODIFIERS, text: "" }));
  if (visible[0] && strokes.length > 0) return keys(look, await look.keyOf(windowOf(visible[0])), strokes);
  throw unsupported(`No menu, button or shortcut has this action. ${NEEDS_CALLS}`);
}
