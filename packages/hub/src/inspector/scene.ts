// Reads a window's tree and picture. It uses the driver's plain reads alone, which tell the agent's side nothing.
import { HubError, intersection, type Rect, type RgbaImage, type UiElement, type UiWindow } from "@qt-mcp-hub/protocol";
import { shownText } from "../ui/describe.ts";
import { shifted } from "../ui/geometry.ts";
import { withLabels } from "../ui/locate/labels.ts";
import { windowOrder } from "../ui/locate/order.ts";
import type { Look } from "../ui/locate/scope.ts";
import { shorten } from "../ui/locate/text.ts";
import { linesOf, treeOf } from "../ui/outline.ts";
import { Camera } from "../ui/pictures.ts";
import type { Scene, TreeNode } from "./messages.ts";

const NODES_SHOWN = 3_000;
const LONGEST_CAPTION = 100;

export interface Sight {
  scene: Scene;
  image?: RgbaImage;
}

function statesOf({ checked, selected, enabled, focused, offscreen }: UiElement): string[] {
  const states = { checked: checked === true, mixed: checked === "mixed", selected, disabled: !enabled, focused };
  return Object.entries({ ...states, offscreen }).flatMap(([state, holds]) => (holds ? [state] : []));
}

function nodeOf(element: UiElement, depth: number, box: Rect | undefined): TreeNode {
  const { key, role, className, objectName, label, accessibleName, placeholder, tooltip, source } = element;
  const text = shownText(element) ?? label ?? accessibleName ?? placeholder ?? tooltip;
  const caption = text && shorten(text, LONGEST_CAPTION);
  return { key, depth, role, className, name: objectName, caption, states: statesOf(element), box, source };
}

/** `layer` is the window itself, or a popup that is drawn over it. */
function nodesOf(elements: readonly UiElement[], layer: UiWindow, window: UiWindow): TreeNode[] {
  const isDrawnIn = layer.windowKey === window.key;
  const offset = isDrawnIn
    ? { x: 0, y: 0 }
    : { x: layer.position.x - window.position.x, y: layer.position.y - window.position.y };
  const viewports: (Rect | undefined)[] = [window.rect];
  return linesOf(treeOf(withLabels(elements)), () => "").map(({ element, depth }) => {
    const viewport = viewports[depth];
    const box = viewport && element.rect && intersection(shifted(element.rect, offset), viewport);
    // A plain Qt Quick item, often of no size, does not clip its children.
    viewports[depth + 1] = element.role === "generic" || !element.rect ? viewport : box;
    return nodeOf(element, depth, box);
  });
}

function frontOf(windows: readonly UiWindow[]): UiWindow | undefined {
  return windows.findLast(({ modal }) => modal) ?? windows.find(({ active }) => active) ?? windows[0];
}

/** The chosen window while it is open, else the one in front. */
export async function readSight(look: Look, chosen: string | undefined): Promise<Sight> {
  const open = windowOrder(await look.target.windows(false, look));
  const own = open.filter(({ key, windowKey, kind }) => key === windowKey && kind !== "popup" && kind !== "tooltip");
  const windows = own.map(({ key, text, className }) => ({ key, title: shorten(text ?? className, LONGEST_CAPTION) }));
  const window = own.find(({ key }) => key === chosen) ?? frontOf(own);
  if (!window) return { scene: { windows, nodes: [], notes: ["The application shows no window."] } };

  const isOver = ({ key, windowKey, kind }: UiWindow): boolean =>
    key === windowKey ? kind === "popup" : windowKey === window.key;
  const notes: string[] = [];
  let nodes: TreeNode[] = [];
  // From the top down, since a window's walk may also pass through the popups that are drawn in it.
  for (const layer of [window, ...open.filter(isOver)].reverse()) {
    const { elements, incomplete } = await look.target.query({ root: layer.key, visible: true }, look);
    const taken = new Set(nodes.map(({ key }) => key));
    const rest = elements.filter(({ key }) => !taken.has(key));
    nodes = nodesOf(rest, layer, window).concat(nodes);
    if (incomplete) notes.push(incomplete);
  }
  if (nodes.length > NODES_SHOWN) notes.push(`The tree has the first ${NODES_SHOWN} of ${nodes.length} elements.`);
  const scene = { windows, window: window.key, nodes: nodes.slice(0, NODES_SHOWN), notes };
  try {
    return { scene, image: (await new Camera(look).take(window)).image };
  } catch (error) {
    if (!(error instanceof HubError) || (error.code !== "UNSUPPORTED" && error.code !== "NOT_ACTIONABLE")) throw error;
    return { scene: { ...scene, notes: [...notes, `There is no picture. ${error.message}`] } };
  }
}
