// Menus are opened as a person opens them, since many are filled only then.
import { HubError, type Reply, type Role, type UiAction, type UiElement } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { actedOn, mention, summarize } from "../describe.ts";
import { readingOrder } from "../locate/order.ts";
import { namesElement, resolve } from "../locate/resolve.ts";
import { bestMatches, sameText } from "../locate/text.ts";
import { fitting } from "../paging.ts";
import { type ActionTarget, act, actionArguments, SETTLE_MS } from "../steps/act.ts";
import { parseKey } from "../steps/keys.ts";
import { defineStep, type StepCall } from "../steps/step.ts";
import { confirm, DEFAULT_ACTION_TIMEOUT_MS, Pending, until } from "../waiting.ts";
import { menuPathOf } from "./actions.ts";

const OPENED_BY_LEFT_CLICK: readonly Role[] = ["menuitem", "button"];

type Opener = () => Promise<UiElement | Pending>;

async function shown(call: StepCall, role: Role, root?: string): Promise<UiElement[]> {
  return (await call.target.query({ root, roles: [role], visible: true }, call)).elements;
}

/** An open menu would take the next click for a dismissal. */
async function closeMenus(call: StepCall): Promise<void> {
  const read = () => shown(call, "menu");
  for (let open = await read(); open[0]; ) {
    const { length } = open;
    const { windowKey } = open.at(-1) ?? open[0];
    await call.app.inOrder(() => call.target.pressKey(windowKey, parseKey("Escape"), call));
    open = await confirm(call, SETTLE_MS, read, (now) => now.length < length);
    if (open.length >= length) return;
  }
}

function leadsToMenu(actions: readonly UiAction[], { text = "" }: UiElement): boolean {
  return actions.some((action) => (action.submenu && action.text === text) || action.menuPath.includes(text));
}

/** Clicks the opener, and waits for the menu that it shows. */
async function openWith(call: StepCall, args: ActionTarget, find: Opener): Promise<UiElement> {
  const before = (await shown(call, "menu")).map((menu) => menu.key);
  const opener = await act(call, args, {
    input: "pointer",
    find,
    async perform(element) {
      // Clicking an entry that has no menu would run its command.
      const actions = element.role === "menuitem" ? await call.target.actions.list(undefined, call) : [];
      if (actions.some((action) => action.text === element.text) && !leadsToMenu(actions, element)) {
        throw new HubError("INVALID_ARGUMENT", `${mention(call.app, element)} has no menu. Click it instead.`);
      }
      call.interim({ ...actedOn(call.app, element), ok: undefined });
      const button = OPENED_BY_LEFT_CLICK.includes(element.role) ? "left" : "right";
      await call.target.pointer(element.key, { kind: "click", button, modifiers: 0 }, call);
      return element;
    },
  });
  const none = new HubError("NOT_ACTIONABLE", `${mention(call.app, opener)} was clicked, but no menu opened.`);
  return until(call, args.timeout_ms ?? DEFAULT_ACTION_TIMEOUT_MS, async () => {
    const menus = await shown(call, "menu");
    return menus.find((menu) => !before.includes(menu.key)) ?? Pending.because(none);
  });
}

async function entryIn(call: StepCall, menu: UiElement, title: string): Promise<UiElement | Pending> {
  const entries = await shown(call, "menuitem", menu.key);
  const message = `${mention(call.app, menu)} has no entry ${JSON.stringify(title)}.`;
  const error = new HubError("WIDGET_NOT_FOUND", message, { entries: readingOrder(entries).map(({ text }) => text) });
  return bestMatches(entries, (entry) => entry.text, title)[0] ?? Pending.because(error);
}

/** The titles from the menu bar on, for a menu that was named by its last ones. */
async function fromMenuBar(call: StepCall, titles: string[]): Promise<string[]> {
  const isFirst = (title?: string): boolean => sameText(title, titles[0] ?? "");
  const paths = (await call.target.actions.list(undefined, call)).map((action) => action.menuPath);
  const through = paths.find((path) => isFirst(path[0])) ?? paths.find((path) => path.some(isFirst));
  return through ? [...through.slice(0, through.findIndex(isFirst)), ...titles] : titles;
}

/** What to click first, and the titles of the entries to follow from there. */
async function routeTo(call: StepCall, args: ActionTarget, named: UiElement | undefined, titles: string[]) {
  const standsForTitle = named?.role === "menu" || (named?.role === "menuitem" && !named.visible);
  if (named && !standsForTitle) return { first: async () => named, titles };
  if (named && !named.text) {
    throw new HubError("INVALID_ARGUMENT", `${mention(call.app, named)} has no title. Name the element that shows it.`);
  }
  const [text, ...rest] = await fromMenuBar(call, named?.text ? [named.text, ...titles] : titles);
  const first: Opener = () =>
    resolve(call, { locator: { role: "menuitem", text, visible: true }, window: args.window });
  return { first, titles: rest };
}

async function listEntries(call: StepCall, menu: UiElement): Promise<Reply> {
  const entries = readingOrder(await shown(call, "menuitem", menu.key));
  const actions = await call.target.actions.list(undefined, call);
  const line = (entry: UiElement): string =>
    `${summarize(entry)}${leadsToMenu(actions, entry) ? " submenu" : ""} ${call.app.ids.idOf(entry.key)}`;
  const lines = fitting(entries, line);
  const truncated = lines.length < entries.length ? "qt_find_widgets with this id as root has the rest." : undefined;
  const data = { ...actedOn(call.app, menu), entries: entries.length, truncated };
  return { data, outline: lines.join("\n") };
}

export const openMenu = defineStep({
  action: "open_menu",
  effect: "change",
  tool: {
    profile: "automation",
    description:
      'Open a menu by text such as "File > Recent", or an element\'s own or context menu, and list its entries.',
  },
  input: z.object({ ...actionArguments, text: z.string().optional() }),
  check(args) {
    if (!namesElement(args) && args.text === undefined) {
      throw new HubError("INVALID_ARGUMENT", "Name the menu with text, or its owner with widget_id or locator.");
    }
  },
  async run(args, call) {
    const timeout = args.timeout_ms ?? DEFAULT_ACTION_TIMEOUT_MS;
    const named = namesElement(args) ? await until(call, timeout, () => resolve(call, args)) : undefined;
    if (named) await call.resolved(named);
    const { first, titles } = await routeTo(call, args, named, args.text === undefined ? [] : menuPathOf(args.text));
    const inOpenMenu =
      named?.role === "menuitem" && (await shown(call, "menu")).some(({ key }) => key === named.parentKey);
    if (!inOpenMenu) await closeMenus(call);
    let menu = await openWith(call, args, first);
    for (const title of titles) {
      const parent = menu;
      menu = await openWith(call, args, () => entryIn(call, parent, title));
    }
    return listEntries(call, menu);
  },
});
