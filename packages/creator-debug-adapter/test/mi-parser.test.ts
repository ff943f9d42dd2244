import fc from "fast-check";
import { expect, test } from "vitest";
import { type MiValue, parseRecord, quote } from "../src/gdb/mi-parser.ts";

const RUNS = { seed: 38, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };

/** As gdb writes a string: bytes above ASCII raw or in octal, by its locale. */
function written(text: string, octal: boolean) {
  const named: Record<number, string> = { 9: "\\t", 10: "\\n", 13: "\\r", 27: "\\e", 34: '\\"', 92: "\\\\" };
  const bytes = [...Buffer.from(text)].map(
    (byte) =>
      named[byte] ??
      (byte < 32 || (octal && byte > 126) ? `\\${byte.toString(8).padStart(3, "0")}` : String.fromCharCode(byte)),
  );
  return `"${bytes.join("")}"`;
}

function print(value: MiValue, octal: boolean): string {
  if (typeof value === "string") return written(value, octal);
  if (Array.isArray(value)) return `[${value.map((item) => (octal ? "item=" : "") + print(item, octal))}]`;
  return `{${Object.entries(value).map(([name, item]) => `${name}=${print(item, octal)}`)}}`;
}

const text = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: fc.constantFrom(...'"\\,{}[]=7\n') }));
const name = fc.stringMatching(/^[a-z][a-z_-]{0,8}$/);
const { tuple } = fc.letrec<{ value: MiValue; tuple: Record<string, MiValue> }>((tie) => ({
  value: fc.oneof({ maxDepth: 4 }, text, fc.array(tie("value"), { maxLength: 4 }), tie("tuple")),
  tuple: fc.dictionary(name, tie("value"), { maxKeys: 4, noNullPrototype: true }),
}));
const lineOf = (fields: MiValue, octal: boolean) => `7^done,${print(fields, octal).slice(1, -1)}`.replace(/,$/, "");

test("reads back any record that gdb can write", () => {
  const property = fc.property(tuple, fc.boolean(), (fields, octal) => {
    expect(parseRecord(lineOf(fields, octal))).toEqual({ kind: "result", token: 7, name: "done", fields });
  });
  fc.assert(property, RUNS);
});

test("never throws on a damaged record, and never takes a cut string for a whole one", () => {
  const property = fc.property(tuple, fc.nat(), fc.string({ unit: "binary-ascii" }), (fields, position, noise) => {
    const line = lineOf({ first: fields }, true);
    const cut = "7^done,".length + (position % (line.length - "7^done,".length));
    expect(parseRecord(line.slice(0, cut))).toBeUndefined();
    parseRecord(line.slice(0, cut) + noise + line.slice(cut));
  });
  fc.assert(property, RUNS);
});

test("quoted text is one line and one argument, whatever it holds", () => {
  const property = fc.property(text, (original) => {
    expect(quote(original)).not.toMatch(/[\r\n\0]/);
    const echoed = Buffer.from(`~${quote(original)}`).toString("latin1");
    expect(parseRecord(echoed)).toEqual({ kind: "console", text: original });
  });
  fc.assert(property, RUNS);
});

test("ignores the prompt, foreign text and endless nesting", () => {
  for (const line of ["(gdb) ", "", "hello", `^done,a=${"[".repeat(100_000)}`])
    expect(parseRecord(line)).toBeUndefined();
});
