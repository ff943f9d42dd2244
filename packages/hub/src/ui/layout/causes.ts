// Which size constraint is to blame.
import type { UiElement } from "@qt-mcp-hub/protocol";
import { rounded, sizeText } from "../geometry.ts";
import type { Placed } from "../locate/order.ts";
import { type Axis, endOf, type Scene, startOf } from "./scene.ts";

/** Rounding, and fonts that overhang by a pixel, are no faults. */
export const SLACK = 2;

export interface Cause {
  by: UiElement;
  /** Follows the element's name. */
  constraint: string;
}

const round = Math.round;

function isFixed(scene: Scene, element: Placed, axis: Axis): boolean {
  const { minimum, maximum } = scene.sizing(element);
  return minimum !== undefined && minimum[axis] === maximum?.[axis];
}

/** What the element's own settings do to keep it below a size. */
function ownLimit(scene: Scene, element: Placed, axis: Axis, needed: number): string | undefined {
  const { maximum, policy } = scene.sizing(element);
  const most = maximum?.[axis];
  if (most !== undefined && most < needed - SLACK) {
    return `has a ${isFixed(scene, element, axis) ? "fixed" : "maximum"} ${axis} of ${round(most)}`;
  }
  if (scene.isLoose(element)) {
    return `is in no layout, and was given a ${axis} of ${round(element.rect[axis])}`;
  }
  const ignored = policy?.[axis === "width" ? "horizontal" : "vertical"] === "Ignored";
  return ignored ? `has the size policy Ignored for its ${axis}` : undefined;
}

/** The least that an element's content asks for. */
function demand(scene: Scene, element: Placed, axis: Axis): number {
  const { minimumHint, preferred } = scene.sizing(element);
  return (minimumHint ?? preferred)?.[axis] ?? 0;
}

/** The outermost of the element and its ancestors that has less room than its content needs, and why. */
function squeezer(scene: Scene, lineage: readonly Placed[], axis: Axis): Cause | undefined {
  let outermost: Cause | undefined;
  for (const holder of lineage) {
    if (holder.role === "scrollarea") break;
    const needed = demand(scene, holder, axis);
    if (holder.rect[axis] >= needed - SLACK) continue;
    const content = `its content needs ${round(needed)}`;
    const limit = ownLimit(scene, holder, axis, needed);
    if (limit) return { by: holder, constraint: `${limit}, but ${content}` };
    const least = scene.sizing(holder).minimum?.[axis] ?? 0;
    const size = `has a ${axis} of ${round(holder.rect[axis])}, but ${content}`;
    const allowed =
      least > 0 && least < needed ? `; its minimum ${axis} of ${round(least)} lets it get that small` : "";
    outermost = { by: holder, constraint: size + allowed };
  }
  return outermost;
}

/** Why an element is smaller than it needs to be. */
export function whyTooSmall(scene: Scene, element: Placed, axis: Axis, needed: number): Cause {
  const own = ownLimit(scene, element, axis, needed);
  if (own) return { by: element, constraint: own };
  const ancestors = scene.ancestors(element);
  const squeezed = squeezer(scene, ancestors, axis);
  if (squeezed) return squeezed;
  const least = scene.sizing(element).minimum?.[axis] ?? 0;
  if (least > 0) {
    return { by: element, constraint: `has a minimum ${axis} of ${round(least)}, which lets its layout shrink it` };
  }
  for (const holder of ancestors) {
    const limit = ownLimit(scene, holder, axis, holder.rect[axis] + needed - element.rect[axis]);
    if (limit) return { by: holder, constraint: limit };
  }
  return { by: element, constraint: `gets a ${axis} of ${round(element.rect[axis])} from its layout` };
}

/** The element inside `holder` whose own minimum size takes the most room along the axis. */
function greediest(scene: Scene, holder: Placed, victim: Placed, axis: Axis): Cause | undefined {
  const least = (element: Placed): number => scene.sizing(element).minimum?.[axis] ?? 0;
  // A layout passes its content's minimum on to its widget, so only the innermost ones were set by someone.
  const own = (element: Placed): boolean =>
    !scene.descendants(element).some((inner) => least(inner) * 2 > least(element));
  const [by] = scene
    .descendants(holder)
    .filter((each) => least(each) > 0 && startOf(each.rect, axis) < endOf(victim.rect, axis))
    .sort((a, b) => least(b) - least(a))
    .filter(own);
  if (!by || least(by) * 4 < holder.rect[axis]) return undefined;
  return { by, constraint: `has a ${isFixed(scene, by, axis) ? "fixed" : "minimum"} ${axis} of ${round(least(by))}` };
}

/** The element, or the ancestor below `bound` that carries it, if no layout places that. */
function looseCarrier(scene: Scene, element: Placed, bound: Placed): Placed | undefined {
  const ancestors = scene.ancestors(element);
  return [element, ...ancestors.slice(0, ancestors.indexOf(bound))].findLast((each) => scene.isLoose(each));
}

function placement(by: Placed): Cause {
  const { x, y } = rounded(by.rect);
  return { by, constraint: `is in no layout, and was put at ${x},${y} with the size ${sizeText(by.rect)}` };
}

function crowding(scene: Scene, element: Placed, bound: Placed, axis: Axis): Cause[] {
  const squeezed = squeezer(scene, [bound, ...scene.ancestors(bound)], axis);
  return [greediest(scene, bound, element, axis), squeezed].filter((cause) => cause !== undefined);
}

/** Why an element lies beyond an edge of `bound`. */
export function whyOutside(scene: Scene, element: Placed, bound: Placed, axis: Axis): Cause[] {
  const loose = looseCarrier(scene, element, bound);
  const causes = [
    ...(loose === element ? [] : crowding(scene, element, bound, axis)),
    ...(loose ? [placement(loose)] : []),
  ];
  return causes.length > 0 ? causes : [{ by: bound, constraint: `has a ${axis} of only ${round(bound.rect[axis])}` }];
}

/** Why two elements inside `holder` lie on each other. A layout lets that happen only when it lacks the room. */
export function whyOverlapping(scene: Scene, pair: readonly [Placed, Placed], holder: Placed, axis: Axis): Cause[] {
  const loose = pair.flatMap((element) => looseCarrier(scene, element, holder) ?? []);
  return loose.length > 0 ? loose.map(placement) : crowding(scene, pair[0], holder, axis);
}
