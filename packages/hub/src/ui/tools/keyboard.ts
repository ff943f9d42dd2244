import { type Fields, type InputResult, type Reply, type UiElement, unlessGone } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { shownText } from "../describe.ts";
import { locatorOf, namesElement, resolveOrWindow } from "../locate/resolve.ts";
import { type ActionTarget, act, actionArguments, GONE, outcome, readBack, SETTLE_MS } from "../steps/act.ts";
import { parseKey } from "../steps/keys.ts";
import { defineStep, type Step, type StepCall } from "../steps/step.ts";
import { confirm, Pending } from "../waiting.ts";
import { readOnlyRefusal } from "./set-text.ts";

const MAX_TYPED_CHARACTERS = 10_000;

/** Sends keys to the named element, or else to whatever has the focus in the named or front window. */
function withKeyboard(
  call: StepCall,
  target: ActionTarget,
  typing: boolean,
  send: (windowKey: string) => Promise<InputResult>,
): Promise<Reply> {
  const ui = call.target;
  const named = namesElement(target);
  const find = async (): Promise<UiElement | Pending> => {
    const found = await resolveOrWindow(call, target, { popups: true });
    if (named || !typing || found instanceof Pending) return found;
    // The reply shows where the text went, and a recording must know a password field.
    const { elements } = await ui.query({ root: found.key, visible: true }, call);
    return elements.findLast((element) => element.focused && element.enabled) ?? found;
  };
  return act(call, target, {
    input: "keyboard",
    find,
    async perform(element, sending) {
      if (typing && element.readOnly) return readOnlyRefusal(call, element);
      await sending();
      if (named) await ui.focus(element.key, call);
      const result = await send(element.windowKey);
      const after = element.parentKey ? await unlessGone(ui.element(element.key, call)) : undefined;
      const text = after && (typing || after.text !== element.text) ? (shownText(after) ?? "") : undefined;
      return { data: outcome(call, element, result, { text, value: after?.value, checked: after?.checked }) };
    },
  });
}

const setFocus = defineStep({
  action: "set_focus",
  effect: "change",
  tool: { profile: "automation", description: "Give an element the keyboard focus." },
  input: z.object(actionArguments),
  check: locatorOf,
  run: (args, call) =>
    act(call, args, {
      input: "keyboard",
      async perform(element, sending) {
        await sending();
        await call.target.focus(element.key, call);
        const read = () => unlessGone(call.target.element(element.key, call));
        const after = await confirm(call, SETTLE_MS, read, (now) => !now || now.focused === true);
        const focused = after?.focused === true;
        const verified: Fields = after ? readBack(focused, { focused }, "It does not take the focus.") : GONE;
        return { data: outcome(call, element, {}, verified) };
      },
    }),
});

const typeText = defineStep({
  action: "type_text",
  effect: "change",
  tool: {
    profile: "automation",
    description: "Type text at the cursor of an element, or of whatever has the focus. qt_set_text replaces it.",
  },
  input: z.object({ ...actionArguments, text: z.string().max(MAX_TYPED_CHARACTERS) }),
  run: (args, call) =>
    withKeyboard(call, args, true, (window) => call.target.typeText(window, args.text.replaceAll("\r\n", "\n"), call)),
});

const keyPress = defineStep({
  action: "key_press",
  effect: "change",
  tool: {
    profile: "automation",
    description: "Press a key or shortcut, such as Return or Ctrl+S, on an element or in the front window.",
  },
  input: z.object({ ...actionArguments, key: z.string() }),
  check: ({ key }) => parseKey(key),
  run(args, call) {
    const stroke = parseKey(args.key);
    return withKeyboard(call, args, false, (window) => call.target.pressKey(window, stroke, call));
  },
});

export const keyboardSteps: Step[] = [setFocus, typeText, keyPress];
