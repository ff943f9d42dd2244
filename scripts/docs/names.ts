// One line for each name that users can depend on, apart from result fields.
import { argumentsOf, type ListedSchema, listedSchema, typesOf } from "../lib/schema.ts";
import { bridgeNames, pythonNames, typeNames } from "./declarations.ts";
import type { Surface } from "./surface.ts";

function valuesOf(schema: ListedSchema): unknown[] {
  return (schema.items ?? schema).enum ?? [];
}

function toolNames({ tools }: Surface): string[] {
  return tools.flatMap(({ name: tool, profile, inputSchema }) => [
    `tool ${tool} ${profile}`,
    ...argumentsOf(listedSchema.parse(inputSchema)).flatMap(({ name, schema, required }) => [
      ...typesOf(schema).map((type) => `argument ${tool} ${name} ${type}${required ? " required" : ""}`),
      ...valuesOf(schema).map((value) => `value ${tool} ${name} ${value}`),
    ]),
  ]);
}

/** What `tools/list` does not spell out: steps that are no tools, locators, routes, and the fields of a flow. */
function stepNames({ tools, flow }: Surface): string[] {
  const { locator = {}, ...steps } = flow.$defs;
  const fields = (owner: string, schema: ListedSchema, known: readonly string[] = []): string[] =>
    argumentsOf(schema)
      .filter(({ name }) => !known.includes(name))
      .flatMap(({ name, schema }) => [
        `${owner} ${name}`,
        ...valuesOf(schema).map((value) => `${owner} ${name} ${value}`),
      ]);
  const common = ["action", "note", "verify"];
  return [
    ...fields("flow", flow),
    ...common.map((name) => `flow steps[].${name}`),
    ...fields("locator", locator),
    ...Object.entries(steps).flatMap(([action, schema]) => {
      const tool = tools.find(({ name }) => name === `qt_${action}`);
      const listed = argumentsOf(listedSchema.parse(tool?.inputSchema ?? {})).map(({ name }) => name);
      return [`step ${action}`, ...fields(`step ${action}`, schema, [...common, ...listed])];
    }),
  ];
}

function commandLineNames({ help }: Surface): string[] {
  const found = (kind: string, pattern: RegExp, text = help): string[] =>
    [...text.matchAll(pattern)].map(([, name]) => `${kind} ${name}`);
  return [
    ...[...help.matchAll(/^ {2}([a-z][\w-]*)(.*)/gm)].flatMap(([, command, usage]) => [
      `command ${command}`,
      ...found(`command ${command}`, /(--\w[\w-]*)/g, usage),
    ]),
    ...found("flag", /^ {2}(--[\w-]+)/gm),
    ...found("variable", /\b((?:QT|PYQT|GAMMARAY)_[A-Z_]+)/g),
  ];
}

export function promisedNames(surface: Surface): string[] {
  const names = [
    ...toolNames(surface),
    ...stepNames(surface),
    ...commandLineNames(surface),
    ...Object.keys(surface.errorCodes).map((code) => `error ${code}`),
    ...surface.exports.map((name) => `export ${name}`),
    ...typeNames(),
    ...pythonNames(),
    ...bridgeNames(),
  ];
  return [...new Set(names)].sort();
}
