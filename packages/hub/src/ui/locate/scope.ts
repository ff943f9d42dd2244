import {
  type Application,
  HubError,
  type Locator,
  type Operation,
  type UiDriver,
  type UiElement,
  type UiWindow,
} from "@qt-mcp-hub/protocol";
import { mention } from "../describe.ts";
import { Pending } from "../waiting.ts";
import { windowOrder } from "./order.ts";
import { bestMatches, sameText } from "./text.ts";

/** An application and its driver, for the length of one operation. An `AppCall` is one. */
export interface Look extends Operation {
  readonly app: Application;
  readonly target: UiDriver;
}

export type WindowScope = NonNullable<Locator["window"]>;

export function isRuntimeId(text: string): boolean {
  return text.startsWith("qt://");
}

export function keyOfId(app: Application, id: string): string {
  const key = app.ids.keyOf(id);
  if (key !== undefined) return key;
  throw new HubError(
    "WIDGET_NOT_FOUND",
    `${id} is not an id from this run of the application. Find the element again with qt_find_widgets.`,
  );
}

async function windowsMatching(look: Look, windows: UiWindow[], scope: WindowScope): Promise<UiWindow[]> {
  if (typeof scope === "string") {
    const named = windows.filter((window) => window.objectName === scope);
    const titled = bestMatches(windows, (window) => window.text, scope);
    return [named, titled].find((found) => found.length > 0) ?? windows.filter((each) => each.className === scope);
  }
  const { object_name, title, class_name } = scope;
  const matches: UiWindow[] = [];
  for (const window of windows) {
    if (object_name !== undefined && window.objectName !== object_name) continue;
    if (title !== undefined && !sameText(window.text, title)) continue;
    if (class_name === undefined || (await inherits(look, window, class_name))) matches.push(window);
  }
  return matches;
}

export async function inherits(look: Look, element: UiElement, className: string): Promise<boolean> {
  if (element.className === className) return true;
  const { elements } = await look.target.query({ root: element.key, depth: 0, className }, look);
  return elements.some((each) => each.key === element.key);
}

/** The windows that a scope names: the visible ones, or else the hidden ones. */
export async function windowsOf(look: Look, scope: WindowScope): Promise<UiElement[]> {
  const { app, target: ui } = look;
  if (typeof scope === "string" && isRuntimeId(scope)) return [await ui.element(keyOfId(app, scope), look)];
  const visible = await windowsMatching(look, await ui.windows(false, look), scope);
  return windowOrder(visible.length > 0 ? visible : await windowsMatching(look, await ui.windows(true, look), scope));
}

export function noSuchWindow(look: Look, scope: WindowScope): Pending {
  const message = `No window matches ${JSON.stringify(scope)}.`;
  return new Pending(message, async () => {
    const windows = windowOrder(await look.target.windows(false, look)).map((each) => mention(look.app, each));
    return new HubError("WIDGET_NOT_FOUND", `${message} Use an open window's id, objectName or title.`, { windows });
  });
}

export function severalWindows({ app }: Look, windows: readonly UiElement[]): HubError {
  return new HubError("AMBIGUOUS", `${windows.length} windows fit. Pass the id of one as window.`, {
    candidates: windows.map((window) => mention(app, window)),
  });
}

const raised = new WeakMap<Application, string>();

/** A window manager would activate a window that opens or is used. A headless display has none. */
export function noteRaised(app: Application, windowKey: string): void {
  raised.set(app, windowKey);
}

/**
 * The window that a person is looking at: the modal one, the last one opened or used, the active one, or the only
 * main one. With `popups`, an open menu comes first, as it does for the keyboard.
 */
export async function frontWindow(look: Look, { popups = false } = {}): Promise<UiWindow | Pending> {
  const open = windowOrder(await look.target.windows(false, look));
  const popup = open.findLast((window) => window.kind === "popup");
  if (popups && popup) return popup;
  const windows = open.filter((window) => window.kind !== "popup" && window.kind !== "tooltip");
  const modal = windows.filter((window) => window.modal);
  const eligible = modal.length > 0 ? modal : windows;
  const unblocked = async (): Promise<UiWindow[]> => {
    const reaches = await Promise.all(modal.map(({ key }) => look.target.reach(key, { input: "keyboard" }, look)));
    return modal.filter((_, index) => !reaches[index]?.obstacle);
  };
  const choices = [
    eligible,
    modal.length > 1 ? await unblocked() : [],
    eligible.filter((window) => window.key === raised.get(look.app)),
    eligible.filter((window) => window.active),
    eligible.filter((window) => window.kind === "main"),
  ];
  const chosen = choices.find((choice) => choice.length === 1)?.[0];
  if (chosen) return chosen;
  if (eligible.length > 0) throw severalWindows(look, eligible);
  return Pending.because(new HubError("WIDGET_NOT_FOUND", "The application shows no window."));
}
