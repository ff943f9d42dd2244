// TOML. No library edits it in place, so only the lines of one table are touched.
import { parse, stringify, TomlError } from "smol-toml";
import { type Format, isTable, lineEndOf, nestedIn, type Table, valueAt } from "./format.ts";

interface Statement {
  text: string;
  /** What it would mean as a whole document. */
  meaning: Table;
}

function read(text: string): Table {
  return parse(text, { integersAsBigInt: "asNeeded" });
}

function meaningOf(text: string): Table | undefined {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}

/** Lines, joined where a string or list spans several: a statement ends as soon as it parses. */
function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let pending = "";
  for (const line of text.split(/(?<=\n)/)) {
    pending += line;
    const meaning = meaningOf(pending);
    if (!meaning) continue;
    statements.push({ text: pending, meaning });
    pending = "";
  }
  return statements;
}

function isHeader({ text }: Statement): boolean {
  return text.trimStart().startsWith("[");
}

function opens(statement: Statement, path: readonly string[]): boolean {
  const table = valueAt(statement.meaning, path);
  return isHeader(statement) && isTable(table) && Object.keys(table).length === 0;
}

/** The comment and line end after a value. */
function tailOf({ text }: Statement): string {
  const tail = [...text.matchAll(/[ \t]*#|\r?\n$/g)].find(({ index }) => meaningOf(text.slice(0, index)));
  return tail ? text.slice(tail.index) : "";
}

function assignment(key: string, value: unknown): string {
  return stringify({ [key]: value }).trimEnd();
}

export const toml: Format = {
  parse(text) {
    try {
      return read(text);
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const problem = error.message.split("\n")[0]?.replace(/^Invalid TOML document: /, "");
      throw new Error(`it is not valid TOML (line ${error.line}: ${problem})`);
    }
  },
  set(original, path, fields) {
    const lineEnd = lineEndOf(original);
    const text = /[^\n]$/.test(original) ? original + lineEnd : original;
    const statements = statementsOf(text);
    const start = statements.findIndex((statement) => opens(statement, path));
    if (start < 0) {
      const table = `${stringify(nestedIn(path, fields)).trim()}\n`.replaceAll("\n", lineEnd);
      const appended = text + (text.trim() === "" ? "" : lineEnd) + table;
      if (meaningOf(appended)) return appended;
      throw new Error(`it has ${path[0]} in a form other than [${path[0]}.NAME] tables`);
    }
    const next = statements.findIndex((statement, index) => index > start && isHeader(statement));
    const own = statements.slice(start + 1, next < 0 ? undefined : next);
    let added = "";
    for (const [key, value] of Object.entries(fields)) {
      const old = own.find(({ meaning }) => key in meaning);
      if (old) old.text = `${/^[ \t]*/.exec(old.text)?.[0]}${assignment(key, value)}${tailOf(old)}`;
      else added += assignment(key, value) + lineEnd;
    }
    return statements.map((statement, index) => statement.text + (index === start ? added : "")).join("");
  },
};
