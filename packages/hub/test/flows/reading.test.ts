// The flow parser, on files as people edit them and on noise. FUZZ_RUNS raises the number of generated cases.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../../../tests/support/hub.ts";
import { catalogTools } from "../../src/catalog/index.ts";
import { parseFlow, readFlow } from "../../src/flows/read.ts";
import { FlowError } from "../../src/flows/source.ts";
import { expand, literal, reference } from "../../src/flows/variables.ts";
import "../../src/ui/index.ts";
import { STORED_FLOW } from "./support.ts";

catalogTools();
const CLEAN = readFileSync(STORED_FLOW, "utf8");
const lookup = (name) => ({ PASSWORD: "nine long" })[name];
const parse = (text) => parseFlow("a.json", "/flows", text, lookup);
const meaning = ({ name, launch: { cwd, ...launch }, steps }) => ({
  name,
  launch,
  steps: steps.map(({ action, args }) => [action, args]),
});

describe("a file edited by hand reads like a clean one", () => {
  const commented = CLEAN.replace("{", "// why\n{ /* a\n b */").replaceAll("},\n", "}, // and then\n");
  test.each([
    ["a BOM", `\ufeff${CLEAN}`],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["CR and comments", commented.replaceAll("\n", "\r")],
    ["comments", commented],
    ["trailing commas", CLEAN.replace(/([^,[{\n])\n(?!$)/g, "$1,\n")],
    ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16()],
    [
      "tool names, other case and quoted numbers",
      CLEAN.replaceAll('"click"', '"QT_Click"').replace('"x": 10', '"x": "10"'),
    ],
  ])("with %s", async (_kind, content) => {
    const file = join(scratchFolder(), "edited.json");
    writeFileSync(file, content);
    expect(meaning(await readFlow(file, lookup))).toEqual(meaning(await parse(CLEAN)));
  });

  test("but a legacy code page or unmarked UTF-16 is refused, not guessed", async () => {
    const file = join(scratchFolder(), "latin.json");
    writeFileSync(file, CLEAN.replace("fifty", "fünfzig"), "latin1");
    await expect(readFlow(file, lookup)).rejects.toThrow(/latin\.json:3: .*UTF-8/);
    writeFileSync(file, CLEAN, "utf16le");
    await expect(readFlow(file, lookup)).rejects.toThrow(/UTF-16 without a byte order mark/);
  });
});

describe("a wrong flow names file, line and field", () => {
  const withStep = (step) => `{\r\n"version": 1,\r\n"launch": {"command": "a"},\r\n"steps": [\r\n{\r\n${step}\r\n}]}`;
  test.each([
    ['"action": "clik"', /^a\.json:6:1: steps\[0\]\.action: .*Did you mean "click"/],
    ['"action": "click",\n"locator": {\n"txt": "a"}', /^a\.json:8:1: steps\[0\]\.locator\.txt: .*Accepted: role/],
    ['"action": "click", "x": "1", "widget_id": "a",\n"y": "far"', /^a\.json:7:1: steps\[0\]\.y: /],
    ['"action": "click",\n"widget_id": "qt://widget/3"', /^a\.json:7:1: steps\[0\]\.widget_id: .*runtime id/],
    ['"action": "set_text", "widget_id": "a"', /^a\.json:5:1: steps\[0\]\.text: .*required/],
    ['"action": "click"', /^a\.json:5:1: steps\[0\]: Name the element/],
    ['"action": "key_press", "key": "Ctrl+Nope"', /^a\.json:5:1: steps\[0\]: "Nope" is no key/],
    [`"action": "type_text",\n"text": "${reference("USER")}"`, /^a\.json:7:1: steps\[0\]\.text: .*not among/],
    ['"action": "click",\n"action": "hover"', /^a\.json:7:1: steps\[0\]\.action: .*twice/],
    ['"action": "click"\n"widget_id": "a"', /^a\.json:7:1: steps\[0\].*Comma expected/],
    ['"action": “click”', /^a\.json:6:11: steps\[0\]\.action: .*straight double quotes/],
    ['"action": "compare_picture",\n"picture": "a.gif"', /^a\.json:7:1: steps\[0\]\.picture: /],
  ])("%j", (step, message) => expect(parse(withStep(step))).rejects.toThrow(message));

  test.each([
    ["", /^a\.json:1:1: /],
    ["[]", /A flow is an object/],
    ['{"version": 2, "plan": []}', /^a\.json:1:2: version: .*Upgrade/],
    ['{"version": 1, "steps": []}', /^a\.json:1:1: launch: .*required/],
    [
      '{"version": 1, "launch": {"command": "a"}, "steps": [{"action": "a"}],\n"step": 1}',
      /^a\.json:2:1: step: Unknown field/,
    ],
    ['{"version": 1, "launch": {"command": "a"},\n"steps": []}', /^a\.json:2:1: steps: A flow with no steps/],
    ["[".repeat(100_000), /nested/],
  ])("as a whole, case %#", (text, message) => expect(parse(text)).rejects.toThrow(message));

  test("a variable with no value, and never a secret", async () => {
    await expect(parseFlow("a.json", "/", CLEAN, () => undefined)).rejects.toThrow(
      /^a\.json:\d+:\d+: steps\[3\]\.text: .*--var PASSWORD=/,
    );
    await expect(parse(CLEAN.replace("Ctrl+N", reference("PASSWORD")))).rejects.toThrow('"********" is no key');
  });
});

describe("fuzzing", () => {
  const settings = { seed: 20_240_607, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
  const readsOrExplains = async (text) => {
    const outcome = await parse(text).catch((error) => error);
    if (!(outcome instanceof Error)) return outcome.steps.every(({ line }) => line >= 1);
    if (!(outcome instanceof FlowError)) throw outcome;
    return /^a\.json:[1-9]\d*:[1-9]\d*: ./s.test(outcome.message);
  };
  const piece = fc.constantFrom(
    ...'{}[]",:/*\\$\r\n\0\ufeff',
    "null",
    "1e999",
    '"__proto__":',
    reference("constructor"),
    "[}".repeat(9_000),
  );

  test("damaged text", () => {
    const edit = fc.tuple(fc.nat(CLEAN.length), fc.nat(12), fc.oneof(piece, fc.string({ unit: "binary" })));
    const damaged = fc
      .array(edit, { minLength: 1, maxLength: 4 })
      .map((edits) =>
        edits.reduce((text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut), CLEAN),
      );
    return fc.assert(fc.asyncProperty(damaged, readsOrExplains), settings);
  });

  test("any value in any field", () => {
    const pathsIn = (value, path) =>
      typeof value === "object"
        ? Object.keys(value).flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])])
        : [];
    const value = fc.oneof(fc.jsonValue({ maxDepth: 3 }), fc.json({ maxDepth: 2 }), piece);
    const changed = fc.tuple(fc.constantFrom(...pathsIn(JSON.parse(CLEAN), [])), value).map(([path, replacement]) => {
      const flow = JSON.parse(CLEAN);
      path.slice(0, -1).reduce((part, key) => part[key], flow)[path.at(-1)] = replacement;
      return JSON.stringify(flow, undefined, 1);
    });
    return fc.assert(fc.asyncProperty(changed, readsOrExplains), settings);
  });

  test("any text around a variable comes back as it was", () => {
    const text = fc.string({ unit: fc.constantFrom(..."{}$A ") });
    const roundTrip = (before, after, value) =>
      expect(expand(literal(before, true) + reference("A") + literal(after), () => value)).toBe(before + value + after);
    fc.assert(
      fc.property(text, text, text, (...parts) => void roundTrip(...parts)),
      settings,
    );
  });
});
