// Why an item is not seen.
import { intersection, type Point, type Rect } from "@qt-mcp-hub/protocol";
import { goneError } from "../probe/keys.ts";
import type { KnownNode } from "../probe/object-tree.ts";
import type { PropertyValues } from "../probe/properties.ts";
import { valueAs } from "../wire/values.ts";
import { lineage, type Scene } from "./scene.ts";

export interface Cause {
  kind: "window_hidden" | "hidden" | "transparent" | "zero_size" | "clipped" | "off_screen" | "covered" | "no_content";
  /** Some of the item is still seen. */
  partly?: boolean;
  detail: string;
  /** The item at fault, and its properties that are. */
  by?: KnownNode;
  properties?: string[];
}

const PROPERTIES = ["x", "y", "z", "width", "height", "visible", "opacity", "clip", "scale", "rotation", "transform"];
const CONTENT = ["color", "gradient", "radius", "text", "lineCount", "status", "source", "paintedWidth"];
/** Where an item is tested for covers, as fractions of its size: the centre and near each corner. */
const SAMPLES = [
  [0.5, 0.5],
  [0.1, 0.1],
  [0.9, 0.1],
  [0.1, 0.9],
  [0.9, 0.9],
] as const;

/** An item with the values that decide whether it is seen. */
class Link {
  constructor(
    readonly item: KnownNode,
    private readonly values: PropertyValues,
  ) {}

  number(name: string): number {
    return Number(this.values.get(name)?.value);
  }

  text(name: string): string | undefined {
    return this.values.get(name)?.text;
  }

  get isEmpty(): boolean {
    return !(this.number("width") > 0 && this.number("height") > 0);
  }

  get isTransformed(): boolean {
    return this.number("scale") !== 1 || this.number("rotation") !== 0 || /[1-9]/.test(this.text("transform") ?? "");
  }

  /** Of its colour, from 0 to 255; undefined if it has none. */
  get alpha(): number | undefined {
    const hex = valueAs("color", this.values.get("color")?.value)?.hex;
    return hex === undefined ? undefined : hex.length === 7 ? 255 : Number.parseInt(hex.slice(1, 3), 16);
  }

  /** A Rectangle with a solid colour, or a loaded image. */
  get isOpaque(): boolean {
    return this.values.has("gradient")
      ? this.alpha === 255
      : this.values.has("paintedWidth") && this.text("status") === "Ready";
  }
}

async function readChain(scene: Scene, item: KnownNode): Promise<[Link, ...Link[]]> {
  const items = lineage(item);
  const names = (each: KnownNode): string[] => (each === item ? [...PROPERTIES, ...CONTENT] : PROPERTIES);
  const values = await scene.quick.read(items, names, scene.operation);
  const [own, ...ancestors] = items.flatMap((each, index) => (values[index] ? new Link(each, values[index]) : []));
  if (own?.item !== item) throw goneError();
  return [own, ...ancestors];
}

/** The bounds of a chain's first item in the window. Where transforms apply, the probe works them out in a frame. */
async function boundsOf(scene: Scene, [own, ...ancestors]: readonly Link[], drawing: boolean): Promise<Rect> {
  if (!own) throw goneError();
  const chain = [own, ...ancestors];
  if (drawing && chain.some((link) => link.isTransformed)) {
    await scene.probe.properties.select(scene.quick.subject(own.item), scene.operation);
    const geometry = valueAs("geometry", (await scene.frame()).data);
    if (geometry) return geometry.rect;
  }
  const sum = (name: string): number => chain.reduce((total, link) => total + link.number(name), 0);
  return { x: sum("x"), y: sum("y"), width: own.number("width"), height: own.number("height") };
}

export function rounded(value: number): number {
  return Math.round(value * 100) / 100;
}

export function rectText({ x, y, width, height }: Rect): string {
  return `${rounded(x)},${rounded(y)} ${rounded(width)}x${rounded(height)}`;
}

function stateCauses(chain: readonly [Link, ...Link[]]): Cause[] {
  const [own] = chain;
  const who = (link: Link): string => (link === own ? "Its" : "An ancestor's");
  const causes: Cause[] = [];
  // `visible` reads false below a hidden item too, so the outermost is the one that was hidden.
  const hidden = chain.findLast((link) => link.text("visible") === "false");
  if (hidden)
    causes.push({
      kind: "hidden",
      detail: `${who(hidden)} visible is false.`,
      by: hidden.item,
      properties: ["visible"],
    });
  for (const link of chain) {
    const by = link.item;
    if (link.number("opacity") < 0.01)
      causes.push({
        kind: "transparent",
        detail: `${who(link)} opacity is ${rounded(link.number("opacity"))}.`,
        by,
        properties: ["opacity"],
      });
    if (link.number("scale") === 0)
      causes.push({ kind: "zero_size", detail: `${who(link)} scale is 0.`, by, properties: ["scale"] });
  }
  const lacking = ["width", "height"].filter((name) => !(own.number(name) > 0));
  if (own.isEmpty) {
    const firstSized = chain.findIndex((link) => lacking.every((name) => link.number(name) > 0));
    const origin = chain.at(firstSized < 0 ? -1 : firstSized - 1) ?? own;
    const size = `Its size is ${rounded(own.number("width"))}x${rounded(own.number("height"))}`;
    const inherited =
      origin === own ? "" : `, and its ancestors have no ${lacking.join(" or ")} either, up to this one`;
    // Children and text are drawn outside an item that does not clip.
    const spills =
      own.text("clip") !== "true" &&
      (Boolean(own.text("text")) || (origin === own && own.alpha === undefined && Boolean(own.item.children?.length)));
    const detail = `${size}${inherited}.${spills ? " What it holds is still drawn." : ""}`;
    causes.push({ kind: "zero_size", partly: spills || undefined, detail, by: origin.item, properties: lacking });
  }
  const empty = (detail: string, property: string): number =>
    causes.push({ kind: "no_content", detail, by: own.item, properties: [property] });
  if (own.text("paintedWidth") !== undefined && own.text("source") !== undefined && own.text("status") !== "Ready") {
    empty(`The image's status is ${own.text("status")}, with source "${own.text("source")}".`, "source");
  }
  if (own.text("lineCount") !== undefined && own.text("text") === "") empty("Its text is empty.", "text");
  if (own.text("lineCount") !== undefined && own.alpha === 0) empty("Its colour is transparent.", "color");
  return causes;
}

/** Adds the causes that cut the item, and returns what is left of it. */
async function clip(scene: Scene, chain: readonly Link[], bounds: Rect, causes: Cause[]): Promise<Rect | undefined> {
  const { shown, width, height } = await scene.window();
  let left: Rect | undefined = bounds;
  const cut = (by: Rect, cause: Cause): void => {
    const rest: Rect | undefined = left && intersection(left, by);
    if (left && (!rest || rest.width < left.width - 0.5 || rest.height < left.height - 0.5))
      causes.push({ ...cause, partly: rest ? true : undefined });
    left = rest;
  };
  for (const [index, link] of chain.entries()) {
    if (index === 0 || link.text("clip") !== "true") continue;
    const area = await boundsOf(scene, chain.slice(index), shown);
    const detail = `It is at ${rectText(bounds)}, and an ancestor clips to ${rectText(area)}.`;
    cut(area, { kind: "clipped", detail, by: link.item, properties: ["clip", "width", "height"] });
  }
  const window = { x: 0, y: 0, width, height };
  const offset = (link: Link): number => Math.abs(link.number("x")) + Math.abs(link.number("y"));
  const farthest = chain.reduce((a, b) => (offset(b) > offset(a) ? b : a));
  const detail = `It is at ${rectText(bounds)}, and the window is ${width}x${height}.`;
  cut(window, { kind: "off_screen", detail, by: farthest.item, properties: ["x", "y"] });
  return left;
}

async function coverAt(
  scene: Scene,
  chain: readonly Link[],
  point: Point,
  hides: (item: KnownNode) => Promise<boolean>,
) {
  const { quick, operation } = scene;
  const { all } = await quick.view.elementsAt({ x: Math.floor(point.x), y: Math.floor(point.y) }, operation);
  const own = chain[0]?.item;
  const position = all.findIndex(({ address }) => address === own?.info.id.address);
  for (const id of all.slice(0, Math.max(0, position))) {
    const item = await quick.locate(id, operation);
    if (own && item && !lineage(item).includes(own) && (await hides(item))) return item;
  }
  // The probe lists a child before its parent, even one whose negative z puts it behind.
  for (const [index, link] of chain.entries()) {
    const parent = chain[index + 1]?.item;
    const isHere = all.some(({ address }) => address === parent?.info.id.address);
    if (parent && link.number("z") < 0 && isHere && (await hides(parent))) return parent;
  }
  return undefined;
}

async function covers(scene: Scene, chain: readonly Link[], area: Rect): Promise<Cause[]> {
  const found = new Map<KnownNode, number>();
  for (const [across, down] of SAMPLES) {
    const point = { x: area.x + area.width * across, y: area.y + area.height * down };
    const hides = async (item: KnownNode): Promise<boolean> => {
      const links = await readChain(scene, item).catch(() => []);
      if (
        !links[0]?.isOpaque ||
        !links.every((link) => link.text("visible") === "true" && link.number("opacity") === 1)
      )
        return false;
      const rest = await clip(scene, links, await boundsOf(scene, links, true), []);
      return rest !== undefined && intersection(rest, { ...point, width: 1, height: 1 }) !== undefined;
    };
    const cover = await coverAt(scene, chain, point, hides);
    if (cover) found.set(cover, (found.get(cover) ?? 0) + 1);
  }
  const partly = [...found.values()].reduce((sum, count) => sum + count, 0) < SAMPLES.length || undefined;
  return [...found].map(([by, count]) => ({
    kind: "covered",
    partly,
    detail: `This item is drawn over it at ${count} of ${SAMPLES.length} points tested.`,
    by,
    properties: ["z", "visible"],
  }));
}

export async function explainVisibility(scene: Scene, item: KnownNode): Promise<{ bounds: Rect; causes: Cause[] }> {
  const { shown } = await scene.window();
  await scene.quick.items.load([item], { children: true }, scene.operation);
  const chain = await readChain(scene, item);
  const bounds = await boundsOf(scene, chain, shown);
  const causes: Cause[] = shown ? [] : [{ kind: "window_hidden", detail: "Its window is hidden or minimized." }];
  causes.push(...stateCauses(chain));
  const hasArea = bounds.width > 0 && bounds.height > 0;
  // An item with no area can still be shown to lie outside a clip or the window.
  const left = await clip(scene, chain, hasArea ? bounds : { ...bounds, width: 0.5, height: 0.5 }, causes);
  if (left && hasArea && causes.every(({ partly }) => partly)) causes.push(...(await covers(scene, chain, left)));
  return { bounds, causes };
}
