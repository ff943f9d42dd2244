import type { Fields } from "@qt-mcp-hub/protocol";
import { isRuntimeId } from "../ui/locate/scope.ts";

/** The arguments that name elements. A text to type may look like an id without being one. */
const NAMING = new Set([
  "widget_id",
  "window",
  "windows",
  "root",
  "to",
  "page",
  "locator",
  "to_locator",
  "page_locator",
]);

export interface IdUse {
  id: string;
  path: (string | number)[];
}

function idsIn(value: unknown, path: IdUse["path"]): IdUse[] {
  if (typeof value === "string") return isRuntimeId(value) ? [{ id: value, path }] : [];
  if (Array.isArray(value)) return value.flatMap((item, index) => idsIn(item, [...path, index]));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, part]) => (NAMING.has(name) ? idsIn(part, [...path, name]) : []));
}

/** Where a step's arguments use ids that end with the run. */
export function runtimeIdsIn(args: Fields): IdUse[] {
  return idsIn(args, []);
}

/** For a message that is stored. */
export function withoutRuntimeIds(text: string): string {
  return text.replace(/ ?qt:\/\/widget\/\d*/g, "");
}
