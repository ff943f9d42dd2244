import type { Operation, UiDriver, UiElement } from "@qt-mcp-hub/protocol";

/** The element that a key sent to the window would reach, or else the window. */
export async function focusedIn(ui: UiDriver, windowKey: string, operation: Operation): Promise<UiElement> {
  if (ui.focused) return ui.focused(windowKey, operation);
  const { elements } = await ui.query({ root: windowKey, visible: true }, operation);
  return elements.findLast(({ focused, enabled }) => focused && enabled) ?? ui.element(windowKey, operation);
}
