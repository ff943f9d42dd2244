import { type Fields, HubError } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { parseArguments } from "../server/arguments.ts";
import { defineStep } from "../ui/steps/step.ts";
import { Catalog, type Entries } from "./catalog.ts";
import { hashOf } from "./hash.ts";
import { nameArgument, type Recipe, recipeSchema, storableRecipe } from "./recipes.ts";

function repaired(entries: Entries, name: string, from: number, suffix: Recipe): Recipe {
  const old = entries.get("route", name)?.recipe;
  if (!old) throw entries.notFound(["route"], name, "Leave out repair_from to save a new one.");
  if (from > old.steps.length) {
    const message = `repair_from is ${from} and counts from 0, but the route has ${old.steps.length} steps.`;
    throw new HubError("INVALID_ARGUMENT", message);
  }
  return parseArguments("The repaired route", recipeSchema, {
    steps: [...old.steps.slice(0, from), ...suffix.steps],
    arrival: suffix.arrival,
    fingerprint: suffix.fingerprint ?? old.fingerprint,
  });
}

function removeEntry(entries: Entries, name: string): Fields {
  const kinds = ["route", "effect"] as const;
  const removed = kinds.filter((kind) => entries.remove(kind, name));
  if (removed.length === 0) throw entries.notFound(kinds, name, "qt_path_check lists them.");
  return { ok: true, name, removed };
}

export const catalogPut = defineStep({
  action: "catalog_put",
  effect: "session",
  tool: {
    profile: "automation",
    description:
      "Save a route for qt_goto. repair_from=N keeps its first N steps and appends entry's. from_version takes over another version's.",
  },
  input: z.object({
    name: nameArgument.optional(),
    entry: recipeSchema.optional().meta({
      brief: true,
      description:
        "{steps:[{action, locator, before?, after?, skip_if?}], arrival, fingerprint?:{locator}}. Conditions are qt_wait_for arguments. No ids",
    }),
    repair_from: z.int().min(0).optional(),
    remove: z.boolean().optional(),
    from_version: z.string().optional(),
  }),
  async run({ name, entry, repair_from, remove = false, from_version }, call) {
    if (from_version !== undefined) {
      if (entry || remove || repair_from !== undefined) {
        throw new HubError("INVALID_ARGUMENT", "Pass from_version alone, or with the name of one route or effect.");
      }
      const catalog = await Catalog.of(call);
      return { data: { ok: true, ...(await catalog.use((entries) => entries.takeOver(from_version, name))) } };
    }
    if (name === undefined) throw new HubError("INVALID_ARGUMENT", "Pass the route's name.");
    if (remove === (entry !== undefined) || (remove && repair_from !== undefined)) {
      throw new HubError("INVALID_ARGUMENT", "Pass entry to save a route, or only remove=true to forget one.");
    }
    const given = entry && storableRecipe(entry);
    const catalog = await Catalog.of(call);
    const data = await catalog.use((entries) => {
      if (!given) return removeEntry(entries, name);
      const recipe = repair_from === undefined ? given : repaired(entries, name, repair_from, given);
      const route_hash = hashOf(recipe);
      entries.put("route", name, { recipe, route_hash });
      return { ok: true, name, steps: recipe.steps.length, route_hash };
    });
    return { data };
  },
});
