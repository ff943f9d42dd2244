/** Writes QDataStream's big-endian primitives into a growing buffer. */
export class Writer {
  #buffer = Buffer.allocUnsafe(1024);
  length = 0;

  #reserve(length: number): number {
    const start = this.length;
    this.length += length;
    if (this.length > this.#buffer.length) {
      const larger = Buffer.allocUnsafe(this.length * 2);
      this.#buffer.copy(larger, 0, 0, start);
      this.#buffer = larger;
    }
    return start;
  }

  u8(value: number): this {
    const at = this.#reserve(1);
    this.#buffer.writeUInt8(value, at);
    return this;
  }

  u16(value: number): this {
    const at = this.#reserve(2);
    this.#buffer.writeUInt16BE(value, at);
    return this;
  }

  /** Signed or unsigned. */
  i32(value: number): this {
    const at = this.#reserve(4);
    this.#buffer.writeInt32BE(value | 0, at);
    return this;
  }

  u64(value: bigint): this {
    const at = this.#reserve(8);
    this.#buffer.writeBigUInt64BE(value, at);
    return this;
  }

  f64(value: number): this {
    const at = this.#reserve(8);
    this.#buffer.writeDoubleBE(value, at);
    return this;
  }

  raw(bytes: Buffer): this {
    const at = this.#reserve(bytes.length);
    bytes.copy(this.#buffer, at);
    return this;
  }

  bytes(bytes: Buffer | string): this {
    const content = typeof bytes === "string" ? Buffer.from(bytes) : bytes;
    return this.i32(content.length).raw(content);
  }

  string(text: string): this {
    return this.bytes(Buffer.from(text, "utf16le").swap16());
  }

  list<T>(items: readonly T[], write: (item: T) => void): this {
    this.i32(items.length);
    for (const item of items) write(item);
    return this;
  }

  /** Fills in a number that was not known when its place was written. */
  patch(offset: number, value: number): void {
    this.#buffer.writeInt32BE(value, offset);
  }

  finish(): Buffer {
    return this.#buffer.subarray(0, this.length);
  }
}
