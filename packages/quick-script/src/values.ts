// The engine's values as JSON.
import type { Declaration } from "./host.ts";
import { know } from "./objects.ts";
import { isObject, range, stringOf } from "./qt.ts";
import { bounded, displayed } from "./text.ts";

const MAX_ITEMS = 200;
const MAX_DEPTH = 4;
/** Qt's value types, by the name in their string form, with the fields that tell them. */
const FIELDS: Record<string, string[]> = {
  QPoint: ["x", "y"],
  QSize: ["width", "height"],
  QRect: ["x", "y", "width", "height"],
  QMargins: ["left", "top", "right", "bottom"],
  QVector2D: ["x", "y"],
  QVector3D: ["x", "y", "z"],
  QModelIndex: ["row", "column"],
  QFont: ["family", "pixelSize", "pointSize", "bold", "italic"],
};

type Mask = (text: string) => string;

function objectToJson(value: Record<string, unknown>, mask: Mask, depth: number): unknown {
  const plain = Object.getPrototypeOf(value) === Object.prototype;
  const pick = (names: string[]): Record<string, unknown> => {
    const copy: Record<string, unknown> = {};
    for (const name of names) copy[plain ? mask(name) : name] = toJson(value[name], mask, depth + 1);
    return copy;
  };
  if (Array.isArray(value) || (!plain && typeof value.length === "number")) {
    const length = value.length as number;
    if (depth >= MAX_DEPTH) return "<list>";
    const items = range(Math.min(length, MAX_ITEMS)).map((index) => toJson(value[index], mask, depth + 1));
    return length > MAX_ITEMS ? [...items, `… [${length - MAX_ITEMS} more items]`] : items;
  }
  // An application's own `toString` could do anything.
  if (plain && Object.keys(value).length > MAX_ITEMS) return "<object>";
  if (plain && value.toString === Object.prototype.toString)
    return depth < MAX_DEPTH ? pick(Object.keys(value)) : "<object>";
  if (plain && Object.keys(value).includes("toString")) return "<object>";
  const text = String(value);
  const fields = FIELDS[/^(Q\w+?)F?\(/.exec(text)?.[1] ?? ""];
  return fields ? pick(fields) : bounded(mask(text));
}

export function toJson(value: unknown, mask: Mask, depth = 0): unknown {
  if (typeof value === "string") return bounded(mask(value));
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (value === null || value === undefined || typeof value === "boolean") return value ?? null;
  if (value instanceof Date) return displayed(value);
  if (isObject(value)) return `<${`${know(value).type.name} ${mask(stringOf(value.objectName))}`.trim()}>`;
  if (typeof value !== "object") return `<${typeof value}>`;
  return objectToJson(value as Record<string, unknown>, mask, depth);
}

/** The name of an enum's value, or the names of flags. The number if it has none. */
export function enumName({ keys = {}, flags }: Declaration, value: number): string | number {
  const names = Object.keys(keys);
  const exact = names.find((name) => keys[name] === value);
  if (exact !== undefined || !flags) return exact ?? value;
  let rest = value;
  const parts = names.filter((name) => {
    const bits = keys[name] ?? 0;
    if (bits === 0 || (rest & bits) !== bits) return false;
    rest &= ~bits;
    return true;
  });
  return rest === 0 && parts.length > 0 ? parts.join("|") : value;
}
