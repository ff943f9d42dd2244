import { z } from "zod";

/** The part of JSON Schema that `tools/list` uses. */
export const listedSchema = z.object({
  type: z.string().optional(),
  description: z.string().optional(),
  enum: z.array(z.unknown()).optional(),
  default: z.unknown().optional(),
  required: z.array(z.string()).optional(),
  get items() {
    return listedSchema.optional();
  },
  get properties() {
    return z.record(z.string(), listedSchema).optional();
  },
});
export type ListedSchema = z.output<typeof listedSchema>;

interface Argument {
  name: string;
  schema: ListedSchema;
  required: boolean;
}

/** Nested fields come as `locator.role` and `steps[].action`. */
export function argumentsOf({ properties = {}, required = [] }: ListedSchema, prefix = ""): Argument[] {
  return Object.entries(properties).flatMap(([name, schema]) => [
    { name: prefix + name, schema, required: required.includes(name) },
    ...argumentsOf(schema.items ?? schema, `${prefix}${name}${schema.items ? "[]" : ""}.`),
  ]);
}
