// Mouse and key events for the window that an inspector has selected.
import type { Gesture, KeyStroke, Point } from "@qt-mcp-hub/protocol";
import type { MouseEvent, RemoteView } from "../probe/remote-view.ts";
import { arg } from "../wire/arguments.ts";
import type { Look } from "./look.ts";

/** Qt::Key */
export const Key = {
  a: 0x41,
  escape: 0x1000000,
  tab: 0x1000001,
  return: 0x1000004,
  home: 0x1000010,
  left: 0x1000012,
  up: 0x1000013,
  right: 0x1000014,
  down: 0x1000015,
  f1: 0x1000030,
  f35: 0x1000052,
  unknown: 0x1ffffff,
} as const;

const SHIFT = 0x2000000;
/** Control, Alt and Meta */
const COMMAND_MODIFIERS = 0x1c000000;
const BUTTONS = { left: 1, right: 2, middle: 4 } as const;
const DRAG_STEPS = 5;

/** QEvent::Type of events that carry nothing but their type. */
export const BareEvent = { leave: 11, close: 19 } as const;

export const CLICK: Gesture = { kind: "click", button: "left", modifiers: 0 };

export function plainKey(key: number): KeyStroke {
  return { key, modifiers: 0, text: "" };
}

/** Whether a shortcut may be waiting for the key. Shortcuts work only in the active window. */
export function mayBeShortcut({ key, modifiers }: KeyStroke): boolean {
  return (modifiers & COMMAND_MODIFIERS) !== 0 || key === Key.escape || (key >= Key.f1 && key <= Key.f35);
}

export function strokesOf(text: string): KeyStroke[] {
  return [...text].map((character) => {
    if (character === "\n") return { key: Key.return, modifiers: 0, text: "\r" };
    if (character === "\t") return { key: Key.tab, modifiers: 0, text: "\t" };
    const key = /[ -~]/.test(character) ? character.toUpperCase().charCodeAt(0) : Key.unknown;
    return { key, modifiers: /[A-Z]/.test(character) ? SHIFT : 0, text: character };
  });
}

export async function pressKeys(look: Look, view: RemoteView, strokes: readonly KeyStroke[]): Promise<void> {
  look.commit();
  for (const stroke of strokes) {
    await view.key("press", stroke, look.operation);
    await view.key("release", stroke, look.operation);
  }
  await look.delivered();
}

/** The probe posts a key event of whatever type it is told, which is how a window is asked to close on any probe. */
export async function sendBare(look: Look, view: string, type: number): Promise<void> {
  look.commit();
  await look
    .batch()
    .call(view, "sendKeyEvent", ...[type, 0, 0].map(arg.int), arg.string(""))
    .send(look.operation);
  await look.delivered();
}

/** Mouse events share the state of their point, so one that is made before the last was delivered spoils that. */
export async function sendMouse(look: Look, view: RemoteView, event: MouseEvent): Promise<void> {
  await view.mouse(event, look.operation);
  await look.delivered();
}

/** `end` is where a drag ends. Without `arrive`, the pointer does not move there first. */
export async function gesticulate(
  look: Look,
  view: RemoteView,
  gesture: Gesture,
  at: Point,
  { end = at, arrive = true }: { end?: Point; arrive?: boolean } = {},
): Promise<void> {
  look.commit();
  const { modifiers } = gesture;
  const button = BUTTONS["button" in gesture ? gesture.button : "left"];
  const move = (position: Point, buttons: number) =>
    sendMouse(look, view, { kind: "move", position, button: 0, buttons, modifiers });
  const change = (kind: "press" | "release" | "double_click", position = at) =>
    sendMouse(look, view, { kind, position, button, buttons: kind === "release" ? 0 : button, modifiers });

  if (arrive) await move(at, 0);
  if (gesture.kind === "move") return;
  if (gesture.kind === "wheel")
    return view.wheel(at, gesture.delta, modifiers, look.operation).then(() => look.delivered());
  await change("press");
  if (gesture.kind === "double_click") {
    for (const kind of ["release", "press", "double_click"] as const) await change(kind);
  }
  for (let step = 1; gesture.kind === "drag" && step <= DRAG_STEPS; step++) {
    const share = step / DRAG_STEPS;
    await move({ x: at.x + (end.x - at.x) * share, y: at.y + (end.y - at.y) * share }, button);
  }
  await change("release", end);
}
