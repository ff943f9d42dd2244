import type { Rect, RgbaImage } from "@qt-mcp-hub/protocol";
import { type Reader, WireError } from "./reader.ts";

/** Where a Qt Quick item is drawn, in window coordinates. */
export interface ItemGeometry {
  type: "geometry";
  rect: Rect;
  typeName: string;
  name: string;
}

/** One picture of a remote view. */
export interface ViewFrame<Data> {
  type: "frame";
  /** Empty while the window is not exposed. */
  image: RgbaImage;
  /** The selected item's geometry, a list of them in traces mode, or a texture's place in its atlas. */
  data: Data;
}

/** The QImage formats of four bytes a pixel. */
const FORMATS = new Map([
  [4, { blueFirst: true, premultiplied: false }],
  [5, { blueFirst: true, premultiplied: false }],
  [6, { blueFirst: true, premultiplied: true }],
  [16, { blueFirst: false, premultiplied: false }],
  [17, { blueFirst: false, premultiplied: false }],
  [18, { blueFirst: false, premultiplied: true }],
]);
const REAL = 8;
const RECT = 4 * REAL;
const TRANSFORM = 9 * REAL;
const COLOR = 11;

export function readRect(reader: Reader): Rect {
  return { x: reader.f64(), y: reader.f64(), width: reader.f64(), height: reader.f64() };
}

export function readItemGeometry(reader: Reader): ItemGeometry {
  const rect = readRect(reader);
  // Other rectangles, origin, transforms, position, anchors, margins, paddings and the trace's colour.
  reader.raw(4 * RECT + 2 * REAL + 2 * TRANSFORM + 2 * REAL + 7 + 13 * REAL + COLOR);
  return { type: "geometry", rect, typeName: reader.string(), name: reader.string() };
}

function toRgba(pixels: Buffer, format: number, stride: number, bottomFirst: boolean): Buffer {
  const data = Buffer.allocUnsafe(pixels.length);
  if (pixels.length === 0) return data;
  const layout = FORMATS.get(format);
  if (!layout) throw new WireError(`a picture in the unknown format ${format}`);
  for (let start = 0; start < pixels.length; start += stride) {
    pixels.copy(data, bottomFirst ? pixels.length - stride - start : start, start, start + stride);
  }
  if (!layout.blueFirst && !layout.premultiplied) return data;
  for (let at = 0; at < data.length; at += 4) {
    if (layout.blueFirst) {
      const blue = data[at] ?? 0;
      data[at] = data[at + 2] ?? 0;
      data[at + 2] = blue;
    }
    const alpha = data[at + 3] ?? 0;
    if (!layout.premultiplied || alpha === 255 || alpha === 0) continue;
    for (let channel = at; channel < at + 3; channel++) {
      data[channel] = Math.min(255, Math.round(((data[channel] ?? 0) * 255) / alpha));
    }
  }
  return data;
}

export function readViewFrame<Data>(reader: Reader, readData: () => Data): ViewFrame<Data> {
  if (reader.u32() !== 1) throw new WireError("a picture that is not raw pixels");
  const scale = reader.f64();
  const [format, width, height] = [reader.u32(), reader.u32(), reader.u32()];
  const bottomFirst = reader.raw(TRANSFORM).readDoubleBE(4 * REAL) < 0;
  const pixels = toRgba(reader.raw(width * height * 4), format, width * 4, bottomFirst);
  const data = readData();
  reader.raw(2 * RECT);
  return { type: "frame", image: { width, height, scale, data: pixels }, data };
}
