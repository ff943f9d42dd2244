// Menus are opened as a person opens them, since many are filled only then.
import { HubError, type Role, type UiElement } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { actedOn, mention, summarize } from "../describe.ts";
import { readingOrder } from "../locate/order.ts";
import { namesElement, resolve } from "../locate/resolve.ts";
import { bestMatches, sameText } from "../locate/text.ts";
import { linesOf, render, treeOf } from "../outline.ts";
import { pageOf } from "../paging.ts";
import { type ActionTarget, act, actionArguments, SETTLE_MS } from "../steps/act.ts";
import { parseKey } from "../steps/keys.ts";
import { defineStep, type StepCall } from "../steps/step.ts";
import { confirm, DEFAULT_ACTION_TIMEOUT_MS, Pending, until } from "../waiting.ts";
import { menuPathOf } from "./actions.ts";

const OPENED_BY_LEFT_CLICK: readonly Role[] = ["menuitem", "button"];

async function shown(call: StepCall, role: Role, root?: string): Promise<UiElement[]> {
  return (await call.target.query({ root, roles: [role], visible: true }, call)).elements;
}

/** An open menu would take the next click for a dismissal. */
async function closeMenus(call: StepCall): Promise<void> {
  for (let open = await shown(call, "menu"); open[0]; ) {
    const { length } = open;
    const { windowKey } = open.at(-1) ?? open[0];
    await call.app.inOrder(() => call.target.pressKey(windowKey, parseKey("Escape"), call));
    open = await confirm(
      call,
      SETTLE_MS,
      () => shown(call, "menu"),
      (now) => now.length < length,
    );
    if (open.length >= length) return;
  }
}

/** Clicks the opener, and waits for the menu that it shows. */
async function openWith(call: StepCall, args: ActionTarget, find: () => Promise<UiElement | Pending>) {
  const before = (await shown(call, "menu")).map((menu) => menu.key);
  const opener = await act(call, args, {
    input: "pointer",
    find,
    async perform(element) {
      // Clicking an entry that has no menu would run its command.
      const actions = element.role === "menuitem" ? await call.target.actions.list(undefined, call) : [];
      const same = actions.filter((action) => sameText(action.text, element.text ?? ""));
      if (same.length > 0 && !same.some((action) => action.submenu || action.menuPath.includes(action.text ?? ""))) {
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
async function completed(call: StepCall, titles: readonly string[]): Promise<string[]> {
  const paths = (await call.target.actions.list(undefined, call)).map((action) => action.menuPath);
  const first = titles[0] ?? "";
  if (paths.some((path) => sameText(path[0], first))) return [...titles];
  const through = paths.find((path) => path.some((title) => sameText(title, first))) ?? [];
  return [
    ...through.slice(
      0,
      Math.max(
        0,
        through.findIndex((title) => sameText(title, first)),
      ),
    ),
    ...titles,
  ];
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
    const titles = args.text === undefined ? [] : menuPathOf(args.text);
    const byTitle = !named || named.role === "menu" || named.role === "menuitem";
    if (named && byTitle) {
      if (!named.text) {
        throw new HubError(
          "INVALID_ARGUMENT",
          `${mention(call.app, named)} has no title. Name the element that shows it.`,
        );
      }
      titles.unshift(named.text);
    }
    const inOpenMenu =
      named?.role === "menuitem" &&
      named.visible &&
      (await shown(call, "menu")).some(({ key }) => key === named.parentKey);
    if (!inOpenMenu) await closeMenus(call);

    const direct = named && (!byTitle || (named.role === "menuitem" && named.visible));
    const path = direct ? titles.slice(byTitle ? 1 : 0) : await completed(call, titles);
    const top = direct ? undefined : path.shift();
    const locator = { role: "menuitem", text: top, visible: true } as const;
    let menu = await openWith(call, args, async () =>
      direct ? named : resolve(call, { locator, window: args.window }),
    );
    for (const title of path) {
      const parent = menu;
      menu = await openWith(call, args, () => entryIn(call, parent, title));
    }
    const lines = linesOf(treeOf(readingOrder(await shown(call, "menuitem", menu.key))), (entry) => summarize(entry));
    const page = pageOf(lines, (line) => render(call.app, line), {});
    const truncated = page.shown.length < lines.length ? "More entries: use qt_get_ui_snapshot." : undefined;
    const data = { ...actedOn(call.app, menu), entries: lines.length, truncated };
    return { data, outline: page.shown.join("\n"), covers: ["window_opened"] };
  },
});
