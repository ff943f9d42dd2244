import type { Point, Rect } from "@qt-mcp-hub/protocol";

export function rounded(value: number): number {
  return Math.round(value * 100) / 100;
}

export function roundedRect({ x, y, width, height }: Rect): Rect {
  return { x: rounded(x), y: rounded(y), width: rounded(width), height: rounded(height) };
}

export function rectText({ x, y, width, height }: Rect): string {
  return `${rounded(x)},${rounded(y)} ${rounded(width)}x${rounded(height)}`;
}

export function holdsPoint({ x, y, width, height }: Rect, point: Point): boolean {
  return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
}
