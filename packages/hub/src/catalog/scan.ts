import type { Locator, UiElement } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { summarize } from "../ui/describe.ts";
import { candidateLocators } from "../ui/locate/advice.ts";
import { withLabels } from "../ui/locate/labels.ts";
import { pageArguments, pageOf } from "../ui/paging.ts";
import { defineStep } from "../ui/steps/step.ts";
import { CAPACITY, Catalog } from "./catalog.ts";
import { controlsAmong } from "./controls.ts";
import { UniqueLocators } from "./unique.ts";

const EXAMPLES_SHOWN = 10;

/** Such as `saveButton`, `button:Save` or `ToolWindow/saveButton`. */
function nameFor({ window, role, class_name: _class, object_name, ...captions }: Locator): string {
  const caption = [role, ...Object.values(captions)].filter(Boolean).join(":");
  return [window, object_name, caption]
    .filter(Boolean)
    .join("/")
    .replace(/\p{Cc}+/gu, " ")
    .slice(0, 120);
}

export const catalogScan = defineStep({
  action: "catalog_scan",
  effect: "session",
  tool: {
    profile: "automation",
    description: "Index the uniquely named controls, hidden ones too, as destinations for qt_goto. Clicks nothing.",
  },
  input: z.object({ offset: pageArguments.offset, max_tokens: pageArguments.max_tokens }),
  async run(args, call) {
    const catalog = await Catalog.of(call);
    const { elements: found, incomplete } = await call.target.query({}, call);
    const elements = withLabels(found);
    const unique = new UniqueLocators(elements);
    const destinations = new Map<string, Locator>();
    const unnamed: UiElement[] = [];
    const ambiguous: UiElement[] = [];
    for (const control of controlsAmong(elements)) {
      const locator = unique.of(control);
      if (locator && !destinations.has(nameFor(locator))) destinations.set(nameFor(locator), locator);
      else (candidateLocators(control).length > 0 ? ambiguous : unnamed).push(control);
    }
    const kept = new Map([...destinations].slice(0, CAPACITY.destination));
    await catalog.use((entries) => {
      // Those of dialogs that are closed now stay, as far as there is room.
      const older = entries.names("destination").filter((name) => !kept.has(name));
      for (const name of older.slice(CAPACITY.destination - kept.size)) entries.remove("destination", name);
      for (const [name, locator] of kept) entries.put("destination", name, { locator });
    });
    const examples = (controls: readonly UiElement[]) => ({
      count: controls.length,
      examples: controls.slice(0, EXAMPLES_SHOWN).map((each) => `${summarize(each)} ${call.app.ids.idOf(each.key)}`),
    });
    const { shown, rest } = pageOf([...kept.keys()], (name) => name, args, "raise max_tokens");
    return {
      data: {
        count: kept.size,
        destinations: shown,
        ...rest,
        over_capacity: destinations.size - kept.size || undefined,
        unnamed: examples(unnamed),
        ambiguous: examples(ambiguous),
        incomplete,
        note: "Only controls that exist now were seen. Teach the way to others with qt_catalog_put.",
      },
    };
  },
});
