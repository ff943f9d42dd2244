// The few QDataStream types of Qt's debug protocol. They are big-endian.

export function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}

export function bytes(content: Buffer | string): Buffer {
  const data = Buffer.from(content);
  return Buffer.concat([int32(data.length), data]);
}

export function string(text: string): Buffer {
  return bytes(Buffer.from(text, "utf16le").swap16());
}

export function strings(texts: readonly string[]): Buffer {
  return Buffer.concat([int32(texts.length), ...texts.map(string)]);
}

/** A packet's length is little-endian, and counts itself. */
export function packet(...fields: Buffer[]): Buffer {
  const whole = Buffer.concat([Buffer.alloc(4), ...fields]);
  whole.writeInt32LE(whole.length);
  return whole;
}

/** Throws a `RangeError` past the end. */
export class StreamReader {
  #offset = 0;

  constructor(private readonly data: Buffer) {}

  get atEnd(): boolean {
    return this.#offset >= this.data.length;
  }

  int32(): number {
    this.#offset += 4;
    return this.data.readInt32BE(this.#offset - 4);
  }

  bytes(): Buffer {
    // A null array has the length -1.
    const length = Math.max(0, this.int32());
    this.#offset += length;
    if (this.#offset > this.data.length) throw new RangeError("A field is longer than its packet.");
    return this.data.subarray(this.#offset - length, this.#offset);
  }

  string(): string {
    return Buffer.from(this.bytes()).swap16().toString("utf16le");
  }

  strings(): string[] {
    const texts: string[] = [];
    for (let count = this.int32(); count > 0; count--) texts.push(this.string());
    return texts;
  }
}
