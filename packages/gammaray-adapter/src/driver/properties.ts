import { HubError, MASK, type Property } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { goneError } from "../probe/keys.ts";
import { plainTitle } from "../probe/names.ts";
import { jsonOf } from "../probe/properties.ts";
import { type Argument, arg } from "../wire/arguments.ts";
import type { Handle, Look } from "./look.ts";
import { unsupported } from "./toolkit.ts";
import { ECHO_MODES, isPassword, Values } from "./values.ts";

const SECRET = new Set(["text", "displayText", "selectedText", "preeditText", "textValue"]);
const TITLES = new Set(["title", "windowTitle"]);

export async function readProperties(look: Look, handle: Handle, names?: readonly string[]): Promise<Property[]> {
  const { properties } = look.probe;
  // Makes the password of a field known, whichever of its properties is wanted.
  await properties.learn([handle], look.operation);
  const mayHide = ECHO_MODES.some((name) => properties.has(handle.className, name));
  if (mayHide && isPassword(await look.read(handle, ...ECHO_MODES))) await look.read(handle, "text", ...ECHO_MODES);
  const read = names && (await look.read(handle, ...names, ...ECHO_MODES));
  // What the class lacks may be a dynamic property of this object.
  const complete = names?.every((name) => read?.has(name));
  const values =
    read && complete
      ? read
      : new Values(await properties.readOne(handle, names && [...names, ...ECHO_MODES], look.operation));
  const secrets = new Set(look.memory.passwords.values());
  const wanted = [...values.all.values()].filter(({ name }) => names?.includes(name) ?? true);
  return wanted.map((property) => {
    const { name, type, writable } = property;
    let value = jsonOf(property);
    if (typeof value === "string" && value !== "") {
      // An alias or a binding can carry the password under any name, and to other objects.
      if ((isPassword(values) && SECRET.has(name)) || secrets.has(value)) value = MASK;
      else if (TITLES.has(name)) value = plainTitle(value);
    }
    return { name, type, value, writable };
  });
}

const point = z.object({ x: z.number(), y: z.number() });
const size = z.object({ width: z.number(), height: z.number() });
const rect = point.extend(size.shape);

function shaped<T>(schema: z.ZodType<T>, fields: string, encode: (value: T) => Argument) {
  return (value: unknown, type: string): Argument => {
    const parsed = schema.safeParse(value);
    if (parsed.success) return encode(parsed.data);
    throw new HubError("INVALID_ARGUMENT", `A ${type} is an object with the numbers ${fields}.`);
  };
}

const SHAPES: Record<string, (value: unknown, type: string) => Argument> = {
  QPoint: shaped(point, "x and y", arg.point),
  QPointF: shaped(point, "x and y", arg.pointF),
  QSize: shaped(size, "width and height", arg.size),
  QSizeF: shaped(size, "width and height", arg.sizeF),
  QRect: shaped(rect, "x, y, width and height", arg.rect),
  QRectF: shaped(rect, "x, y, width and height", arg.rectF),
};

/** Qt converts it to the property's type. */
export function argumentOf(value: unknown, type = ""): Argument {
  const shape = SHAPES[type];
  if (shape) return shape(value, type);
  if (typeof value === "boolean") return arg.bool(value);
  if (typeof value === "string") return arg.string(value);
  if (typeof value === "number") return (value | 0) === value ? arg.int(value) : arg.double(value);
  if (Array.isArray(value)) return arg.list(value.map((item) => argumentOf(item)));
  throw unsupported(`The probe cannot write ${JSON.stringify(value)} to a ${type || "cell"}. Pass its text instead.`);
}

export async function writeProperty(look: Look, handle: Handle, name: string, value: unknown): Promise<void> {
  const property = (await look.probe.properties.readOne(handle, [name], look.operation)).get(name);
  if (!property) throw goneError();
  const argument = argumentOf(value, property.type);
  look.commit();
  if (look.probe.properties.declares(handle.className, name)) await look.set(handle, name, argument);
  else await look.setExtra(handle, name, argument);
  await look.delivered();
}
