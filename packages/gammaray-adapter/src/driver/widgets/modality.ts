import { addressOf, type Handle } from "../look.ts";
import type { Survey, Widget } from "./survey.ts";

/** Qt makes these modal unless the application asks otherwise. */
const USUALLY_MODAL = ["QMessageBox", "QInputDialog", "QFileDialog"];

/**
 * The probe makes every dialog non-modal as it is shown, and keeps no record of that. But `exec()` leaves a trace: an
 * event loop that is born with the window.
 */
export class Modality {
  /** The keys of what was there at the last look; undefined before the first. */
  #loops: Set<string> | undefined;
  #threads = new Set<string>();
  #shown = new Set<string>();
  /** For each window that runs a loop, by its address, that loop's key. */
  readonly #running = new Map<bigint, string>();

  /** Returns whether a window has begun a loop since the last look. */
  async update(survey: Survey, visible: readonly Widget[]): Promise<boolean> {
    const { look } = survey;
    await look.batch().send(look.operation);
    const parentless = await look.children();
    const keysOf = (handles: readonly Handle[]) => look.keysOf(handles.map(({ node }) => node.info.id));
    const loops = await keysOf(parentless.filter(({ className }) => className === "QEventLoop"));
    // Each thread has a dispatcher, and may have a loop of its own.
    const threads = await keysOf(parentless.filter(({ className }) => className.includes("EventDispatcher")));
    const shown = await keysOf(visible);
    const born = this.#loops ? loops.filter((key) => !this.#loops?.has(key)) : [];
    const nested = born.length > threads.filter((key) => !this.#threads.has(key)).length ? born[0] : undefined;
    const opened = visible.filter(
      (window, index) => !this.#shown.has(shown[index] ?? "") && survey.is(window, "QDialog", "QMenu"),
    );
    for (const [address, loop] of this.#running) {
      if (!loops.includes(loop) || !visible.some((window) => addressOf(window) === address))
        this.#running.delete(address);
    }
    for (const window of nested ? opened : []) this.#running.set(addressOf(window), nested ?? "");
    [this.#loops, this.#threads, this.#shown] = [new Set(loops), new Set(threads), new Set(shown)];
    return nested !== undefined && opened.length > 0;
  }

  /** The visible modal windows, the one that blocks all others last. */
  async modalAmong(survey: Survey, visible: readonly Widget[]): Promise<Widget[]> {
    const values = await survey.look.readAll(visible, ["modal"]);
    const running = [...this.#running.keys()];
    const order = (window: Widget): number =>
      running.includes(addressOf(window)) ? running.indexOf(addressOf(window)) : running.length;
    const isModal = (window: Widget, index: number): boolean =>
      values[index]?.flag("modal") ||
      survey.is(window, ...USUALLY_MODAL) ||
      (survey.is(window, "QDialog") && running.includes(addressOf(window)));
    return visible.filter(isModal).sort((a, b) => order(a) - order(b));
  }
}
