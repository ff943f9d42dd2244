import {
  anyValueArgument,
  HubError,
  type InputResult,
  type Property,
  type UiElement,
  unlessGone,
} from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { mention } from "../describe.ts";
import { locatorOf } from "../locate/resolve.ts";
import {
  act,
  actionArguments,
  GONE,
  outcome,
  readBack,
  SET_PROPERTY_ADVICE,
  textToKeep,
  wrongKind,
} from "../steps/act.ts";
import { parseKey } from "../steps/keys.ts";
import { defineStep, type StepCall } from "../steps/step.ts";
import { firstProperty, sameValue } from "../values.ts";
import { readOnlyRefusal } from "./set-text.ts";

/** The property that a written value is meant for. Date and time editors have all three. */
function propertyFor(value: unknown): string[] {
  const text = String(value);
  if (/^\d{4}-\d\d-\d\d$/.test(text)) return ["date", "selectedDate", "value"];
  if (/^\d\d?:\d\d/.test(text)) return ["time", "value"];
  return ["value", "dateTime"];
}

async function checkedValue(call: StepCall, element: UiElement, property: Property, value: unknown): Promise<unknown> {
  if (typeof property.value !== "number") return value;
  const number = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  const name = mention(call.app, element);
  if (typeof number !== "number" || !Number.isFinite(number)) {
    throw new HubError("INVALID_ARGUMENT", `${name} takes a number, and ${JSON.stringify(value)} is none.`);
  }
  const ends = await call.target.properties(element.key, ["minimum", "maximum", "from", "to"], call);
  const limits = ends.flatMap((end) => (typeof end.value === "number" ? [end.value] : []));
  const [least, most] = [Math.min(...limits), Math.max(...limits)];
  if (limits.length === 2 && (number < least || number > most)) {
    throw new HubError("INVALID_ARGUMENT", `${name} goes from ${least} to ${most}, so it cannot be ${number}.`);
  }
  return number;
}

export const setValue = defineStep({
  action: "set_value",
  effect: "change",
  tool: { profile: "core", description: "Set a spin box, slider or date (ISO) and read it back." },
  input: z.object({ ...actionArguments, value: anyValueArgument }),
  check: locatorOf,
  run: (args, call) =>
    act(call, args, {
      input: "keyboard",
      check(element) {
        if (element.role !== "progressbar" && element.role !== "label") return;
        const message = `${mention(call.app, element)} only shows a value. ${SET_PROPERTY_ADVICE}`;
        throw new HubError("NOT_ACTIONABLE", message, { reason: "read_only" });
      },
      async perform(element, sending) {
        const ui = call.target;
        const property = await firstProperty(call, element.key, propertyFor(args.value));
        if (!property?.writable) throw wrongKind(call, element, "a control with such a value");
        if (element.readOnly) return readOnlyRefusal(call, element);
        const value = await checkedValue(call, element, property, args.value);
        await sending();
        await ui.setProperty(element.key, property.name, value, call);
        if (ui.finishEdit) await unlessGone(ui.finishEdit(element.key, call));
        const after = await unlessGone(firstProperty(call, element.key, [property.name]));
        if (!after) return { data: outcome(call, element, {}, GONE) };
        // A time is read back with its seconds.
        const matched =
          sameValue(after.value, value) || (typeof value === "string" && `${after.value}`.startsWith(value));
        const verified = readBack(matched, { value: after.value }, "The control rounded or refused the value.");
        return { data: outcome(call, element, {}, verified) };
      },
    }),
});

async function toggle(call: StepCall, element: UiElement, text?: string): Promise<InputResult> {
  const result = await call.target.pointer(element.key, { kind: "click", button: "left", modifiers: 0, text }, call);
  if (result.interrupted || (element.role !== "row" && element.role !== "cell")) return result;
  // A click selects a row, and unless it hit the box, Space checks it.
  const after = await unlessGone(call.target.element(element.key, call));
  return after?.checked === element.checked ? call.target.pressKey(element.windowKey, parseKey("Space"), call) : result;
}

export const setChecked = defineStep({
  action: "set_checked",
  effect: "change",
  tool: { profile: "core", description: "Check or uncheck, by a click if needed." },
  input: z.object({ ...actionArguments, checked: z.boolean().optional() }),
  check: locatorOf,
  run: ({ checked = true, ...target }, call) =>
    act(call, target, {
      input: "pointer",
      check(element) {
        if (element.checked === undefined) throw wrongKind(call, element, "checkable");
      },
      async perform(element, sending) {
        await sending();
        let now: UiElement | undefined = element;
        let result: InputResult = {};
        // A box with three states may need two clicks.
        for (let clicks = 0; clicks < 2 && now && now.checked !== checked && !result.handlerRunning; clicks++) {
          const before: UiElement = now;
          result = await toggle(call, before, clicks === 0 ? textToKeep(target, element) : undefined);
          now = await unlessGone(call.target.element(element.key, call));
          if (now?.checked === before.checked) break;
        }
        const advice = element.role === "radio" && !checked ? "Check another of its group." : "The click did not take.";
        const verified = now ? readBack(now.checked === checked, { checked: now.checked }, advice) : GONE;
        const changed = element.checked === checked ? false : undefined;
        return { data: outcome(call, element, result, { ...verified, changed }) };
      },
    }),
});
