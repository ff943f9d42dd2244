import { z } from "zod";

/** The part of JSON Schema that `tools/list` uses. */
export const listedSchema = z.object({
  type: z.string().optional(),
  description: z.string().optional(),
  enum: z.array(z.unknown()).optional(),
  default: z.unknown().optional(),
  required: z.array(z.string()).optional(),
  get anyOf() {
    return z.array(listedSchema).optional();
  },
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

export function typesOf({ type, anyOf }: ListedSchema): string[] {
  return anyOf?.flatMap(typesOf) ?? (type === undefined ? [] : [type]);
}

/** Nested fields come as `steps[].action`. Those of a locator are the same everywhere, and are left out. */
export function argumentsOf({ properties = {}, required = [] }: ListedSchema, prefix = ""): Argument[] {
  return Object.entries(properties).flatMap(([name, schema]) => [
    { name: prefix + name, schema, required: required.includes(name) },
    ...argumentsOf(
      name.endsWith("locator") ? {} : (schema.items ?? schema),
      `${prefix}${name}${schema.items ? "[]" : ""}.`,
    ),
  ]);
}
