import {
  type Fields,
  HubError,
  type InputResult,
  MASK,
  type Role,
  type UiElement,
  unlessGone,
} from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { mention } from "../describe.ts";
import { locatorOf } from "../locate/resolve.ts";
import { shorten } from "../locate/text.ts";
import { act, actionArguments, GONE, outcome, readBack, wrongKind } from "../steps/act.ts";
import { parseKey } from "../steps/keys.ts";
import { defineStep, type StepCall } from "../steps/step.ts";
import { firstProperty } from "../values.ts";
import { Pending } from "../waiting.ts";

const TAKES_TEXT: readonly Role[] = ["textbox", "combobox", "spinbox", "generic"];
const CONTENT = ["plainText", "text"];
/** Longer text is set in one piece, since each key is a round of event handling. */
const TYPED_UP_TO = 500;

export function readOnlyRefusal(call: StepCall, element: UiElement): Pending {
  const message = `${mention(call.app, element)} is read-only.`;
  return Pending.because(new HubError("NOT_ACTIONABLE", message, { reason: "read_only" }));
}

/** Setting the text marks a document as saved, so a key is typed and taken back to make it an edit. */
async function setAtOnce(call: StepCall, element: UiElement, property: string, text: string): Promise<InputResult> {
  const ui = call.target;
  const content = async (): Promise<unknown> => (await firstProperty(call, element.key, [property]))?.value;
  await ui.setProperty(element.key, property, text, call);
  if (element.password) return {};
  const before = await content();
  for (const key of ["Ctrl+End", "End"]) await ui.pressKey(element.windowKey, parseKey(key), call);
  const result = await ui.typeText(element.windowKey, " ", call);
  return (await content()) === before ? result : ui.pressKey(element.windowKey, parseKey("Backspace"), call);
}

async function replaceText(call: StepCall, element: UiElement, text: string): Promise<InputResult> {
  const ui = call.target;
  await ui.focus(element.key, call);
  // Typed line breaks and tabs would submit a form, move the focus or be indented.
  if (text.length > TYPED_UP_TO || /[\n\t]/.test(text)) {
    const content = await firstProperty(call, element.key, CONTENT);
    if (content?.writable) return setAtOnce(call, element, content.name, text);
  }
  await ui.pressKey(element.windowKey, parseKey("Ctrl+A"), call);
  if (text === "") return ui.pressKey(element.windowKey, parseKey("Backspace"), call);
  return ui.typeText(element.windowKey, text, call);
}

async function verify(call: StepCall, key: string, wanted: string): Promise<Fields> {
  const advice = "The field holds other text: a validator, mask or length limit may have changed it.";
  const element = await call.target.element(key, call);
  if (element.password) {
    // Its length is all that a password field tells.
    const length = await firstProperty(call, key, ["length", "cursorPosition"]);
    const text = element.text ? MASK : "";
    return length ? readBack(length.value === wanted.length, { text }, advice) : { text, verified: false };
  }
  if ((element.text ?? "") === wanted) return { text: shorten(wanted, 200) };
  // An element's text is tidied for reading, and a spin box adds its prefix and suffix.
  const content = await firstProperty(call, key, ["cleanText", "editText", ...CONTENT]);
  const actual = typeof content?.value === "string" ? content.value : element.text;
  if (actual === undefined && element.role === "generic") return { verified: false };
  return readBack((actual ?? "") === wanted, { text: shorten(actual ?? "", 200) }, advice);
}

export const setText = defineStep({
  action: "set_text",
  effect: "change",
  tool: { profile: "core", description: "Replace a field's text by typing, and read it back." },
  input: z.object({ ...actionArguments, text: z.string() }),
  check: locatorOf,
  run: (args, call) =>
    act(call, args, {
      input: "keyboard",
      check(element) {
        if (!TAKES_TEXT.includes(element.role)) throw wrongKind(call, element, "a text field");
      },
      async perform(element, sending) {
        if (element.role === "combobox" || element.role === "spinbox") {
          const editable = await firstProperty(call, element.key, ["editable"]);
          const tool = element.role === "combobox" ? "qt_select_combobox" : "qt_set_value";
          if (editable?.value === false) {
            throw new HubError("INVALID_ARGUMENT", `${mention(call.app, element)} takes no typing. Use ${tool}.`);
          }
        }
        if (element.readOnly) return readOnlyRefusal(call, element);
        await sending();
        const text = args.text.replaceAll("\r\n", "\n");
        const result = await replaceText(call, element, text);
        return { data: outcome(call, element, result, (await unlessGone(verify(call, element.key, text))) ?? GONE) };
      },
    }),
});
