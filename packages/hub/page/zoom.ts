import { byId, setText } from "./dom.ts";

const SCALES = [0.25, 0.33, 0.5, 0.67, 1, 1.5, 2, 3, 4];
/** One notch of a wheel changes the scale by about a fifth. */
const WHEEL_PIXELS_PER_DOUBLING = 400;

/** The size of the picture on the page. Until the person zooms, the style sheet fits it into its panel. */
export class Zoom {
  readonly #viewport = byId("backdrop");
  readonly #canvas = byId("canvas");

  constructor() {
    byId("zoom-in").onclick = () => this.#set(SCALES.find((scale) => scale > this.#scale * 1.02) ?? this.#scale);
    byId("zoom-out").onclick = () => this.#set(SCALES.findLast((scale) => scale < this.#scale / 1.02) ?? this.#scale);
    byId("zoom-fit").onclick = () => this.fit();
    this.#viewport.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const wanted = this.#scale * 2 ** (-event.deltaY / WHEEL_PIXELS_PER_DOUBLING);
      this.#set(Math.min(Math.max(wanted, Math.min(...SCALES, this.#scale)), Math.max(...SCALES)), event);
    };
    new ResizeObserver(() => setText(byId("scale"), `${Math.round(this.#scale * 100)}%`)).observe(this.#canvas);
  }

  get #scale(): number {
    return this.#canvas.getBoundingClientRect().width / Number(this.#canvas.style.getPropertyValue("--width")) || 1;
  }

  fit(): void {
    this.#canvas.classList.remove("zoomed");
    byId("zoom-fit").ariaPressed = "true";
  }

  /** What is under the pointer, or else in the middle, stays where it is. */
  #set(scale: number, pointer?: MouseEvent): void {
    const view = this.#viewport.getBoundingClientRect();
    const x = pointer?.clientX ?? view.x + view.width / 2;
    const y = pointer?.clientY ?? view.y + view.height / 2;
    const before = this.#canvas.getBoundingClientRect();
    this.#canvas.style.setProperty("--scale", String(scale));
    this.#canvas.classList.add("zoomed");
    byId("zoom-fit").ariaPressed = "false";
    const after = this.#canvas.getBoundingClientRect();
    const growth = after.width / before.width;
    this.#viewport.scrollBy(after.x + (x - before.x) * growth - x, after.y + (y - before.y) * growth - y);
  }
}
