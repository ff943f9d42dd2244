// The flow file. Every later release must go on reading what this version describes.
import { locatorSchema, MAX_WAIT_MS, targetArguments } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { isSchema, type JsonSchema } from "../server/schema.ts";
import { knownSteps } from "../ui/steps/engine.ts";
import { timeoutArgument } from "../ui/waiting.ts";
import { blockedArgument, EXPECTATIONS } from "./assertions.ts";

export const FLOW_VERSION = 1;
export const MAX_FLOW_STEPS = 5_000;
/** Longer than a tool's own wait, since flows run on busy build machines with nobody to try again. */
export const DEFAULT_STEP_TIMEOUT_MS = 10_000;
export const DEFAULT_SETTLE_MS = 500;
export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
export const FLOW_FOLDER = "FLOW_DIR";

export const COMPARE_PICTURE = "compare_picture";
export const comparisonSchema = z.object({
  picture: z
    .string()
    .regex(/\.png$/i, "A picture is a .png file")
    .describe("The stored picture, relative to the flow"),
  ...targetArguments,
  x: z.int().optional(),
  y: z.int().optional(),
  width: z.int().min(1).optional(),
  height: z.int().min(1).optional(),
  threshold: z.number().min(0).max(1).optional().describe("How far two colours may be apart, 0.1 by default"),
  max_different_pixels: z.int().min(0).optional(),
  timeout_ms: timeoutArgument,
});
export type Comparison = z.output<typeof comparisonSchema>;

/** What any step may have beside its action's arguments. */
export const stepFields = {
  note: z.string().optional().describe("Shown in the progress"),
  verify: z.boolean().optional().describe("With false, the step passes even if its effect cannot be read back"),
  ok: z
    .boolean()
    .optional()
    .describe("With false, the step passes only if it answers ok: false, as when a validator refuses text"),
  max_blocked_ms: blockedArgument,
};

export const flowSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(FLOW_VERSION),
  name: z.string().optional(),
  description: z.string().optional(),
  variables: z
    .record(
      z.string().regex(VARIABLE_NAME),
      z.strictObject({
        description: z.string().optional(),
        default: z.string().optional(),
        secret: z.boolean().optional(),
      }),
    )
    .optional()
    .describe("Each is read from --var, else the environment, else its default"),
  launch: z.strictObject({
    command: z.string().min(1),
    args: z.array(z.string()).optional(),
    cwd: z.string().optional().describe("Relative to the flow, whose folder is the default"),
    env: z.record(z.string(), z.string()).optional(),
    inspect: z.string().optional(),
    fresh_home: z.boolean().optional(),
    timeout_ms: z.int().min(1).optional(),
  }),
  timeout_ms: timeoutArgument.describe(`For steps that name none, ${DEFAULT_STEP_TIMEOUT_MS} by default`),
  settle_ms: z
    .int()
    .min(0)
    .max(MAX_WAIT_MS)
    .optional()
    .describe(`How long the application is watched for a crash after the last step, ${DEFAULT_SETTLE_MS} by default`),
  allow_exceptions: z.boolean().optional().describe("An uncaught Python exception does not fail the flow"),
  known_warnings: z.array(z.string().min(1)).optional().describe("With this, any other warning fails the flow"),
  max_blocked_ms: blockedArgument.describe("The longest stall of the GUI thread, for steps that name none"),
  steps: z
    .array(z.looseObject({ action: z.string(), ...stepFields }))
    .min(1, "A flow with no steps would pass whatever the application does. Add one, such as a wait_for")
    .max(MAX_FLOW_STEPS),
});
export type FlowFile = z.output<typeof flowSchema>;

let actions: Map<string, z.ZodObject> | undefined;

/** The arguments of each action that a flow may have. */
export function flowActions(): Map<string, z.ZodObject> {
  actions ??= new Map<string, z.ZodObject>([
    ...knownSteps().map(({ action, input }) => [action, input.extend(EXPECTATIONS[action] ?? {})] as const),
    [COMPARE_PICTURE, comparisonSchema],
  ]);
  return actions;
}

function jsonSchemaOf(schema: z.ZodType, shared?: JsonSchema): JsonSchema {
  const { $schema: _dialect, ...json } = z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    override({ jsonSchema }) {
      delete jsonSchema.brief;
      delete jsonSchema.listedAs;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  const share = (_name: string, part: unknown): unknown =>
    shared && isSchema(part) && part.properties && "accessible_name" in part.properties && !("limit" in part.properties)
      ? shared
      : part;
  return JSON.parse(JSON.stringify(json, share));
}

/** For editors and validators. */
export function publishedSchema(): JsonSchema {
  const locator = { $ref: "#/$defs/locator" };
  const sorted = [...flowActions()].sort(([a], [b]) => (a < b ? -1 : 1));
  const definitions = sorted.map(([action, input]) => {
    const step = z.strictObject({ action: z.literal(action), ...input.shape, ...stepFields });
    return [action, jsonSchemaOf(step, locator)];
  });
  const flow = jsonSchemaOf(flowSchema);
  const items = { oneOf: sorted.map(([action]) => ({ $ref: `#/$defs/${action}` })) };
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: `qt-mcp-hub flow, version ${FLOW_VERSION}`,
    ...flow,
    properties: { ...flow.properties, steps: { type: "array", minItems: 1, maxItems: MAX_FLOW_STEPS, items } },
    $defs: { locator: jsonSchemaOf(locatorSchema), ...Object.fromEntries(definitions) },
  };
}
