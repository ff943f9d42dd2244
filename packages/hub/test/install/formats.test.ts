import fc from "fast-check";
import { parse, stringify } from "smol-toml";
import { expect, test } from "vitest";
import { jsonc } from "../../src/install/jsonc.ts";
import { toml } from "../../src/install/toml.ts";

const RUNS = { seed: 7, numRuns: 300 };
const PATH = ["servers", "qt"];
const word = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("}", "// no", "[servers.qt]", "#", "a\nb"));
const table = fc.dictionary(fc.constantFrom("a", "b c", "env"), fc.oneof(word, fc.array(word, { maxLength: 2 })));
const documents = fc.record(
  { first: table, servers: fc.record({ other: table, qt: table }, { requiredKeys: [] }) },
  { requiredKeys: [] },
);
const fields = fc.record({ command: word, args: fc.array(word, { maxLength: 3 }) });

const withEntry = (document, entry) => ({
  ...document,
  servers: { ...document.servers, qt: { ...document.servers?.qt, ...entry } },
});

function keepsEveryCharacter(before, after) {
  let position = 0;
  for (const character of after.split("")) if (character === before[position]) position++;
  return position === before.length;
}

/** JSON with blanks, comments and trailing commas wherever they may stand. */
function untidy(value, gap, trailing) {
  if (typeof value === "string" || Array.isArray(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(
    ([key, inner]) => `${gap()}"${key}"${gap()}:${untidy(inner, gap, trailing)}${gap()}`,
  );
  return `{${members.join(",")}${trailing && members.length > 0 ? "," : ""}${gap()}}`;
}

test("an entry is added to any JSON with only its spacing changed, and can then be changed", () => {
  const gaps = fc.infiniteStream(fc.constantFrom("", " ", "\n  ", "\r\n\t", "/* , } */", " // , }\n", "/*\n*/"));
  fc.assert(
    fc.property(documents, gaps, fc.boolean(), fields, fields, (document, stream, trailing, entry, later) => {
      const before = untidy(document, () => stream.next().value, trailing);
      const after = jsonc.set(before, PATH, entry);
      expect(jsonc.parse(after)).toEqual(withEntry(document, entry));
      expect(keepsEveryCharacter(before.replace(/\s/g, ""), after)).toBe(true);
      expect(jsonc.parse(jsonc.set(after, PATH, later))).toEqual(withEntry(document, later));
    }),
    RUNS,
  );
});

test("strict JSON stays strict", () => {
  fc.assert(
    fc.property(documents, fc.constantFrom(0, 2, "\t"), fields, (document, indent, entry) => {
      const after = jsonc.set(JSON.stringify(document, null, indent), PATH, entry);
      expect(JSON.parse(after)).toEqual(withEntry(document, entry));
    }),
    RUNS,
  );
});

test("a file of comments alone gets an entry that counts", () => {
  expect(jsonc.parse(jsonc.set("// empty", PATH, { a: 1 }))).toEqual({ servers: { qt: { a: 1 } } });
});

test("an entry is added to any TOML by insertion alone, and can then be changed", () => {
  fc.assert(
    fc.property(documents, fc.constantFrom("\n", "\r\n", " # [x]\n"), fields, fields, (document, end, entry, later) => {
      const before = stringify(document).trim().replaceAll("\n", end);
      const after = toml.set(before, PATH, entry);
      expect(parse(after)).toEqual(withEntry(document, entry));
      expect(keepsEveryCharacter(before, after)).toBe(true);
      expect(parse(toml.set(after, PATH, later))).toEqual(withEntry(document, later));
    }),
    RUNS,
  );
});
