// Tools as `tools/list` shows them: as few tokens as stay clear, in the subset of JSON Schema that all hosts take.
import type { Tool as ListedTool, ToolAnnotations } from "@modelcontextprotocol/sdk/types.js";
import type { Effect, Tool } from "@qt-mcp-hub/protocol";
import { z } from "zod";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

// Input and launches reach whatever the application does, so for them the protocol's wary defaults are true.
const ANNOTATIONS: Record<Effect, ToolAnnotations> = {
  read: { readOnlyHint: true, openWorldHint: false },
  session: { destructiveHint: false, openWorldHint: false },
  change: { destructiveHint: true },
  process: { destructiveHint: true },
};

export function isSchema(value: unknown): value is JsonSchema {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function fullSchema(input: z.ZodObject): JsonSchema {
  return z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
}

/** Bounds are left out: a model seldom crosses one, and is told at once when it does. */
function trim(schema: JsonSchema): JsonSchema {
  const { type, description, enum: values, const: constant, default: fallback, properties, required, items } = schema;
  if (schema.brief === true) return { type: type ?? "object", description };
  return {
    type,
    description,
    enum: constant === undefined ? values : [constant],
    default: fallback,
    properties:
      properties &&
      Object.fromEntries(Object.entries(properties).map(([name, part]) => [name, isSchema(part) ? trim(part) : part])),
    required,
    items: isSchema(items) ? trim(items) : undefined,
  };
}

export function listTools(tools: readonly Tool[]): ListedTool[] {
  // In one conversion, the parts that tools share are converted once.
  const inputs = trim(fullSchema(z.object(Object.fromEntries(tools.map((tool) => [tool.name, tool.input])))));
  return tools.map(({ name, description, needs, effect }) => {
    const input = inputs.properties?.[name];
    const { properties = {}, required } = isSchema(input) ? input : {};
    const own = Object.entries(properties).flatMap(([field, part]) => (isSchema(part) ? [[field, part] as const] : []));
    const app: Record<string, JsonSchema> = needs ? { app: { type: "string" } } : {};
    return {
      name,
      description,
      inputSchema: { type: "object", properties: { ...Object.fromEntries(own), ...app }, required },
      annotations: ANNOTATIONS[effect],
    };
  });
}
