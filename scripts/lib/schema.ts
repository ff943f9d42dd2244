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
