// An effect is an opener, and the popups that it has been seen to show.
import { type Fields, HubError, type UiWindow, unlessGone } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { inherits } from "../ui/locate/scope.ts";
import { sameText, shorten } from "../ui/locate/text.ts";
import { tellListed } from "../ui/steps/engine.ts";
import { defineStep, type Step, type StepCall } from "../ui/steps/step.ts";
import { confirm, timeoutArgument } from "../ui/waiting.ts";
import { Catalog, type Outcome, type PopupEffect } from "./catalog.ts";
import { describeError, isMismatch, perform } from "./goto.ts";
import { hashOf } from "./hash.ts";
import {
  type Dismissal,
  dismissalArgument,
  nameArgument,
  openerSchema,
  type Popup,
  popupSchema,
  storableStep,
} from "./recipes.ts";

const DEFAULT_POPUP_WAIT_MS = 3_000;
const OUTCOMES_KEPT = 20;
const TITLE_CHARACTERS = 200;

const VERDICTS = {
  observed: undefined,
  none: "No popup opened. If that is in order, pass allow_none=true.",
  new_variant: "This popup is new to the effect. It was remembered, and left open.",
  ambiguous: "Several popups opened, so none was remembered or dismissed. Narrow expected_popup.",
  system_unobserved: "Qt showed no popup. A native dialog may be open, which cannot be seen or dismissed from here.",
  dismissal_failed: "The popup could not be dismissed.",
};
type Verdict = keyof typeof VERDICTS;

function outcomeOf({ className, text = "", kind }: UiWindow): Outcome {
  return { class_name: className, title: shorten(text, TITLE_CHARACTERS), kind };
}

function isAmong(outcomes: readonly Outcome[], window: UiWindow): boolean {
  return outcomes.map(hashOf).includes(hashOf(outcomeOf(window)));
}

async function fits(call: StepCall, window: UiWindow, { class_name, title, kind }: Popup): Promise<boolean> {
  if (kind !== undefined && kind !== "system" && kind !== window.kind) return false;
  if (title !== undefined && !sameText(window.text, title)) return false;
  return class_name === undefined || (await unlessGone(inherits(call, window, class_name))) === true;
}

interface PopupCheck {
  name: string;
  effect: PopupEffect;
  dismiss: Dismissal | undefined;
  timeoutMs: number | undefined;
  /** Whether the caller has this popup in mind, so that it may be dismissed. */
  expects(window: UiWindow): Promise<boolean>;
}

/** Runs the opener, and waits for an expected popup. Windows that were hidden count as new when they show. */
async function observe(call: StepCall, { effect, timeoutMs, expects }: PopupCheck) {
  const { kind, timeout_ms = DEFAULT_POPUP_WAIT_MS } = effect.expected_popup;
  const open = async (): Promise<UiWindow[]> =>
    (await call.target.windows(false, call)).filter((window) => window.kind !== "tooltip" || kind === "tooltip");
  let old = await open();
  await perform(effect.opener, call);
  const check = async () => {
    const now = await open();
    old = old.filter(({ key }) => now.some((window) => window.key === key));
    const opened = now.filter(({ key }) => !old.some((window) => window.key === key));
    const verdicts = await Promise.all(opened.map(expects));
    return { now, opened, expected: opened.filter((_, index) => verdicts[index]) };
  };
  return confirm(call, timeoutMs ?? timeout_ms, check, ({ expected }) => expected.length > 0);
}

async function remember(
  catalog: Catalog,
  { name, effect }: PopupCheck,
  popup: UiWindow | undefined,
  learning: boolean,
) {
  return catalog.use((entries) => {
    const stored = entries.get("effect", name);
    const same = stored && hashOf(stored.opener) === hashOf(effect.opener);
    // Another hub has removed or replaced it meanwhile.
    if (!same && !learning) return effect.outcomes;
    const known = same ? stored.outcomes : [];
    const outcomes = popup && !isAmong(known, popup) ? [...known, outcomeOf(popup)].slice(-OUTCOMES_KEPT) : known;
    if (learning || outcomes !== known)
      entries.put("effect", name, { ...(learning || !same ? effect : stored), outcomes });
    return outcomes;
  });
}

async function openAndCheck(call: StepCall, catalog: Catalog, request: PopupCheck, learning: boolean): Promise<Fields> {
  const { name, effect, dismiss: how } = request;
  const { now, opened, expected } = await observe(call, request);
  const suspects = expected.length > 0 ? expected : opened;
  const popup = suspects.length === 1 ? suspects[0] : undefined;
  // The popup is gone when a flow is saved, so this is the moment that shows what tells it from the others.
  if (popup)
    tellListed(call.app, { scope: { role: popup.role }, elements: now.filter(({ role }) => role === popup.role) });
  const outcomes = await remember(catalog, request, popup, learning);

  const describe = (window: UiWindow): Fields => ({ id: call.app.ids.idOf(window.key), ...outcomeOf(window) });
  const others = opened.filter((window) => window !== popup).map(describe);
  const report = (status: Verdict, more?: Fields): Fields => {
    const ok = status === "observed" || (status === "none" && effect.allow_none === true);
    const seen = { popup: popup && describe(popup), others: others.length > 0 ? others : undefined };
    return { ok, name, status, ...seen, outcomes, message: ok ? undefined : VERDICTS[status], ...more };
  };
  if (opened.length === 0) return report(effect.expected_popup.kind === "system" ? "system_unobserved" : "none");
  if (!popup) return report("ambiguous");
  if (expected.length === 0) return report("new_variant");
  if (!how) return report("observed", { dismissed: false });
  try {
    await perform(
      { action: "dismiss", widget_id: call.app.ids.idOf(popup.key), how, timeout_ms: request.timeoutMs },
      call,
    );
    return report("observed", { dismissed: true });
  } catch (error) {
    if (!isMismatch(error, call) && !(error instanceof HubError && error.code === "UNSUPPORTED")) throw error;
    return report("dismissal_failed", { dismissed: false, error: describeError(error) });
  }
}

const allow_none = z.boolean().optional();

const learnEffect = defineStep({
  action: "learn_effect",
  effect: "change",
  tool: {
    profile: "automation",
    description: "Run an opener and remember the popup that it shows, for qt_use_effect.",
  },
  input: z.object({
    name: nameArgument,
    opener: openerSchema.meta({ brief: true, description: "A qt_perform step, without ids" }),
    expected_popup: popupSchema
      .extend({ dismiss: dismissalArgument.optional(), allow_none })
      .optional()
      .meta({ brief: true, description: "{class_name, title, kind, timeout_ms, dismiss: reject|accept|ok_button}" }),
    allow_none,
  }),
  async run({ name, opener, expected_popup: { dismiss, allow_none, ...expected_popup } = {}, ...args }, call) {
    const effect: PopupEffect = {
      opener: { action: opener.action, ...storableStep("opener", opener) },
      expected_popup,
      allow_none: args.allow_none ?? allow_none,
      outcomes: [],
    };
    const catalog = await Catalog.of(call);
    // The opener does not run unless what it shows can be kept.
    await catalog.use((entries) => entries.checkRoom("effect", name));
    const expects = (window: UiWindow): Promise<boolean> => fits(call, window, expected_popup);
    return { data: await openAndCheck(call, catalog, { name, effect, dismiss, timeoutMs: undefined, expects }, true) };
  },
});

const useEffect = defineStep({
  action: "use_effect",
  effect: "change",
  tool: {
    profile: "automation",
    description: "Run a learned opener. Only a popup that it showed before is dismissed.",
  },
  input: z.object({
    name: nameArgument,
    dismiss: dismissalArgument.optional(),
    allow_none,
    timeout_ms: timeoutArgument,
  }),
  async run({ name, dismiss, allow_none, timeout_ms: timeoutMs }, call) {
    const catalog = await Catalog.of(call);
    const stored = await catalog.use((entries) => {
      const found = entries.get("effect", name);
      if (found) return found;
      throw entries.notFound(["effect"], name, "Teach it with qt_learn_effect.");
    });
    const effect = { ...stored, allow_none: allow_none ?? stored.allow_none };
    const expects = async (window: UiWindow): Promise<boolean> => isAmong(stored.outcomes, window);
    return { data: await openAndCheck(call, catalog, { name, effect, dismiss, timeoutMs, expects }, false) };
  },
});

export const effectSteps: Step[] = [learnEffect, useEffect];
