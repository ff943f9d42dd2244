import { closeSync, mkdirSync, openSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ELEMENT_IDS_KEPT, type ElementIds, systemCodeOf } from "@qt-mcp-hub/protocol";

const BLOCK = 1000;
/** Old claims are removed, but late enough that a hub which has just listed them cannot claim one again. */
const CLAIMS_KEPT = 50;

/**
 * Numbers that none of this user's hubs has handed out before. A conversation can outlive its hub, and an id from
 * the earlier hub must not resolve in the next one.
 */
export class SerialNumbers {
  #next = 0;
  #end = 0;

  constructor(private readonly folder: () => string) {}

  take(): number {
    if (this.#next === this.#end) {
      const block = this.#claimBlock();
      this.#next = Math.max(1, block * BLOCK);
      this.#end = (block + 1) * BLOCK;
    }
    return this.#next++;
  }

  #claimBlock(): number {
    const folder = this.folder();
    mkdirSync(folder, { recursive: true });
    const claims = readdirSync(folder).map(Number).filter(Number.isInteger);
    for (let block = Math.max(this.#end / BLOCK - 1, ...claims) + 1; ; block++) {
      try {
        closeSync(openSync(join(folder, String(block)), "wx"));
      } catch (error) {
        if (systemCodeOf(error) === "EEXIST") continue;
        throw error;
      }
      for (const old of claims) if (old < block - CLAIMS_KEPT) rmSync(join(folder, String(old)), { force: true });
      return block;
    }
  }
}

/** The ids of one run. Past the limit, the one shown longest ago stops resolving. */
export class RunIds implements ElementIds {
  readonly #ids = new Map<string, string>();
  readonly #keys = new Map<string, string>();

  constructor(private readonly numbers: SerialNumbers) {}

  idOf(key: string): string {
    const id = this.#ids.get(key) ?? `qt://widget/${this.numbers.take()}`;
    this.#ids.delete(key);
    this.#ids.set(key, id);
    this.#keys.set(id, key);
    if (this.#ids.size > ELEMENT_IDS_KEPT) this.#forgetOldestTenth();
    return id;
  }

  keyOf(id: string): string | undefined {
    return this.#keys.get(id);
  }

  clear(): void {
    this.#ids.clear();
    this.#keys.clear();
  }

  // In bulk, since finding a Map's first entry again and again rescans the deleted ones.
  #forgetOldestTenth(): void {
    for (const [key, id] of this.#ids) {
      if (this.#ids.size <= ELEMENT_IDS_KEPT * 0.9) return;
      this.#ids.delete(key);
      this.#keys.delete(id);
    }
  }
}
