// Generates forms from awkward controls, acts on them, and holds each reply against the input that the application got.
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { type Answer, HubClient } from "../lib/client.ts";
import { type Control, Forms, type Runtime } from "../lib/forms.ts";

const CONTROLS_PER_FORM = 5;
const PATIENT_MS = 5_000;
const PASSWORD = /pw-\d+-é/;

interface Plan {
  step: Record<string, unknown>;
  /** What the control logs last if it works. */
  logs: unknown;
  /** How a person would name it. */
  locator?: object;
  byPointer?: boolean;
}

const typing = (name: string, text: string, action = "set_text"): Plan => ({
  step: { action, text },
  logs: text,
  locator: { label: name },
});

/** By the kind of control. `number` is another for each one. */
const PLANS = {
  button: (text) => ({ step: { action: "click" }, logs: "clicked", locator: { text }, byPointer: true }),
  checkbox: (text) => ({ step: { action: "set_checked" }, logs: true, locator: { text }, byPointer: true }),
  field: (name, number) => typing(name, `Ünï ${number} 日`, number % 2 ? "type_text" : "set_text"),
  digits: (name, number) => typing(name, String(number)),
  password: (name, number) => typing(name, `pw-${number}-é`),
  wrapped_password: (name, number) => typing(name, `pw-${number}-é`, number % 2 ? "type_text" : "set_text"),
  spin: (label) => ({ step: { action: "set_value", value: 7 }, logs: 7, locator: { label } }),
  combo: () => ({ step: { action: "select_combobox", text: "Second" }, logs: 1, byPointer: true }),
  tabs: () => ({ step: { action: "set_current_page", title: "Second" }, logs: 1, byPointer: true }),
} satisfies Record<string, (name: string, number: number) => Plan>;

const STOP_ALL_INPUT = ["disabled", "hidden"];
const STOP_THE_POINTER = ["covered", "collapsed"];
const STOP_NOTHING = ["scaled", "scrolled", "moving"];

const generatedControl = fc.record({
  kind: fc.constantFrom(...(Object.keys(PLANS) as (keyof typeof PLANS)[])),
  wraps: fc.uniqueArray(fc.constantFrom(...STOP_ALL_INPUT, ...STOP_THE_POINTER, ...STOP_NOTHING, ...STOP_NOTHING), {
    maxLength: 2,
  }),
  byId: fc.boolean(),
});
const generatedForm = fc.record({
  mirrored: fc.boolean(),
  controls: fc.array(generatedControl, { minLength: CONTROLS_PER_FORM, maxLength: CONTROLS_PER_FORM }),
});

export interface FormsRun {
  outcomes: { done: number; refused: number; unconfirmed: number };
  problems: string[];
}

type Outcome = keyof FormsRun["outcomes"];

function outcomeOf({ isError, data }: Answer): Outcome {
  if (isError) return "refused";
  return data.ok === true && data.verified !== false ? "done" : "unconfirmed";
}

/** Undefined where both are right: a person can tab into a field that is covered or folded away. */
function isPossible({ wraps = [] }: Control, { byPointer }: Plan): boolean | undefined {
  if (wraps.some((wrap) => STOP_ALL_INPUT.includes(wrap))) return false;
  if (!wraps.some((wrap) => STOP_THE_POINTER.includes(wrap))) return true;
  return byPointer ? false : undefined;
}

function faultOf(control: Control, plan: Plan, outcome: Outcome, input: [string, unknown][]): string | undefined {
  if (input.some(([name]) => name !== control.name)) return "Another control got input";
  if (outcome === "refused" && input.length > 0) return "It was refused, but got input";
  if (outcome === "done" && !isDeepStrictEqual(input.at(-1)?.[1], plan.logs)) return "It is ok, but did not happen";
  const possible = isPossible(control, plan);
  if (possible === false && outcome !== "refused") return "A person could not have done it";
  return possible && outcome !== "done" ? "A person could have done it" : undefined;
}

function filesWithPasswords(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile() && PASSWORD.test(readFileSync(path, "utf8")));
}

export async function tryForms(runtime: Runtime, count: number, seed: number): Promise<FormsRun> {
  const [hubs, applications] = [mkdtempSync(join(tmpdir(), "qt-forms-")), mkdtempSync(join(tmpdir(), "qt-forms-"))];
  const hub = await HubClient.start({ env: { TMPDIR: hubs, LANG: "C.UTF-8" }, cwd: hubs });
  const run: FormsRun = { outcomes: { done: 0, refused: 0, unconfirmed: 0 }, problems: [] };
  const attempt = async (tool: string, args: object): Promise<Answer> => {
    const answer = await hub.attempt(tool, args);
    if (PASSWORD.test(answer.text)) run.problems.push(`A password is in the reply of ${tool}: ${answer.text}`);
    return answer;
  };
  try {
    const forms = await Forms.launch(hub, runtime, applications);
    let number = 0;
    for (const { mirrored, controls } of fc.sample(generatedForm, { seed, numRuns: count, unbiased: true })) {
      const named = controls.map((control, place) => ({ ...control, name: `${control.kind}${place}` }));
      await forms.show(named, mirrored);
      for (const control of named) {
        const plan: Plan = PLANS[control.kind](control.name, ++number);
        const target = control.byId || !plan.locator ? { widget_id: control.name } : { locator: plan.locator };
        const step = { ...plan.step, ...target, timeout_ms: isPossible(control, plan) ? PATIENT_MS : 0 };
        const answer = await attempt("qt_perform", step);
        const [outcome, input] = [outcomeOf(answer), forms.input()];
        run.outcomes[outcome]++;
        const fault = faultOf(control, plan, outcome, input);
        if (fault)
          run.problems.push(`${fault}: ${JSON.stringify({ ...control, mirrored, step, input })} ${answer.text}`);
        if (control.kind.endsWith("password")) await attempt("qt_list_properties", { widget_id: control.name });
      }
      await attempt("qt_get_ui_snapshot", {});
    }
    await hub.call("hub_save_flow", { path: "forms", partial: true });
    run.problems.push(...filesWithPasswords(hubs).map((path) => `A password is in ${path}`));
    return run;
  } finally {
    await hub.close();
    for (const folder of [hubs, applications]) rmSync(folder, { recursive: true, force: true });
  }
}
