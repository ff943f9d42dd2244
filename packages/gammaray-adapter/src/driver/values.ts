import type { Point, Rect, Size } from "@qt-mcp-hub/protocol";
import type { PropertyValues } from "../probe/properties.ts";
import { type ObjectId, valueAs } from "../wire/values.ts";

/** Some properties of one object. One that it lacks reads as empty, zero or false. */
export class Values {
  constructor(readonly all: PropertyValues = new Map()) {}

  has(name: string): boolean {
    return this.all.has(name);
  }

  /** A string, or the name of an enum's value. */
  text(name: string): string {
    const property = this.all.get(name);
    return typeof property?.value === "string" ? property.value : (property?.text ?? "");
  }

  number(name: string): number {
    const value = this.all.get(name)?.value;
    return typeof value === "number" ? value : (valueAs("enum", value)?.value ?? 0);
  }

  flag(name: string): boolean {
    return this.all.get(name)?.value === true;
  }

  object(name: string): ObjectId | undefined {
    return this.all.get(name)?.object;
  }

  rect(name: string): Rect {
    const { x = 0, y = 0, width = 0, height = 0 } = valueAs("rect", this.all.get(name)?.value) ?? {};
    return { x, y, width, height };
  }

  /** Undefined for Qt's invalid size. */
  size(name: string): Size | undefined {
    const size = valueAs("size", this.all.get(name)?.value);
    return size && size.width >= 0 && size.height >= 0 ? { width: size.width, height: size.height } : undefined;
  }

  point(x: string, y: string): Point {
    return { x: this.number(x), y: this.number(y) };
  }

  extent(width: string, height: string): Size {
    return { width: this.number(width), height: this.number(height) };
  }
}

/** Of QLineEdit and TextInput, and of QInputDialog. */
export const ECHO_MODES = ["echoMode", "textEchoMode"];

export function isPassword(values: Values): boolean {
  return ECHO_MODES.some((name) => values.number(name) !== 0);
}
