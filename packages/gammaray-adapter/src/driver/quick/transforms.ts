import type { Point } from "@qt-mcp-hub/protocol";
import { plus, scaledAndTurned, type Transform } from "../geometry.ts";
import type { Handle, Look } from "../look.ts";
import type { Values } from "../values.ts";

export const PLACEMENT = ["x", "y", "width", "height", "scale", "rotation", "transformOrigin", "transform"];
/** Translate, Scale and Rotation have no more properties than this. */
const TRANSFORM_ROWS = 6;

function originOf(values: Values): Point {
  const [x = 0, y = 0] = (values.text("origin").match(/-?[\d.]+/g) ?? []).map(Number);
  return { x, y };
}

function stepOf(values: Values): Transform {
  if (values.has("angle")) return scaledAndTurned(originOf(values), { x: 1, y: 1 }, values.number("angle"));
  if (values.has("xScale")) return scaledAndTurned(originOf(values), values.point("xScale", "yScale"), 0);
  return (point) => plus(point, values.point("x", "y"));
}

/** From an item's coordinates to its parent's, given its `PLACEMENT`. */
export async function toParent(look: Look, handle: Handle, values: Values): Promise<Transform> {
  const steps: Transform[] = [];
  const [scale, rotation] = [values.number("scale"), values.number("rotation")];
  if (scale !== 1 || rotation !== 0) {
    // Item.TransformOrigin counts the points of a three by three grid.
    const place = values.number("transformOrigin");
    const origin = {
      x: ((place % 3) * values.number("width")) / 2,
      y: (Math.floor(place / 3) * values.number("height")) / 2,
    };
    steps.push(scaledAndTurned(origin, { x: scale, y: scale }, rotation));
  }
  const list = values.all.get("transform");
  const count = Number(/\d+/.exec(list?.text ?? "")?.[0] ?? 0);
  if (list && count > 0) {
    const paths = Array.from({ length: count }, (_, row) => [...list.path, row]);
    steps.push(...(await look.below(handle, paths, TRANSFORM_ROWS)).map(stepOf));
  }
  const offset = values.point("x", "y");
  return (point) =>
    plus(
      steps.reduce((moved, step) => step(moved), point),
      offset,
    );
}
