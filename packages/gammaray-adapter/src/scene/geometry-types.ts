export interface Page {
  offset: number;
  limit: number;
}

/** What to read of a geometry, besides its counts. */
export interface Pages {
  vertices?: Page;
  indices?: Page;
}

export interface Geometry {
  vertexCount: number;
  attributes: string[];
  /** For each vertex, the numbers of each attribute. */
  vertices: number[][][];
  indexCount: number;
  mode?: string;
  indices: number[];
  /** What the caller must know of how it was read. */
  note?: string;
}

/** By QSGGeometry::DrawingMode. */
export const DRAWING_MODES = [
  "points",
  "lines",
  "line_loop",
  "line_strip",
  "triangles",
  "triangle_strip",
  "triangle_fan",
];

/** To the digits that a float has. */
export function rounded(value: number): number {
  return Number(value.toPrecision(7));
}
