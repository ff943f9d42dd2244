import type { Variables } from "./backend.ts";

export interface Watch {
  expression: string;
  name: string;
}

/** The watches and display formats of a back end, by iname. They outlast stops. */
export abstract class WatchList implements Pick<Variables, "watch" | "unwatch" | "setFormat"> {
  protected readonly watches = new Map<string, Watch>();
  protected readonly formats = new Map<string, number>();
  #watchCount = 0;

  async watch(expression: string, name = expression): Promise<string> {
    const iname = `watch.${this.#watchCount++}`;
    this.watches.set(iname, { expression, name });
    return iname;
  }

  async unwatch(iname: string): Promise<boolean> {
    return this.watches.delete(iname);
  }

  async setFormat(iname: string, format: number): Promise<void> {
    this.formats.set(iname, format);
  }
}
