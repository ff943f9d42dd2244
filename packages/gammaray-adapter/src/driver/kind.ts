import type { Role, UiElement } from "@qt-mcp-hub/protocol";
import { withoutMnemonic } from "./text.ts";
import type { Values } from "./values.ts";

/** What a class is to a person. */
export interface Kind {
  role: Role;
  /** The properties that `text` needs, and those that `state` needs as well. */
  texts?: readonly string[];
  states?: readonly string[];
  text?(values: Values): string;
  state?(values: Values): Partial<UiElement>;
}

export const GENERIC: Kind = { role: "generic" };

export function ranged(role: Role, value = "value"): Kind {
  return { role, states: [value], state: (values) => (values.has(value) ? { value: values.number(value) } : {}) };
}

export function titled(role: Role, title = "title"): Kind {
  return { role, texts: [title], text: (values) => withoutMnemonic(values.text(title)) };
}
