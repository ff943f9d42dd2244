// What may be stored: steps and conditions that mean the same in the application's next run.
import { type Fields, HubError } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { conditionSchema } from "../ui/conditions.ts";
import { parseStep } from "../ui/steps/engine.ts";
import { timeoutArgument } from "../ui/waiting.ts";
import { runtimeIdsIn } from "./runtime-ids.ts";

const MAX_ROUTE_STEPS = 50;
const NAVIGATION = ["click", "trigger_action", "open_menu", "set_current_page", "select_model_item"] as const;

export const nameArgument = z
  .string()
  .regex(/^[^\p{Cc}\p{Cs}]{1,120}$/u, "A name has 1 to 120 characters, and no control character");

const condition = conditionSchema.strict();
const routeStepSchema = z.looseObject({
  action: z.enum([...NAVIGATION, "wait_for"]),
  before: condition.optional(),
  after: condition.optional(),
  skip_if: condition.optional(),
});
export type RouteStep = z.output<typeof routeStepSchema>;

export const recipeSchema = z.strictObject({
  steps: z.array(routeStepSchema).max(MAX_ROUTE_STEPS),
  arrival: condition,
  fingerprint: condition.pick({ widget_id: true, locator: true, window: true }).optional(),
});
export type Recipe = z.output<typeof recipeSchema>;

export const openerSchema = z.looseObject({ action: z.enum([...NAVIGATION, "double_click", "key_press"]) });

export const dismissalArgument = z.enum(["reject", "accept", "ok_button"]);
export type Dismissal = z.output<typeof dismissalArgument>;

export const popupSchema = z.strictObject({
  class_name: z.string().optional(),
  title: z.string().optional(),
  kind: z.enum(["dialog", "popup", "window", "main", "tooltip", "splash", "system"]).optional(),
  timeout_ms: timeoutArgument,
});
export type Popup = z.output<typeof popupSchema>;

/** The fields that count rows or pages, with what to use instead. */
const POSITIONS = { row: "item_text", parent: "item_text", index: "title, page or page_locator" };
const rowByPosition = z.object({ locator: z.object({ role: z.enum(["row", "cell"]), nth: z.int() }) });

function refuse(where: string, problem: string): HubError {
  return new HubError("INVALID_ARGUMENT", `${where}: ${problem}`);
}

function checkLasting(where: string, fields: Fields): void {
  const [id] = runtimeIdsIn(fields);
  if (id)
    throw refuse(
      `${where}.${id.path.join(".")}`,
      `${id.id} is a runtime id, which ends with this run. Use a locator or an objectName.`,
    );
  for (const [field, instead] of Object.entries(POSITIONS)) {
    if (field in fields) throw refuse(`${where}.${field}`, `Positions change, so they are not stored. Use ${instead}.`);
  }
  if (rowByPosition.safeParse(fields).success) {
    throw refuse(`${where}.locator.nth`, "Rows move, so their positions are not stored. Use the row's text.");
  }
}

/** The step's arguments as they are stored. Throws if it is wrong, or would not last. */
export function storableStep(where: string, step: Fields): Fields {
  let args: Fields;
  try {
    ({ args } = parseStep(step));
  } catch (error) {
    throw error instanceof HubError ? refuse(where, error.message) : error;
  }
  checkLasting(where, args);
  return args;
}

export function storableRecipe({ steps, arrival, fingerprint }: Recipe): Recipe {
  const check = (where: string, fields: Fields | undefined): void => {
    if (fields) storableStep(where, { action: "wait_for", ...fields });
  };
  const stored = steps.map(({ before, after, skip_if, ...step }, index): RouteStep => {
    const where = `entry.steps[${index}]`;
    const conditions = { before, after, skip_if };
    for (const [name, fields] of Object.entries(conditions)) check(`${where}.${name}`, fields);
    return { action: step.action, ...storableStep(where, step), ...conditions };
  });
  check("entry.arrival", arrival);
  check("entry.fingerprint", fingerprint);
  return { steps: stored, arrival, fingerprint };
}
