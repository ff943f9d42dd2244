import { HubError, type InputResult, type UiElement } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { mention } from "../ui/describe.ts";
import { namesElement, resolveOrWindow } from "../ui/locate/resolve.ts";
import { search } from "../ui/locate/search.ts";
import { act, actionArguments, approach, outcome } from "../ui/steps/act.ts";
import { defineStep, type StepCall } from "../ui/steps/step.ts";
import { confirm, DEFAULT_ACTION_TIMEOUT_MS, Pending } from "../ui/waiting.ts";
import { dismissalArgument } from "./recipes.ts";

async function okButtonOf(call: StepCall, popup: UiElement): Promise<UiElement | Pending> {
  const { elements } = await search(call, { role: "button", text: "OK" }, [popup.key], true);
  const [button, ...others] = elements;
  if (button && others.length === 0) return approach(call, button, { input: "pointer" });
  const message = `${mention(call.app, popup)} has ${elements.length || "no"} OK buttons. Use accept or reject.`;
  return Pending.because(new HubError(button ? "AMBIGUOUS" : "WIDGET_NOT_FOUND", message));
}

/** A step of its own, so that a flow can repeat an effect without the catalog. */
export const dismiss = defineStep({
  action: "dismiss",
  effect: "change",
  input: z.object({ ...actionArguments, how: dismissalArgument }),
  check(args) {
    if (namesElement(args) || args.window !== undefined) return;
    throw new HubError("INVALID_ARGUMENT", "Name the popup to dismiss, with window, widget_id or locator.");
  },
  async run(args, call) {
    const { how, timeout_ms = DEFAULT_ACTION_TIMEOUT_MS } = args;
    const ui = call.target;
    const { popup, result } = await act<{ popup: UiElement; result: InputResult }>(call, args, {
      input: "keyboard",
      find: () => resolveOrWindow(call, args),
      async perform(popup, sending) {
        if (!(await ui.windows(false, call)).some(({ key }) => key === popup.key)) {
          throw new HubError("INVALID_ARGUMENT", `${mention(call.app, popup)} is no open window, dialog or popup.`);
        }
        if (how !== "ok_button") {
          await sending();
          return { popup, result: await ui.changeWindow(popup.key, { kind: how }, call) };
        }
        const button = await okButtonOf(call, popup);
        if (button instanceof Pending) return button;
        await sending();
        return { popup, result: await ui.pointer(button.key, { kind: "click", button: "left", modifiers: 0 }, call) };
      },
    });
    const isClosed = async (): Promise<boolean> =>
      (await ui.windows(false, call)).every(({ key }) => key !== popup.key);
    const closed = await confirm(call, timeout_ms, isClosed, Boolean);
    return {
      data: outcome(call, popup, result, { ok: closed, closed, message: closed ? undefined : "It is still open." }),
    };
  },
});
