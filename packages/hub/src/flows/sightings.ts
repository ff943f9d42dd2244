// An action by id may not walk the UI, but the search or outline that handed the id out did. What that walk saw
// tells which locators were unique.
import type { Locator, UiElement } from "@qt-mcp-hub/protocol";
import { runtimeIdsIn } from "../catalog/runtime-ids.ts";
import { matchesAmong, UniqueLocators } from "../catalog/unique.ts";
import { candidateLocators } from "../locator-advice.ts";
import { readingOrder } from "../ui/locate/order.ts";
import type { Listing } from "../ui/steps/step.ts";

const LISTINGS_KEPT = 32;
/** In all listings together, though the latest is kept whatever its size. */
const ELEMENTS_KEPT = 20_000;

export interface Proof {
  locator: Locator;
  /** It holds the fields of the search that found the element, which may be more than it needs. */
  borrowed: boolean;
  /** It counts on a position, and there has been input since the position was seen. */
  stale: boolean;
}

function byPosition(element: UiElement, elements: readonly UiElement[]): Locator | undefined {
  const candidate = candidateLocators(element).find((each) => !each.class_name) ?? { role: element.role };
  const peers = matchesAmong(elements, candidate);
  const nth = readingOrder(peers).findIndex(({ key }) => key === element.key);
  return nth >= 0 && peers.every(({ windowKey }) => windowKey === element.windowKey)
    ? { ...candidate, nth }
    : undefined;
}

function given(scope: Locator): Locator {
  return Object.fromEntries(Object.entries(scope).filter(([, value]) => value !== undefined));
}

export class Sightings {
  /** The latest first. */
  #listings: (Listing & { inputs: number })[] = [];
  #inputs = 0;

  add(listing: Listing): void {
    let room = ELEMENTS_KEPT - listing.elements.length;
    const older = this.#listings.slice(0, LISTINGS_KEPT - 1).filter(({ elements }) => {
      room -= elements.length;
      return room >= 0;
    });
    this.#listings = [{ ...listing, inputs: this.#inputs }, ...older];
  }

  noteInput(): void {
    this.#inputs++;
  }

  clear(): void {
    this.#listings = [];
  }

  /** As it was last listed, with the label that stood beside it. */
  latest(key: string): UiElement | undefined {
    const seen = this.#listings.flatMap(({ elements }) => elements.find((each) => each.key === key) ?? []);
    return seen[0] && { ...seen[0], label: seen.find((each) => each.label)?.label };
  }

  prove(element: UiElement): Proof | undefined {
    let second: Proof | undefined;
    for (const listing of this.#listings) {
      if (!listing.scope || !listing.elements.some(({ key, visible }) => key === element.key && visible)) continue;
      const scope = given(listing.scope);
      if (runtimeIdsIn({ locator: scope }).length > 0) continue;
      const shown = listing.elements.filter(({ visible }) => visible);
      const own = new UniqueLocators(shown).of(element) ?? byPosition(element, shown);
      if (!own) continue;
      const borrowed = Object.keys(scope).some((field) => !(field in own) && field !== "window");
      const stale = own.nth !== undefined && listing.inputs !== this.#inputs;
      const proof = { locator: { ...own, ...scope, nth: own.nth }, borrowed, stale };
      if (!borrowed && own.nth === undefined) return second?.locator.nth === undefined ? proof : second;
      second ??= proof;
    }
    return second;
  }
}
