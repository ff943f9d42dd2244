/** Cuts a byte stream into frames whose header tells their length. Each byte is copied at most once. */
export class FrameReader {
  #chunks: Buffer[] = [];
  #buffered = 0;
  #needed: number;

  /** `payloadLength` throws to refuse a header, after which the stream is out of step and must be dropped. */
  constructor(
    private readonly headerLength: number,
    private readonly payloadLength: (header: Buffer) => number,
  ) {
    this.#needed = headerLength;
  }

  /** Bytes of a frame that has not arrived whole. */
  get pending(): number {
    return this.#buffered;
  }

  push(chunk: Buffer, onFrame: (header: Buffer, payload: Buffer) => void): void {
    this.#chunks.push(chunk);
    this.#buffered += chunk.length;
    if (this.#buffered < this.#needed) return;

    let rest = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks, this.#buffered);
    this.#needed = this.headerLength;
    while (rest.length >= this.headerLength) {
      const header = rest.subarray(0, this.headerLength);
      const end = this.headerLength + this.payloadLength(header);
      if (rest.length < end) {
        this.#needed = end;
        break;
      }
      onFrame(header, rest.subarray(this.headerLength, end));
      rest = rest.subarray(end);
    }
    this.#chunks = rest.length > 0 ? [rest] : [];
    this.#buffered = rest.length;
  }
}
