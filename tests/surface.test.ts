import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { tokens } from "../scripts/bench/measure.ts";
import { promisedNames } from "../scripts/docs/names.ts";
import { generatedPages } from "../scripts/docs/pages.ts";
import { readSurface } from "../scripts/docs/surface.ts";
import { inProject } from "./support/hub.ts";

let surface;
beforeAll(async () => {
  surface = await readSurface();
});

const listed = (tools) => tools.map(({ profile, inReadOnly, resultFields, ...tool }) => tool);

test("the generated pages are current (npm run docs)", () => {
  for (const [path, text] of Object.entries(generatedPages(surface))) {
    expect(readFileSync(inProject(path), "utf8"), path).toBe(text);
  }
});

test("every promised name still exists, and every public name is promised (npm run docs)", () => {
  const promised = readFileSync(inProject("tests/fixtures/public-surface.txt"), "utf8").trim().split("\n");
  expect(promisedNames(surface)).toEqual(promised);
});

test("every tool has promised result fields (tests/results)", () => {
  expect(surface.tools.filter((tool) => tool.resultFields.length === 0).map((tool) => tool.name)).toEqual([]);
});

describe("the hosts' limits", () => {
  test("at most 125 tools, and 40 in core", () => {
    expect(surface.tools.length).toBeLessThanOrEqual(125);
    expect(surface.tools.filter((tool) => tool.profile === "core").length).toBeLessThanOrEqual(40);
  });

  test("at most 140 tokens a tool, and 5,000 for core", () => {
    expect(tokens(JSON.stringify(listed(surface.tools))) / surface.tools.length).toBeLessThanOrEqual(140);
    const core = listed(surface.tools.filter((tool) => tool.profile === "core"));
    expect(tokens(JSON.stringify(core))).toBeLessThanOrEqual(5000);
  });

  test("names fit after a server's name", () => {
    for (const { name } of surface.tools) {
      expect(name).toMatch(/^[a-z0-9]+(_[a-z0-9]+)+$/);
      expect(`qt-mcp-hub${name}`.length).toBeLessThan(60);
    }
  });

  test("every schema has one plain type, and only keywords that all hosts take", () => {
    const keywords = ["type", "description", "enum", "default", "properties", "required", "items"];
    const visit = (schema, where) => {
      expect(keywords, where).toEqual(expect.arrayContaining(Object.keys(schema)));
      expect(["string", "integer", "number", "boolean", "array", "object"], where).toContain(schema.type);
      if (schema.enum) expect(schema.type, where).toBe("string");
      if (schema.type === "array") visit(schema.items ?? {}, `${where}[]`);
      for (const [name, part] of Object.entries(schema.properties ?? {})) visit(part, `${where}.${name}`);
    };
    for (const tool of surface.tools) visit(tool.inputSchema, tool.name);
  });

  test("a tool is described, and marked read-only only if --read-only keeps it", () => {
    for (const { name, description, annotations, inReadOnly } of surface.tools) {
      expect(description.length, name).toBeGreaterThan(10);
      expect(annotations.destructiveHint === true, name).toBe(!inReadOnly);
    }
  });
});
