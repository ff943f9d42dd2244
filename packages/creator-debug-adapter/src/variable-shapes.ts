// Variables as our Python describes them, inside gdb or inside the application.
import { z } from "zod";

export const Value = z.object({
  value: z.string(),
  display_value: z.string(),
  type: z.string(),
  address: z.string().optional(),
  note: z.string().optional(),
});
export const Leaf = z.object({
  iname: z.string(),
  name: z.string(),
  ...Value.shape,
  value_editable: z.boolean(),
  has_children: z.boolean(),
});
export const Branch = Leaf.extend({ child_count: z.number(), children: z.array(Leaf) });
