// Elements as they go over the wire.
import type { Point, Rect, Role, Size } from "@qt-mcp-hub/protocol";

export interface Element {
  key: string;
  parent_key?: string;
  window_key: string;
  role: Role;
  class_name: string;
  object_name?: string;
  text?: string;
  label?: string;
  placeholder?: string;
  tooltip?: string;
  accessible_name?: string;
  visible: boolean;
  offscreen?: boolean;
  clipped_away?: boolean;
  right_to_left?: boolean;
  enabled: boolean;
  focused?: boolean;
  checked?: boolean | "mixed";
  selected?: boolean;
  expanded?: boolean;
  read_only?: boolean;
  password?: boolean;
  value?: number;
  rect: Rect;
  source?: string;
}

export interface WindowElement extends Element {
  kind: string;
  modal: boolean;
  active: boolean;
  owned?: boolean;
  position: Point;
  state: string;
  minimum_size?: Size;
  maximum_size?: Size;
}

export interface Obstacle {
  kind: "hidden" | "disabled" | "empty" | "offscreen" | "covered" | "modal";
  by?: Element;
}
