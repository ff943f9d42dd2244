// Qt Quick's objects as a script sees them, and Qt's numbers.
import type { Point, Rect } from "@qt-mcp-hub/protocol";
import type { QObject } from "./host.ts";

export interface Signal {
  connect(slot: (...args: unknown[]) => void): void;
  disconnect(slot: (...args: unknown[]) => void): void;
}

export type Item = QObject &
  Rect & {
    parent: Item | null;
    children: ArrayLike<Item>;
    resources: ArrayLike<QObject>;
    transform: ArrayLike<QObject>;
    z: number;
    scale: number;
    rotation: number;
    opacity: number;
    visible: boolean;
    enabled: boolean;
    clip: boolean;
    mapToItem(item: Item | null, x: number, y: number): Point;
    mapToItem(item: Item | null, x: number, y: number, width: number, height: number): Rect;
    mapFromItem(item: Item | null, x: number, y: number): Point;
    contains(point: Point): boolean;
  };

export type QuickWindow = QObject &
  Rect & {
    contentItem: Item;
    activeFocusItem: Item | null;
    transientParent: QuickWindow | null;
    visible: boolean;
    visibility: number;
    flags: number;
    modality: number;
    afterAnimating: Signal;
  };

export interface ModelIndex {
  valid: boolean;
  row: number;
  column: number;
  parent: ModelIndex;
}

declare const Qt: {
  point(x: number, y: number): Point;
  createQmlObject(source: string, parent: QObject, file: string): Item;
};
export const qt = Qt;

export const Visibility = { windowed: 2, minimized: 3, maximized: 4, fullScreen: 5 };
export const WindowType = { mask: 0xff, popup: 9, toolTip: 13 };
export const Button = { left: 1, right: 2, middle: 4 };
export const Key = { tab: 0x1000001, return: 0x1000004, up: 0x1000013, down: 0x1000015 };
export const SHIFT = 0x2000000;

/** Every member of a destroyed object is undefined. */
export function isAlive(object: QObject): boolean {
  return object.objectName !== undefined;
}

export function isObject(value: unknown): value is QObject {
  return typeof value === "object" && value !== null && typeof (value as QObject).objectNameChanged === "function";
}

export function has(object: QObject, method: string): boolean {
  return typeof object[method] === "function";
}

/** Calls a slot or an invokable method, or emits a signal. */
export function invoke<T = void>(object: QObject, method: string, ...args: unknown[]): T {
  return (object[method] as (...args: unknown[]) => T)(...args);
}

export function stringOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** JSON has no NaN, which a broken binding easily makes. */
export function numberOf(value: unknown): number {
  return typeof value === "number" && Number.isFinite(value) ? value : 0;
}

export function listOf<T>(list: ArrayLike<T> | null | undefined): T[] {
  const all: T[] = [];
  for (let index = 0, length = list?.length ?? 0; index < length; index++) all.push(list?.[index] as T);
  return all;
}

export function range(length: number): number[] {
  const all: number[] = [];
  for (let index = 0; index < length; index++) all.push(index);
  return all;
}
