import { type UiElement, unlessGone } from "@qt-mcp-hub/protocol";
import type { Look } from "./scope.ts";

/** The ancestors of each element, parent first. The driver is asked once for all siblings. */
export async function ancestriesOf(look: Look, elements: readonly UiElement[]): Promise<UiElement[][]> {
  const byParent = new Map<string | undefined, UiElement[] | undefined>([[undefined, []]]);
  for (const { key, parentKey } of elements) {
    if (!byParent.get(parentKey)) byParent.set(parentKey, await unlessGone(look.target.ancestors(key, look)));
  }
  return elements.map(({ parentKey }) => byParent.get(parentKey) ?? []);
}
