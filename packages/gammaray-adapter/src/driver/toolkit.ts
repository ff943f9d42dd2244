import {
  type Approach,
  type Choice,
  type Gesture,
  HubError,
  type InputResult,
  type KeyStroke,
  type Layout,
  type ModelAct,
  type ModelPage,
  type ModelQuery,
  type Point,
  type Query,
  type QueryResult,
  type Reach,
  type RgbaImage,
  type Role,
  type Sizing,
  type UiAction,
  type UiElement,
  type UiWindow,
  type WindowChange,
} from "@qt-mcp-hub/protocol";
import type { Handle, Look } from "./look.ts";
import { mentions } from "./text.ts";

export interface CellAddress {
  path: readonly number[];
  column: number;
}

/** What Qt Quick and widgets each do in their own way. `UiDriver` tells what the methods mean. */
export interface Toolkit {
  /** The object whose properties and signals are the element's. Undefined for a part that has none. */
  objectOf(look: Look, key: string): Promise<Handle | undefined>;
  windows(look: Look, includeHidden: boolean): Promise<UiWindow[]>;
  /** Names change without notice, so they are remembered from earlier walks unless `fresh`. */
  query(look: Look, query: Query, fresh: boolean): Promise<QueryResult>;
  /** The element, and then its ancestors. */
  lineage(look: Look, key: string): Promise<UiElement[]>;
  elementAt(look: Look, windowKey: string, point: Point): Promise<UiElement | undefined>;
  reach(look: Look, key: string, how: Approach): Promise<Reach>;
  pointer(look: Look, key: string, gesture: Gesture): Promise<void>;
  focus(look: Look, key: string): Promise<void>;
  keys(look: Look, windowKey: string, strokes: readonly KeyStroke[]): Promise<void>;
  finishEdit(look: Look, key: string): Promise<void>;
  changeWindow(look: Look, key: string, change: WindowChange): Promise<void>;
  capture(look: Look, windowKey: string): Promise<RgbaImage>;
  listChoices(look: Look, key: string): Promise<{ current: number; choices: Choice[] }>;
  choose(look: Look, key: string, index: number): Promise<void>;
  readModel(look: Look, key: string, query: ModelQuery): Promise<ModelPage>;
  actOnModel(look: Look, key: string, cell: CellAddress, act: ModelAct): Promise<void>;
  listActions(look: Look, root: string | undefined): Promise<UiAction[]>;
  triggerAction(look: Look, key: string): Promise<void>;
  layoutOf(look: Look, key: string): Promise<Layout | undefined>;
  sizing(look: Look, keys: readonly string[]): Promise<Sizing[]>;
  /** The application's style sheet, after replacing it if one is given. Only widgets have one. */
  styleSheet?(look: Look, replacement: string | undefined): Promise<string>;
  /** Wraps everything that changes the application. */
  acting(look: Look, task: () => Promise<void>): Promise<InputResult>;
}

export const VIEWS: readonly Role[] = ["list", "table", "tree"];
export const SCENE_CHANGED = "Elements came and went during the walk, so some may be missing.";
/** How long a window system gets to activate a window. */
export const ACTIVATION_MS = 1_000;

export function wantsRole({ roles }: Query, ...offered: Role[]): boolean {
  return !roles || offered.some((role) => roles.includes(role));
}

export function fitsQuery(query: Query, element: UiElement): boolean {
  const { text, label, placeholder, tooltip, accessibleName } = element;
  return (
    wantsRole(query, element.role) &&
    (query.visible === undefined || query.visible === element.visible) &&
    (query.objectName === undefined || query.objectName === element.objectName) &&
    (query.text === undefined || mentions([text, label, placeholder, tooltip, accessibleName], query.text))
  );
}

/** From Qt::WindowFlags. */
export function windowKind(flags: number): UiWindow["kind"] {
  const kinds: Record<number, UiWindow["kind"]> = { 3: "dialog", 5: "dialog", 9: "popup", 13: "tooltip", 15: "splash" };
  return kinds[flags & 0xff] ?? "window";
}

export function unsupported(message: string): HubError {
  return new HubError("UNSUPPORTED", message);
}

export function notA(kind: string, className: string): HubError {
  return new HubError("INVALID_ARGUMENT", `A ${className} is not ${kind}.`);
}

export const NEEDS_CALLS = "The probe of GammaRay 3.1 cannot call methods; 3.2 and later can.";
export const POPUPS_NEED_KEYS =
  "The mouse events of GammaRay 3.1 miss what is inside a popup. Use the keys, or 3.3 or later.";
