import type { Point, Rect, Size } from "@qt-mcp-hub/protocol";

export const rightOf = (rect: Rect): number => rect.x + rect.width;
export const bottomOf = (rect: Rect): number => rect.y + rect.height;
export const middleOf = (rect: Rect): number => rect.y + rect.height / 2;

export function shifted(rect: Rect, by: Point): Rect {
  return { ...rect, x: rect.x + by.x, y: rect.y + by.y };
}

export function sameSize(a: Size, b: Size): boolean {
  return Math.round(a.width) === Math.round(b.width) && Math.round(a.height) === Math.round(b.height);
}

export function rounded({ x, y, width, height }: Rect): Rect {
  return { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
}

export function sizeText({ width, height }: Size): string {
  return `${Math.round(width)}x${Math.round(height)}`;
}
