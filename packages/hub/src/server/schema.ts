import { z } from "zod";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export function isSchema(value: unknown): value is JsonSchema {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function fullSchema(input: z.ZodObject): JsonSchema {
  return z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
}
