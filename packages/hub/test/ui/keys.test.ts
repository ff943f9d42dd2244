import { HubError } from "@qt-mcp-hub/protocol";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loose, searchHint, singleSpaced } from "../../src/ui/locate/text.ts";
import { parseKey } from "../../src/ui/steps/keys.ts";

const [SHIFT, CONTROL] = [0x0200_0000, 0x0400_0000];

test.for([
  ["a", 0x41, 0, "a"],
  ["Shift+a", 0x41, SHIFT, "A"],
  ["ctrl+shift+S", 0x53, CONTROL | SHIFT, ""],
  ["Ctrl + Page Down", 0x0100_0017, CONTROL, ""],
  ["+", 0x2b, 0, "+"],
  ["Ctrl++", 0x2b, CONTROL, ""],
  [" ", 0x20, 0, " "],
  ["Enter", 0x0100_0004, 0, "\r"],
  ["Qt.Key_F12", 0x0100_003b, 0, ""],
  ["Shift+Tab", 0x0100_0002, SHIFT, ""],
  ["é", 0xc9, 0, "é"],
  ["ß", 0xdf, 0, "ß"],
])("the key %j", ([written, key, modifiers, text]) => {
  expect(parseKey(written)).toEqual({ key, modifiers, text });
});

test("any text is a key or a clear error", () => {
  const piece = fc.oneof(
    fc.constantFrom("+", "Ctrl", "Shift", "F1", " ", "constructor"),
    fc.string({ unit: "binary" }),
  );
  const check = (pieces: string[]) => {
    try {
      return parseKey(pieces.join("")).key >= 0x20;
    } catch (error) {
      return error instanceof HubError && error.code === "INVALID_ARGUMENT";
    }
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 4 }), check), { seed: 1, numRuns: 2000 });
});

test("the hint that narrows a driver's walk never rules out a match", () => {
  const text = fc.array(fc.constantFrom("a", "B", "&", " ", "  ", ":", "...", "…"), { maxLength: 6 });
  const keeps = (pieces: string[]) => {
    const wanted = pieces.join("");
    const hint = searchHint(wanted) ?? "";
    return [wanted, loose(wanted)].every((shown) => singleSpaced(shown).toLowerCase().includes(hint));
  };
  fc.assert(fc.property(text, keeps), { seed: 1, numRuns: 2000 });
});
