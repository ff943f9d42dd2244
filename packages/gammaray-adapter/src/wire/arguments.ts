// QVariants for the probe. A call works only if each argument has exactly the type of its C++ parameter.
import type { Point } from "@qt-mcp-hub/protocol";
import { USER_TYPE } from "./values.ts";
import type { Writer } from "./writer.ts";

export type Argument = (writer: Writer) => void;

export function builtIn(id: number, value: Argument): Argument {
  return (writer) => value(writer.i32(id).u8(0));
}

export function named(name: string, value: Argument): Argument {
  return builtIn(USER_TYPE, (writer) => value(writer.bytes(`${name}\0`)));
}

export const arg = {
  bool: (value: boolean) => builtIn(1, (writer) => writer.u8(value ? 1 : 0)),
  int: (value: number) => builtIn(2, (writer) => writer.i32(value)),
  string: (value: string) => builtIn(10, (writer) => writer.string(value)),
  point: ({ x, y }: Point) => builtIn(25, (writer) => writer.i32(Math.round(x)).i32(Math.round(y))),
  pattern: (source: string) => builtIn(44, (writer) => writer.string(source).i32(0)),
  /** A C++ enum by its qualified name, such as `Qt::ConnectionType`. */
  enum: (type: string, value: number) => named(type, (writer) => writer.i32(value)),
  object: (id: { address: bigint }) => named("GammaRay::ObjectId", (writer) => writer.u8(1).u64(id.address).bytes("")),
};
