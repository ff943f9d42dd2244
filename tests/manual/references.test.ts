import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Ajv } from "ajv";
import { beforeAll, expect, test } from "vitest";
import { inProject, sharedHub } from "../support/hub.ts";
import { calls, pages, TOOL } from "./pages.ts";

const hubs = [sharedHub(), sharedHub({ args: ["--toolset", "full"] })];
let schemas;
beforeAll(async () => {
  const lists = await Promise.all(hubs.map((hub) => hub().mcp.listTools()));
  schemas = new Map(lists.flatMap(({ tools }) => tools).map(({ name, inputSchema }) => [name, closed(inputSchema)]));
});

/** As the strictest host reads a schema: an object takes no further fields unless it says so. */
function closed(schema) {
  const close = (_name, part) => (part?.type === "object" ? { additionalProperties: false, ...part } : part);
  return JSON.parse(JSON.stringify(schema), close);
}

const links = pages.flatMap(({ path, text }) =>
  [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, target, anchor]) => ({
    from: path,
    file: target ? join(dirname(path), target) : path,
    anchor,
  })),
);

function anchorsOf(file) {
  const headings = pages.find(({ path }) => path === file).text.match(/(?<=^#+ ).*/gm);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("links lead to files and headings", () => {
  for (const { from, file, anchor } of links) {
    expect(existsSync(inProject(file)), `${from} links to ${file}`).toBe(true);
    if (anchor) expect(anchorsOf(file), `${from} links to ${file}`).toContain(anchor);
  }
});

test("the README leads to every page", () => {
  const reached = ["README.md", ...links.filter(({ from }) => from === "README.md").map(({ file }) => file)];
  expect(pages.map(({ path }) => path).filter((path) => !reached.includes(path))).toEqual([]);
});

test("pages name only tools that exist", () => {
  const fields = ["qt_version", "debugger_executable"];
  const creators = ["debugger_collapse_all_children", "debugger_get_expanded_inames", "debugger_print_console_message"];
  for (const { path, text } of pages) {
    const mentioned = [...text.matchAll(new RegExp(`\`(${TOOL})[\` ]`, "g"))].map(([, name]) => name);
    expect(
      mentioned.filter((name) => !schemas.has(name) && ![...fields, ...creators].includes(name)),
      path,
    ).toEqual([]);
  }
});

test("every call in the manual is valid by the listed schema", () => {
  const ajv = new Ajv();
  const examples = pages.flatMap(({ text }) => calls(text));
  expect(examples.length).toBeGreaterThan(30);
  for (const { tool, args } of examples) {
    ajv.validate(schemas.get(tool), args);
    expect(ajv.errors, `${tool} ${JSON.stringify(args)}`).toBeNull();
  }
});

// These name processes and devices that do not exist, so they cannot be run.
test("calls in running text have arguments that their tools take", () => {
  const ajv = new Ajv();
  const examples = pages.flatMap(({ text }) => [...text.matchAll(new RegExp(`\`(${TOOL}) (\\{[^\`…]*\\})\``, "g"))]);
  expect(examples).not.toEqual([]);
  for (const [example, tool, args] of examples) {
    const schema = schemas.get(tool);
    // Some give only the names, as in `debugger_start {executable, core}`.
    const given = args.startsWith('{"') ? JSON.parse(args) : undefined;
    const names = given ? Object.keys(given) : args.match(/(?<=\{|, )\w+/g);
    expect(Object.keys(schema.properties), example).toEqual(expect.arrayContaining(names));
    if (given) expect(ajv.validate(schema, given), example).toBe(true);
  }
});
