import type { Property } from "@qt-mcp-hub/protocol";
import { adviseLocator } from "../locator-advice.ts";
import type { Look } from "../ui/locate/scope.ts";
import { shorten } from "../ui/locate/text.ts";
import { unlessGone } from "../ui/waiting.ts";
import type { Details } from "./messages.ts";

const LONGEST_VALUE = 300;

function describeProperty({ name, type, value }: Property): Details["properties"][number] {
  return {
    name,
    type,
    value: shorten(typeof value === "string" ? value : (JSON.stringify(value) ?? ""), LONGEST_VALUE),
  };
}

async function read(look: Look, key: string): Promise<Details> {
  const locator = await adviseLocator(look, await look.target.element(key, look));
  const properties = await look.target.properties(key, undefined, look);
  const counted = locator?.nth === undefined ? undefined : "It counts matches. An objectName would be more stable.";
  return {
    key,
    id: look.app.ids.idOf(key),
    locator: locator && JSON.stringify(locator),
    caution: locator ? counted : "No locator finds this element alone. Use its id.",
    properties: properties.map(describeProperty).sort((a, b) => a.name.localeCompare(b.name)),
  };
}

export async function readDetails(look: Look, key: string): Promise<Details> {
  return (await unlessGone(read(look, key))) ?? { key, caution: "This element is gone.", properties: [] };
}
