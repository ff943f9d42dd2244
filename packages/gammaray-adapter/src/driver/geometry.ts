import type { Point, Rect } from "@qt-mcp-hub/protocol";

export const ORIGIN: Point = { x: 0, y: 0 };

export function centreOf({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function plus<T extends Point>(shape: T, by: Point): T {
  return { ...shape, x: shape.x + by.x, y: shape.y + by.y };
}

export function contains(rect: Rect | undefined, { x, y }: Point): boolean {
  return rect !== undefined && x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

export function isEmpty({ width, height }: Rect): boolean {
  return !(width > 0 && height > 0);
}

export function cornersOf({ x, y, width, height }: Rect): Point[] {
  return [x, x + width].flatMap((left) => [y, y + height].map((top) => ({ x: left, y: top })));
}

export function boundsOf(points: readonly Point[]): Rect {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** How far a viewport must scroll to have `target` in its middle, along each axis on which it is not seen whole. */
export function scrollNeeded(target: Rect, viewport: Rect): Point {
  const along = (start: number, length: number, from: number, room: number): number => {
    const middle = start + length / 2;
    const seen =
      length > room ? middle >= from && middle < from + room : start >= from && start + length <= from + room;
    return seen ? 0 : middle - (from + room / 2);
  };
  return {
    x: along(target.x, target.width, viewport.x, viewport.width),
    y: along(target.y, target.height, viewport.y, viewport.height),
  };
}

/** An affine transform, as the map itself. */
export type Transform = (point: Point) => Point;

export function scaledAndTurned(origin: Point, scale: Point, degrees: number): Transform {
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  return (point) => {
    const [x, y] = [(point.x - origin.x) * scale.x, (point.y - origin.y) * scale.y];
    return { x: origin.x + x * cos - y * sin, y: origin.y + x * sin + y * cos };
  };
}

export function inReadingOrder(a: Rect, b: Rect): number {
  if (a.y + a.height <= b.y + 1) return -1;
  return b.y + b.height <= a.y + 1 ? 1 : a.x - b.x;
}
