import { WireError } from "./reader.ts";

const MIN_MATCH = 4;
const LENGTH_CONTINUES = 15;
/** Below this, a loop is quicker than a call into the runtime. */
const SHORT_COPY = 32;
/** One byte of a block can stand for no more bytes than this. */
const MAX_RATIO = 255;

/** Expands one raw LZ4 block. The libraries for this are native, or trust their input. */
export function decompressBlock(block: Buffer, plainLength: number): Buffer {
  const corrupt = (): WireError => new WireError("a corrupt LZ4 block");
  if (plainLength < 0 || plainLength > block.length * MAX_RATIO) throw corrupt();
  const plain = Buffer.allocUnsafe(plainLength);
  let from = 0;
  let to = 0;

  const next = (): number => {
    const byte = block[from++];
    if (byte === undefined) throw corrupt();
    return byte;
  };
  const length = (nibble: number): number => {
    let total = nibble;
    for (let more = nibble === LENGTH_CONTINUES; more; ) {
      const byte = next();
      total += byte;
      more = byte === 255;
    }
    return total;
  };

  for (;;) {
    const token = next();
    const literals = length(token >> 4);
    if (literals > block.length - from || literals > plainLength - to) throw corrupt();
    if (literals < SHORT_COPY)
      for (let index = 0; index < literals; index++) plain[to + index] = block[from + index] ?? 0;
    else block.copy(plain, to, from, from + literals);
    from += literals;
    to += literals;
    if (from === block.length) break;

    const distance = next() | (next() << 8);
    const end = to + length(token & 15) + MIN_MATCH;
    if (distance === 0 || distance > to || end > plainLength) throw corrupt();
    if (end - to < SHORT_COPY) for (; to < end; to++) plain[to] = plain[to - distance] ?? 0;
    else if (end - to <= distance) plain.copyWithin(to, to - distance, end - distance);
    else plain.fill(plain.subarray(to - distance, to), to, end);
    to = end;
  }
  if (to !== plainLength) throw corrupt();
  return plain;
}
