import type { Box, Freshness, Picture, TreeNode } from "../src/inspector/messages.ts";
import { byId, clock, make, part, setText } from "./dom.ts";
import { describe, type TreeActions } from "./tree.ts";

/** Within this share of the top or the bottom, a tag goes below its element, where it fits or covers nothing. */
const EDGE = 0.08;

/** The smallest element at a point, in the topmost popup there. Plain containers count last. */
function nodeAt(nodes: readonly TreeNode[], x: number, y: number): TreeNode | undefined {
  const holds = ({ box }: TreeNode): boolean =>
    box !== undefined && x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
  const area = ({ box }: TreeNode): number => (box ? box.width * box.height : 0);
  const top = nodes.findLastIndex((node) => node.depth === 0 && holds(node));
  const isPlain = (node: TreeNode): number => Number(node.role === "generic");
  return nodes
    .slice(Math.max(top, 0))
    .filter(holds)
    .reverse()
    .sort((a, b) => area(a) - area(b) || isPlain(a) - isPlain(b))[0];
}

/** The picture and the marks on it. Pointing is worked out here, so it asks nothing of the application. */
export class Stage {
  readonly #canvas = byId("canvas");
  readonly #image = part("picture", HTMLImageElement);
  #size = { width: 1, height: 1 };
  nodes: readonly TreeNode[] = [];

  constructor(actions: TreeActions) {
    const under = ({ clientX, clientY }: MouseEvent): TreeNode | undefined => {
      const { left, top, width } = this.#image.getBoundingClientRect();
      const scale = this.#size.width / width;
      return nodeAt(this.nodes, (clientX - left) * scale, (clientY - top) * scale);
    };
    this.#canvas.onpointermove = (event) => actions.point(under(event));
    this.#canvas.onpointerleave = () => actions.point(undefined);
    this.#canvas.onclick = (event) => {
      const node = under(event);
      if (node) actions.pin(node);
    };
  }

  async showPicture(picture: Picture | null): Promise<void> {
    if (picture) {
      this.#size = { width: picture.width, height: picture.height };
      this.#image.src = `data:image/png;base64,${picture.png}`;
      this.#canvas.style.setProperty("--width", String(picture.width));
      this.#canvas.style.setProperty("--height", String(picture.height));
    }
    this.#canvas.hidden = !picture;
    byId("empty").hidden = picture !== null;
    if (picture && !document.hidden) await this.#image.decode().catch(() => undefined);
  }

  showFreshness(freshness: Freshness): void {
    const banner = byId("old");
    banner.hidden = freshness.live;
    this.#canvas.classList.toggle("old", !freshness.live);
    if (freshness.live) return;
    const age = freshness.seenAt === undefined ? "" : ` This picture is old: it is from ${clock(freshness.seenAt)}.`;
    setText(banner, `${freshness.reason}.${age}`);
  }

  mark(chosen: TreeNode | undefined, pointed: TreeNode | undefined): void {
    this.#place(byId("chosen"), chosen?.box);
    const mark = byId("pointed");
    this.#place(mark, pointed?.box);
    if (!pointed?.box) return;
    const { x, y, width, height } = pointed.box;
    const size = make("span", "size", `${Math.round(width)} × ${Math.round(height)}`);
    byId("tag").replaceChildren(...describe(pointed), size);
    const isTall = height > this.#size.height / 2;
    mark.classList.toggle("inside", isTall);
    mark.classList.toggle(
      "below",
      !isTall && (y < this.#size.height * EDGE || y + height > this.#size.height * (1 - EDGE)),
    );
    mark.classList.toggle("right", x > this.#size.width / 2);
  }

  #place(mark: HTMLElement, box: Box | undefined): void {
    mark.hidden = !box;
    if (!box) return;
    const { width, height } = this.#size;
    mark.style.left = `${(box.x / width) * 100}%`;
    mark.style.top = `${(box.y / height) * 100}%`;
    mark.style.width = `${(box.width / width) * 100}%`;
    mark.style.height = `${(box.height / height) * 100}%`;
  }
}
