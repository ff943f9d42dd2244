import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { z } from "zod";

const HEADER_BYTES = 8;
const LARGEST_RING_BYTES = 16 * 1024 * 1024;
const numbered = z.object({ number: z.int() });

/**
 * Reads a ring of JSON lines that the bridge keeps in a file: the count of bytes ever written, then the ring. It
 * needs nothing from the application, which may be frozen, stopped or dead.
 */
export class JournalReader<T> {
  #descriptor: number | undefined;
  readonly #header = Buffer.alloc(HEADER_BYTES);
  #capacity = 0;
  #position = 0;
  #expected = 0;

  constructor(
    path: string,
    private readonly schema: z.ZodType<T>,
  ) {
    try {
      this.#descriptor = openSync(path, "r");
      this.#capacity = fstatSync(this.#descriptor).size - HEADER_BYTES;
    } catch {
      // The application has already ended and removed it.
    }
    if (this.#capacity <= 0 || this.#capacity > LARGEST_RING_BYTES) this.close();
  }

  /** The new entries, and how many were overwritten before them. */
  read(): { entries: T[]; missed: number } {
    const entries: T[] = [];
    let missed = 0;
    for (const line of this.#newLines()) {
      try {
        const fields: unknown = JSON.parse(line);
        const { number } = numbered.parse(fields);
        entries.push(this.schema.parse(fields));
        missed += Math.max(0, number - this.#expected);
        this.#expected = number + 1;
      } catch {
        // The oldest line may have lost its start to the newest. The next number tells.
      }
    }
    return { entries, missed };
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #written(descriptor: number): number {
    readSync(descriptor, this.#header, 0, HEADER_BYTES, 0);
    return this.#header.readUIntLE(0, 6);
  }

  #newLines(): string[] {
    const descriptor = this.#descriptor;
    if (descriptor === undefined) return [];
    const end = this.#written(descriptor);
    if (end <= this.#position) return [];
    const start = Math.max(this.#position, end - this.#capacity);
    const bytes = Buffer.alloc(end - start);
    const offset = start % this.#capacity;
    const head = readSync(descriptor, bytes, 0, Math.min(bytes.length, this.#capacity - offset), HEADER_BYTES + offset);
    readSync(descriptor, bytes, head, bytes.length - head, HEADER_BYTES);
    this.#position = end;
    const overwritten = Math.max(0, this.#written(descriptor) - this.#capacity - start);
    return bytes.toString("utf8", overwritten).split("\n").slice(0, -1);
  }
}
