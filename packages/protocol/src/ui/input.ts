// Mouse and keyboard input, and what became of it.
import type { Point } from "./element.ts";

/** Positions are relative to the element. Without one, the driver picks the spot that a person would. */
export type Gesture = { position?: Point /** Qt::KeyboardModifiers */; modifiers: number } & (
  | {
      kind: "click" | "double_click";
      button: "left" | "right" | "middle" /** Refuses if the element shows another. */;
      text?: string;
    }
  /** Enters the element and rests there, so that its tooltip shows. */
  | { kind: "move" }
  /** In eighths of a degree: 120 is one notch up or left. */
  | { kind: "wheel"; delta: Point }
  | { kind: "drag"; to: { key: string; position?: Point } }
);

export interface KeyStroke {
  /** Qt::Key */
  key: number;
  /** Qt::KeyboardModifiers */
  modifiers: number;
  text: string;
}

export interface InputResult {
  /** The handler has not returned: it runs a nested event loop, such as a dialog's. */
  handlerRunning?: boolean;
  /** The application moved or removed the element after the press, so the click was not completed. */
  interrupted?: "moved" | "gone";
  /** How many code points were typed. Absent if all were. */
  typed?: number;
}
