// QVariants for the probe. A call works only if each argument has exactly the type of its C++ parameter.
import type { Point, Rect, Size } from "@qt-mcp-hub/protocol";
import { USER_TYPE } from "./values.ts";
import type { Writer } from "./writer.ts";

export type Argument = (writer: Writer) => void;

function builtIn(id: number, value: Argument): Argument {
  return (writer) => value(writer.i32(id).u8(0));
}

function named(name: string, value: Argument): Argument {
  return builtIn(USER_TYPE, (writer) => value(writer.bytes(`${name}\0`)));
}

export const arg = {
  bool: (value: boolean) => builtIn(1, (writer) => writer.u8(value ? 1 : 0)),
  int: (value: number) => builtIn(2, (writer) => writer.i32(value)),
  double: (value: number) => builtIn(6, (writer) => writer.f64(value)),
  list: (items: readonly Argument[]) => builtIn(9, (writer) => writer.list(items, (item) => item(writer))),
  string: (value: string) => builtIn(10, (writer) => writer.string(value)),
  rect: ({ x, y, width, height }: Rect) =>
    builtIn(19, (writer) =>
      writer
        .i32(x)
        .i32(y)
        .i32(x + width - 1)
        .i32(y + height - 1),
    ),
  rectF: ({ x, y, width, height }: Rect) => builtIn(20, (writer) => writer.f64(x).f64(y).f64(width).f64(height)),
  size: ({ width, height }: Size) => builtIn(21, (writer) => writer.i32(width).i32(height)),
  sizeF: ({ width, height }: Size) => builtIn(22, (writer) => writer.f64(width).f64(height)),
  point: ({ x, y }: Point) => builtIn(25, (writer) => writer.i32(Math.round(x)).i32(Math.round(y))),
  pointF: ({ x, y }: Point) => builtIn(26, (writer) => writer.f64(x).f64(y)),
  pattern: (source: string) => builtIn(44, (writer) => writer.string(source).i32(0)),
  /** A C++ enum by its qualified name, such as `Qt::ConnectionType`. */
  enum: (type: string, value: number) => named(type, (writer) => writer.i32(value)),
  object: (id: { address: bigint }) => named("GammaRay::ObjectId", (writer) => writer.u8(1).u64(id.address).bytes("")),
  /** For a parameter that is itself a QVariant. */
  variant: (value: Argument) => named("GammaRay::VariantWrapper", value),
};
