// What a program file says about itself, read before gdb is chosen and told about it.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { launchFailed, messageOf } from "@qt-mcp-hub/protocol";
import type { Range } from "../memory-policy.ts";

/** ELF machine numbers, under Node's names for the architectures. */
const MACHINES: Record<number, string> = {
  3: "ia32",
  8: "mips",
  20: "ppc",
  21: "ppc64",
  22: "s390x",
  40: "arm",
  62: "x64",
  183: "arm64",
  243: "riscv64",
  258: "loong64",
};
const SEGMENT = { load: 1, interpreter: 3, relocatedReadOnly: 0x6474e552 };
const WRITABLE = 2;
const CORE_FILE = 4;
const HEAD_BYTES = 16_384;

export interface Elf {
  format: "elf";
  architecture: string;
  wordWidth: number;
  core: boolean;
  /** It names a dynamic loader, or asks one to protect its relocations, so it is almost surely not firmware. */
  hosted: boolean;
  /** Code and constants. */
  readOnly: Range[];
}

export type ProgramFile = Elf | { format: "script"; interpreter: string[] } | { format: "other" };

export function inspectFile(path: string): ProgramFile {
  const head = readHead(path);
  if (head.toString("latin1", 0, 2) === "#!") {
    const [, program, argument] = /^#![ \t]*(\S+)[ \t]*(.*)/.exec(head.toString("utf8", 0, 256)) ?? [];
    if (program !== undefined)
      return { format: "script", interpreter: argument ? [program, argument.trim()] : [program] };
  }
  return head.length >= 64 && head.toString("latin1", 0, 4) === "\x7fELF" ? parseElf(head) : { format: "other" };
}

export function runsHere({ architecture }: Elf): boolean {
  return architecture === process.arch || `${architecture} on ${process.arch}` === "ia32 on x64";
}

function readHead(path: string): Buffer {
  try {
    if (!statSync(path).isFile()) throw new Error("It is not a regular file.");
    const file = openSync(path, "r");
    try {
      const head = Buffer.alloc(HEAD_BYTES);
      return head.subarray(0, readSync(file, head));
    } finally {
      closeSync(file);
    }
  } catch (error) {
    throw launchFailed("resolve", `${path} cannot be read. ${messageOf(error)}`);
  }
}

function parseElf(head: Buffer): Elf {
  const wide = head[4] === 2;
  const little = head[5] === 1;
  const view = new DataView(head.buffer, head.byteOffset, head.length);
  const half = (offset: number): number => view.getUint16(offset, little);
  const word = (offset: number): bigint =>
    wide ? view.getBigUint64(offset, little) : BigInt(view.getUint32(offset, little));
  const layout = wide
    ? { table: 32, count: 56, size: 56, flags: 4, address: 16, length: 32 }
    : { table: 28, count: 44, size: 32, flags: 24, address: 8, length: 16 };
  const segments = Array.from(
    { length: half(layout.count) },
    (_, index) => Number(word(layout.table)) + index * layout.size,
  )
    .filter((start) => start + layout.size <= head.length)
    .map((start) => ({
      type: view.getUint32(start, little),
      writable: (view.getUint32(start + layout.flags, little) & WRITABLE) !== 0,
      first: word(start + layout.address),
      length: word(start + layout.length),
    }));
  return {
    format: "elf",
    architecture: MACHINES[half(18)] ?? `ELF machine ${half(18)}`,
    wordWidth: wide ? 64 : 32,
    core: half(16) === CORE_FILE,
    hosted: segments.some(({ type }) => type === SEGMENT.interpreter || type === SEGMENT.relocatedReadOnly),
    readOnly: segments
      .filter(({ type, writable, length }) => type === SEGMENT.load && !writable && length > 0n)
      .map(({ first, length }) => ({ first, last: first + length - 1n })),
  };
}
