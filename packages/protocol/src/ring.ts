/** Keeps the latest entries and counts the rest. */
export class Ring<T> {
  readonly #entries: T[] = [];
  #total = 0;

  constructor(readonly capacity: number) {}

  /** How many entries were ever pushed; also the position of the next one. */
  get total(): number {
    return this.#total;
  }

  get dropped(): number {
    return this.#total - this.#entries.length;
  }

  push(entry: T): void {
    this.#entries[this.#total % this.capacity] = entry;
    this.#total += 1;
  }

  /** The kept entries from a position on, oldest first. */
  since(position = 0): T[] {
    const count = this.#total - Math.max(position, this.dropped);
    if (count <= 0) return [];
    const start = (this.#total - count) % this.capacity;
    const head = this.#entries.slice(start, start + count);
    return head.concat(this.#entries.slice(0, count - head.length));
  }

  last(count: number): T[] {
    return this.since(this.#total - count);
  }
}
