import { HubError } from "@qt-mcp-hub/protocol";

const NULL_LENGTH = 0xffffffff;

/** Bytes that are not what the protocol allows. */
export class WireError extends HubError {
  constructor(problem: string) {
    super("PROTOCOL_ERROR", `The probe sent ${problem}.`);
  }
}

/** Reads QDataStream's big-endian primitives, and throws `WireError` rather than pass the end. */
export class Reader {
  offset = 0;

  /** `sequence` is the number of the frame on its connection. */
  constructor(
    readonly buffer: Buffer,
    readonly sequence = 0,
  ) {}

  #advance(length: number): number {
    const start = this.offset;
    if (length > this.buffer.length - start) throw new WireError("a message that ends too early");
    this.offset += length;
    return start;
  }

  u8(): number {
    return this.buffer.readUInt8(this.#advance(1));
  }

  u16(): number {
    return this.buffer.readUInt16BE(this.#advance(2));
  }

  i32(): number {
    return this.buffer.readInt32BE(this.#advance(4));
  }

  u32(): number {
    return this.buffer.readUInt32BE(this.#advance(4));
  }

  i64(): bigint {
    return this.buffer.readBigInt64BE(this.#advance(8));
  }

  u64(): bigint {
    return this.buffer.readBigUInt64BE(this.#advance(8));
  }

  f64(): number {
    return this.buffer.readDoubleBE(this.#advance(8));
  }

  raw(length: number): Buffer {
    return this.buffer.subarray(this.#advance(length), this.offset);
  }

  bytes(): Buffer {
    const length = this.u32();
    return this.raw(length === NULL_LENGTH ? 0 : length);
  }

  /** A C identifier in a byte array, with or without its NUL. */
  name(): string {
    const bytes = this.bytes();
    return bytes.toString("latin1", 0, bytes.at(-1) === 0 ? bytes.length - 1 : bytes.length);
  }

  string(): string {
    const bytes = this.bytes();
    if (bytes.length % 2 !== 0) throw new WireError("a string of an odd number of bytes");
    return Buffer.from(bytes).swap16().toString("utf16le");
  }

  list<T>(item: () => T): T[] {
    const count = this.u32();
    if (count > this.buffer.length - this.offset) throw new WireError("a list that is longer than its message");
    const items: T[] = [];
    for (let index = 0; index < count; index++) items.push(item());
    return items;
  }
}
