import type { Box, Freshness, Picture, Point, TreeNode } from "../src/inspector/messages.ts";
import { byId, clock, make, part, setText } from "./dom.ts";
import { describe } from "./tree.ts";
import { Zoom } from "./zoom.ts";

/** A tag goes towards the nearer edge of the panel, where it covers least, if it has this many pixels there. */
const TAG_ROOM = 30;

export interface PointerActions {
  /** Undefined when the pointer leaves the picture. */
  move(point: Point | undefined): void;
  click(point: Point): void;
}

/** The picture and the marks on it. */
export class PictureView {
  readonly zoom = new Zoom();
  readonly #canvas = byId("canvas");
  readonly #image = part("picture", HTMLImageElement);
  #size = { width: 1, height: 1 };

  constructor(actions: PointerActions) {
    const under = ({ clientX, clientY }: MouseEvent): Point => {
      const { left, top, width } = this.#image.getBoundingClientRect();
      const scale = this.#size.width / width;
      return { x: (clientX - left) * scale, y: (clientY - top) * scale };
    };
    this.#canvas.onpointermove = (event) => actions.move(under(event));
    this.#canvas.onpointerleave = () => actions.move(undefined);
    this.#canvas.onclick = (event) => actions.click(under(event));
  }

  async show(picture: Picture | null): Promise<void> {
    if (picture) {
      this.#size = { width: picture.width, height: picture.height };
      this.#image.src = `data:image/png;base64,${picture.png}`;
      this.#canvas.style.setProperty("--width", String(picture.width));
      this.#canvas.style.setProperty("--height", String(picture.height));
    }
    this.#canvas.hidden = !picture;
    byId("zoom").hidden = !picture;
    byId("empty").hidden = picture !== null;
    if (picture && !document.hidden) await this.#image.decode().catch(() => undefined);
  }

  showFreshness(freshness: Freshness): void {
    const banner = byId("old");
    banner.hidden = freshness.live;
    this.#canvas.classList.toggle("old", !freshness.live);
    if (freshness.live) return;
    const age =
      freshness.seenAt === undefined || this.#canvas.hidden
        ? ""
        : ` This picture is old: it is from ${clock(freshness.seenAt)}.`;
    setText(banner, `${freshness.reason}.${age}`);
  }

  mark(chosen: TreeNode | undefined, pointed: TreeNode | undefined): void {
    this.#place(byId("chosen"), chosen?.box);
    const mark = byId("pointed");
    this.#place(mark, pointed?.box);
    if (!pointed?.box) return;
    const { width, height } = pointed.box;
    const size = make("span", "size", `${Math.round(width)} × ${Math.round(height)}`);
    byId("tag").replaceChildren(...describe(pointed), size);
    const isTall = height > this.#size.height / 2;
    mark.classList.toggle("inside", isTall);
    const [view, { top, bottom, left }] = [byId("backdrop").getBoundingClientRect(), mark.getBoundingClientRect()];
    const [above, below] = [top - view.top, view.bottom - bottom];
    mark.classList.toggle("below", !isTall && (above < TAG_ROOM || (below >= TAG_ROOM && below < above)));
    mark.classList.toggle("right", left > view.left + view.width / 2);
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
