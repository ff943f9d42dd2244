import { z } from "zod";
import { ROLES } from "./element.ts";

const windowScope = z.union([
  z.string(),
  z.strictObject({
    object_name: z.string().optional(),
    class_name: z.string().optional(),
    title: z.string().optional(),
  }),
]);

export const locatorSchema = z.strictObject({
  role: z.enum(ROLES).optional(),
  text: z.string().optional(),
  text_contains: z.string().optional(),
  label: z.string().optional(),
  placeholder: z.string().optional(),
  tooltip: z.string().optional(),
  object_name: z.string().optional(),
  class_name: z.string().optional(),
  accessible_name: z.string().optional(),
  path: z.string().optional(),
  window: windowScope.optional(),
  root: z.string().optional(),
  visible: z.boolean().optional(),
  enabled: z.boolean().optional(),
  nth: z.int().min(0).optional(),
});
export type Locator = z.output<typeof locatorSchema>;

/** The arguments that name one element. `brief` lists the locator without its fields, which cost too much to repeat. */
export const targetArguments = {
  widget_id: z.string().optional(),
  locator: locatorSchema.meta({ brief: true, description: "Fields of qt_find_widgets" }).optional(),
  window: z.string().optional(),
};

export interface ElementTarget {
  /** A runtime id, an objectName or a QML id. */
  widget_id?: string;
  locator?: Locator;
  /** Narrows the search to a window, by its id, objectName or title. */
  window?: string;
}
