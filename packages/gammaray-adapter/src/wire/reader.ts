import { HubError } from "@qt-mcp-hub/protocol";

const NULL_LENGTH = 0xffffffff;
/** Up to this, a loop is quicker than three calls into the runtime. */
const SHORT_BYTES = 128;

/** Bytes that are not what the protocol allows. */
export class WireError extends HubError {
  constructor(problem: string) {
    super("PROTOCOL_ERROR", `The probe sent ${problem}.`);
  }
}

/** Reads QDataStream's big-endian primitives, and throws `WireError` rather than pass the end. */
export class Reader {
  offset = 0;
  readonly #view: DataView;

  /** `sequence` is the number of the frame on its connection. */
  constructor(
    readonly buffer: Buffer,
    readonly sequence = 0,
  ) {
    this.#view = new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
  }

  #advance(length: number): number {
    const start = this.offset;
    if (length > this.buffer.length - start) throw new WireError("a message that ends too early");
    this.offset += length;
    return start;
  }

  u8(): number {
    return this.#view.getUint8(this.#advance(1));
  }

  u16(): number {
    return this.#view.getUint16(this.#advance(2));
  }

  i32(): number {
    return this.#view.getInt32(this.#advance(4));
  }

  u32(): number {
    return this.#view.getUint32(this.#advance(4));
  }

  i64(): bigint {
    return this.#view.getBigInt64(this.#advance(8));
  }

  u64(): bigint {
    return this.#view.getBigUint64(this.#advance(8));
  }

  f64(): number {
    return this.#view.getFloat64(this.#advance(8));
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
    const stated = this.u32();
    const length = stated === NULL_LENGTH ? 0 : stated;
    const start = this.#advance(length);
    if (length % 2 !== 0) throw new WireError("a string of an odd number of bytes");
    if (length > SHORT_BYTES) return Buffer.from(this.buffer.subarray(start, this.offset)).swap16().toString("utf16le");
    const units = new Array<number>(length / 2);
    for (let index = 0; index < units.length; index++) units[index] = this.#view.getUint16(start + 2 * index);
    return String.fromCharCode(...units);
  }

  /** Moves behind the next occurrence of some bytes, if there is one. */
  skipPast(marker: Buffer): boolean {
    const { buffer } = this;
    let start = this.offset;
    for (let matched = 0; matched < marker.length; ) {
      if (start + matched >= buffer.length) return false;
      if (buffer[start + matched] === marker[matched]) matched++;
      else {
        start++;
        matched = 0;
      }
    }
    this.offset = start + marker.length;
    return true;
  }

  /** The length of a list. */
  count(): number {
    const count = this.u32();
    if (count > this.buffer.length - this.offset) throw new WireError("a list that is longer than its message");
    return count;
  }

  list<T>(item: () => T): T[] {
    const items: T[] = [];
    for (let left = this.count(); left > 0; left--) items.push(item());
    return items;
  }
}
