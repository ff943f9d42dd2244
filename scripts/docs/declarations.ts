// Public names that are read from source text: types do not exist at run time, and the bridge cannot load without Qt.
// A declaration that these patterns stop matching looks like a removed name, so the test fails and nothing slips by.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../lib/client.ts";

const PYTHON_PACKAGE = join(PROJECT, "dist/python/pyqt_runtime_mcp");

function captured(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, part = ""]) => part);
}

function pythonSource(): string {
  return readdirSync(PYTHON_PACKAGE, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".py"))
    .map((file) => readFileSync(join(PYTHON_PACKAGE, file), "utf8"))
    .join("\n");
}

/** The function and its annotated parameters, for each match of a pattern that ends before a function's name. */
function functions(owner: string, source: string, before: string): string[] {
  const definitions = source.matchAll(new RegExp(String.raw`${before}(\w+)\(([^)]*)\)`, "gm"));
  return [...definitions].flatMap(([, name, parameters = ""]) => [
    `${owner}${name}`,
    ...[...parameters.matchAll(/(\w+): [^,=]+(=?)/g)].map(
      ([, parameter, fallback]) => `${owner}${name} ${parameter}${fallback ? "" : " required"}`,
    ),
  ]);
}

export function typeNames(): string[] {
  const index = readFileSync(join(PROJECT, "packages/hub/src/index.ts"), "utf8");
  const lists = captured(index, /^export type \{([^}]*)\}/gm).join(",");
  return [...captured(lists, /(\w+)\s*(?:,|$)/g), ...captured(index, /[{,]\s*type (?:\w+ as )?(\w+)/g)].map(
    (name) => `type ${name}`,
  );
}

export function pythonNames(): string[] {
  const source = pythonSource();
  const [all = ""] = captured(readFileSync(join(PYTHON_PACKAGE, "__init__.py"), "utf8"), /^__all__ = \[([^\]]*)/gm);
  return captured(all, /"(\w+)"/g).flatMap((name) => {
    const [body] = captured(source, new RegExp(String.raw`^class ${name}\b.*\n((?: .*\n|\n)*)`, "gm"));
    if (body === undefined) return functions("python ", source, String.raw`^def (?=${name}\()`);
    return [`python ${name}`, ...functions(`python ${name}.`, body, "^ {4}def (?=[a-z]|__init__)")];
  });
}

export function bridgeNames(): string[] {
  const source = pythonSource();
  // The server answers these itself, off the GUI thread.
  const direct = captured(source, /\bif method == "(\w+)"/g).map((name) => `bridge ${name}`);
  return [...direct, ...functions("bridge ", source, String.raw`^@method\ndef `)];
}
