import { HubError, isRecord, type Property, type UiElement } from "@qt-mcp-hub/protocol";
import { nameOf } from "./describe.ts";
import type { Look } from "./locate/scope.ts";
import { didYouMean } from "./locate/text.ts";

/** The first of these properties that the element has. */
export async function firstProperty(look: Look, key: string, names: readonly string[]): Promise<Property | undefined> {
  const properties = await look.target.properties(key, names, look);
  return names.flatMap((name) => properties.filter((property) => property.name === name))[0];
}

export async function propertyOf(look: Look, element: UiElement, name: string): Promise<Property> {
  const property = await firstProperty(look, element.key, [name]);
  if (property) return property;
  const names = (await look.target.properties(element.key, undefined, look)).map((each) => each.name);
  throw new HubError(
    "NOT_FOUND",
    `${nameOf(element)} has no property ${JSON.stringify(name)}.${didYouMean(name, names) || " qt_list_properties lists them."}`,
  );
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Whether a value that was read is the one that a caller wrote, perhaps as a string or with only some fields. */
export function sameValue(actual: unknown, written: unknown): boolean {
  if (typeof actual === "string") {
    const text = isRecord(written) ? JSON.stringify(written) : String(written);
    return actual === text || (/^#[0-9a-f]+$/i.test(actual) && actual.toLowerCase() === text.toLowerCase());
  }
  const wanted =
    typeof written === "string" ? parsed(written.replace(/^(True|False)$/, (w) => w.toLowerCase())) : written;
  if (typeof actual === "number" && typeof wanted === "number") {
    // Qt Quick keeps some numbers in single precision.
    return Number.isInteger(actual) && Number.isInteger(wanted)
      ? actual === wanted
      : Math.abs(actual - wanted) <= 1e-6 * Math.max(1, Math.abs(wanted));
  }
  if (!isRecord(actual) || !isRecord(wanted)) return actual === wanted;
  if (Array.isArray(actual) && actual.length !== wanted.length) return false;
  return Object.keys(wanted).every((field) => sameValue(actual[field], wanted[field]));
}
