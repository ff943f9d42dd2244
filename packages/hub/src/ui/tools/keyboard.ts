import { type Fields, type InputResult, type Reply, type UiElement, unlessGone } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { mention, shownText } from "../describe.ts";
import { focusedIn } from "../focus.ts";
import { locatorOf, namesElement, resolveOrWindow } from "../locate/resolve.ts";
import { type ActionTarget, act, actionArguments, GONE, outcome, readBack, SETTLE_MS } from "../steps/act.ts";
import { parseKey } from "../steps/keys.ts";
import { defineStep, type Step, type StepCall } from "../steps/step.ts";
import { pressIn, receivesFor, takeFocus, typeInto } from "../steps/typing.ts";
import { confirm, Pending } from "../waiting.ts";
import { readOnlyRefusal } from "./set-text.ts";

const MAX_TYPED_CHARACTERS = 10_000;

/** Sends keys to the named element, or else to whatever has the focus in the named or front window. */
function withKeyboard(
  call: StepCall,
  target: ActionTarget,
  typing: boolean,
  send: (receiver: UiElement) => Promise<[InputResult, Fields?]>,
): Promise<Reply> {
  const ui = call.target;
  const named = namesElement(target);
  const find = async (): Promise<UiElement | Pending> => {
    const found = await resolveOrWindow(call, target, { popups: true });
    if (named || !typing || found instanceof Pending) return found;
    // The reply shows where the text went.
    const receiver = await focusedIn(ui, found.key, call);
    return receiver.visible && receiver.enabled ? receiver : found;
  };
  return act(call, target, {
    input: "keyboard",
    find,
    async perform(element, sending) {
      if (typing && element.readOnly) return readOnlyRefusal(call, element);
      const receiver = await (named ? takeFocus(call, element) : focusedIn(ui, element.windowKey, call));
      if (typing && receiver.readOnly) return readOnlyRefusal(call, receiver);
      await sending();
      const [result, told] = await send(receiver);
      const shown = element.role === "generic" ? receiver : element;
      const after = shown.parentKey ? await unlessGone(ui.element(shown.key, call)) : undefined;
      const text = after && (typing || after.text !== shown.text) ? (shownText(after) ?? "") : undefined;
      return { data: outcome(call, element, result, { text, value: after?.value, checked: after?.checked, ...told }) };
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
        const read = async (): Promise<boolean | undefined> => {
          const now = await unlessGone(call.target.element(element.key, call));
          if (!now || now.focused) return now?.focused;
          return receivesFor(call, await focusedIn(call.target, element.windowKey, call), element);
        };
        const focused = await confirm(call, SETTLE_MS, read, (now) => now !== false);
        const verified = focused === undefined ? GONE : readBack(focused, { focused }, "It does not take the focus.");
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
    withKeyboard(call, args, true, async (first) => {
      const result = await typeInto(call, first, args.text.replaceAll("\r\n", "\n"), true);
      const { whole, typed, receiver } = result;
      const ended_in = receiver.key === first.key ? undefined : mention(call.app, receiver);
      const stopped = { ok: false, typed, message: "The focus moved away, so the rest was not typed." };
      return [result, { ended_in, ...(!whole && stopped) }];
    }),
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
    return withKeyboard(call, args, false, async (receiver) => [await pressIn(call, receiver, stroke)]);
  },
});

export const keyboardSteps: Step[] = [setFocus, typeText, keyPress];
