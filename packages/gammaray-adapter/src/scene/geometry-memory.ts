// Reads a Geometry node out of the application's memory, which cannot hurt the application even if the node is freed.
// The offsets are those of a 64-bit Qt 6. Its public headers read these fields inline, so no release can move them.
import { closeSync, openSync, readSync } from "node:fs";
import { readProcessFile } from "@qt-mcp-hub/protocol";
import { DRAWING_MODES, type Geometry, type Pages, rounded } from "./geometry-types.ts";

/** Undefined where nothing is mapped. */
export type ReadMemory = (address: bigint, length: number) => Buffer | undefined;

const NODE = { size: 80, parent: 8, type: 16, geometry: 72 };
const GEOMETRY_NODE_TYPE = 1;
const GEOMETRY = { size: 44, mode: 8, vertices: 12, indices: 16, indexType: 20, layout: 24, data: 32, indexStart: 40 };
const LAYOUT = { size: 16, count: 0, stride: 4, attributes: 8 };
const ATTRIBUTE = { size: 16, tupleSize: 4, type: 8, flags: 12 };
/** More than these is a sign of freed memory. */
const MAX_ATTRIBUTES = 64;
const MAX_STRIDE = 4096;
const MAX_DEPTH = 256;

/** By QSGGeometry::AttributeType. */
const ATTRIBUTE_NAMES = ["unknown", "position", "color", "tex_coord", "tex_coord1", "tex_coord2"];

interface NumberType {
  size: number;
  read(bytes: Buffer, at: number): number;
}

/** By QSGGeometry::Type. */
const NUMBER_TYPES = new Map<number, NumberType>([
  [0x1400, { size: 1, read: (bytes, at) => bytes.readInt8(at) }],
  [0x1401, { size: 1, read: (bytes, at) => bytes.readUInt8(at) }],
  [0x1402, { size: 2, read: (bytes, at) => bytes.readInt16LE(at) }],
  [0x1403, { size: 2, read: (bytes, at) => bytes.readUInt16LE(at) }],
  [0x1404, { size: 4, read: (bytes, at) => bytes.readInt32LE(at) }],
  [0x1405, { size: 4, read: (bytes, at) => bytes.readUInt32LE(at) }],
  [0x1406, { size: 4, read: (bytes, at) => rounded(bytes.readFloatLE(at)) }],
  [0x140a, { size: 8, read: (bytes, at) => bytes.readDoubleLE(at) }],
]);

interface Attribute {
  name: string;
  type: NumberType;
  tupleSize: number;
  start: number;
}

function readLayout(read: ReadMemory, address: bigint): { stride: number; attributes: Attribute[] } | undefined {
  const layout = read(address, LAYOUT.size);
  if (!layout) return undefined;
  const [count, stride] = [layout.readUInt32LE(LAYOUT.count), layout.readUInt32LE(LAYOUT.stride)];
  if (count > MAX_ATTRIBUTES || stride > MAX_STRIDE) return undefined;
  const bytes = read(layout.readBigUInt64LE(LAYOUT.attributes), count * ATTRIBUTE.size);
  if (!bytes) return undefined;
  const attributes: Attribute[] = [];
  for (let at = 0, start = 0; at < bytes.length; at += ATTRIBUTE.size) {
    const type = NUMBER_TYPES.get(bytes.readUInt32LE(at + ATTRIBUTE.type));
    const tupleSize = bytes.readUInt32LE(at + ATTRIBUTE.tupleSize);
    if (!type || start + tupleSize * type.size > stride) return undefined;
    const name = ATTRIBUTE_NAMES[(bytes.readUInt32LE(at + ATTRIBUTE.flags) >> 1) & 0xf] ?? "unknown";
    attributes.push({ name, type, tupleSize, start });
    start += tupleSize * type.size;
  }
  return { stride, attributes };
}

/** The addresses of a node and of its item's transform node. */
export interface NodePlace {
  node: bigint;
  transform: bigint;
}

function isInPlace(read: ReadMemory, { node, transform }: NodePlace): boolean {
  let above: bigint | undefined = node;
  for (let depth = 0; depth < MAX_DEPTH && above && above !== transform; depth++) {
    above = read(above + BigInt(NODE.parent), 8)?.readBigUInt64LE();
  }
  return above === transform;
}

/** Undefined unless a whole Geometry node of that item lies there. */
export function decodeGeometry(read: ReadMemory, place: NodePlace, pages: Pages): Geometry | undefined {
  const node = read(place.node, NODE.size);
  if (node?.readUInt32LE(NODE.type) !== GEOMETRY_NODE_TYPE || !isInPlace(read, place)) return undefined;
  const fields = read(node.readBigUInt64LE(NODE.geometry), GEOMETRY.size);
  const layout = fields && readLayout(read, fields.readBigUInt64LE(GEOMETRY.layout));
  if (!layout) return undefined;
  const [vertexCount, indexCount] = [fields.readInt32LE(GEOMETRY.vertices), fields.readInt32LE(GEOMETRY.indices)];
  if (vertexCount < 0 || indexCount < 0) return undefined;

  const records = (start: number, size: number, total: number, { offset, limit } = { offset: 0, limit: 0 }) => {
    const length = Math.max(0, Math.min(limit, total - offset));
    const bytes = read(fields.readBigUInt64LE(GEOMETRY.data) + BigInt(start + offset * size), length * size);
    return bytes && Array.from({ length }, (_, index) => bytes.subarray(index * size));
  };
  const vertices = records(0, layout.stride, vertexCount, pages.vertices)?.map((vertex) =>
    layout.attributes.map(({ type, tupleSize, start }) =>
      Array.from({ length: tupleSize }, (_, part) => type.read(vertex, start + part * type.size)),
    ),
  );
  const indexType = NUMBER_TYPES.get(fields.readUInt32LE(GEOMETRY.indexType));
  const indexStart = fields.readInt32LE(GEOMETRY.indexStart);
  const indices =
    indexCount === 0
      ? []
      : indexType &&
        records(indexStart, indexType.size, indexCount, pages.indices)?.map((index) => indexType.read(index, 0));
  const attributes = layout.attributes.map(({ name }) => name);
  const mode = DRAWING_MODES[fields.readUInt32LE(GEOMETRY.mode)];
  return vertices && indices && { vertexCount, attributes, vertices, indexCount, mode, indices };
}

/** Undefined if the process is gone, or the kernel does not let the hub read it. */
function withMemory<T>(pid: number, use: (read: ReadMemory) => T): T | undefined {
  let file: number;
  try {
    file = openSync(`/proc/${pid}/mem`, "r");
  } catch {
    return undefined;
  }
  const read: ReadMemory = (address, length) => {
    const bytes = Buffer.alloc(length);
    try {
      return length === 0 || (address > 0n && readSync(file, bytes, 0, length, address) === length) ? bytes : undefined;
    } catch {
      return undefined;
    }
  };
  try {
    return use(read);
  } finally {
    closeSync(file);
  }
}

/** Whether this is a process with a probe whose nodes `geometryIn` can read. */
export function hasReadableNodes(pid: number): boolean {
  const fits = /\/qt6_\d+-(x86_64|aarch64|arm64)\/gammaray_quickinspector/.test(readProcessFile(pid, "maps") ?? "");
  return fits && withMemory(pid, () => true) === true;
}

export function geometryIn(pid: number, place: NodePlace, pages: Pages): Geometry | undefined {
  return withMemory(pid, (read) => decodeGeometry(read, place, pages));
}
