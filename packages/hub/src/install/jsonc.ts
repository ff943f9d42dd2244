// JSON with comments. Edits are spliced in by offset: the library's own would reformat the lines around them, and
// move a comment at the end of one.
// The main entry is UMD, whose inner requires cannot be bundled.
import {
  createScanner,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser/lib/esm/main.js";
import { type Format, isTable, lineEndOf, nestedIn, type Table } from "./format.ts";

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

function splice(text: string, start: number, end: number, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

function lineBefore(text: string, offset: number): string {
  return text.slice(Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1, offset);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? "";
}

/** Objects take a line for each member, and lists one line. */
function written(value: unknown, text: string, indent: string, step: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => JSON.stringify(item)).join(", ")}]`;
  if (!isTable(value)) return JSON.stringify(value);
  const lineEnd = lineEndOf(text);
  const members = Object.entries(value).map(
    ([key, inner]) => `${lineEnd}${indent}${step}${JSON.stringify(key)}: ${written(inner, text, indent + step, step)}`,
  );
  return `{${members.join(",")}${lineEnd}${indent}}`;
}

function isFollowedByComma(text: string, offset: number): boolean {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ",";
}

function append(text: string, object: Node, key: string, value: unknown, step: string): string {
  const lineEnd = lineEndOf(text);
  const last = object.children?.at(-1);
  const outer = indentAt(text, object.offset);
  const indent = last && lineBefore(text, last.offset).trim() === "" ? indentAt(text, last.offset) : outer + step;
  const closing = object.offset + object.length - 1;
  const closesAlone = lineBefore(text, closing).trim() === "";
  const end = closesAlone ? closing - lineBefore(text, closing).length : closing;
  const lastEnd = last && last.offset + last.length;
  const trailingComma = lastEnd !== undefined && isFollowedByComma(text, lastEnd);
  const member = `${indent}${JSON.stringify(key)}: ${written(value, text, indent, step)}${trailingComma ? "," : ""}`;
  const added = splice(text, end, end, closesAlone ? member + lineEnd : lineEnd + member + lineEnd + outer);
  return lastEnd === undefined || trailingComma ? added : splice(added, lastEnd, lastEnd, ",");
}

function setValue(text: string, path: readonly string[], value: unknown): string {
  let node = parseTree(text, [], LENIENT);
  if (!node) {
    const separator = /[^\r\n]$/.test(text) ? lineEndOf(text) : "";
    return text + separator + written(nestedIn(path, value), text, "", "  ") + lineEndOf(text);
  }
  const first = node.children?.[0];
  const step = (first && indentAt(text, first.offset)) || "  ";
  for (const [depth, key] of path.entries()) {
    // Of two members with one name, the last counts.
    const child: Node | undefined = node.children?.findLast((each) => each.children?.[0]?.value === key)?.children?.[1];
    if (!child) return append(text, node, key, nestedIn(path.slice(depth + 1), value), step);
    node = child;
  }
  return splice(text, node.offset, node.offset + node.length, written(value, text, "", step));
}

export const jsonc: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const document: unknown = parse(text, errors, LENIENT);
    const [error] = errors;
    if (error) {
      const line = text.slice(0, error.offset).split(/\r\n|\n|\r/).length;
      const problem = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
      throw new Error(`it is not valid JSON (line ${line}: ${problem.toLowerCase()})`);
    }
    if (document === undefined) return {};
    if (!isTable(document)) throw new Error("it does not hold a JSON object");
    return document;
  },
  set: (text: string, path: readonly string[], fields: Table) =>
    Object.entries(fields).reduce((result, [key, value]) => setValue(result, [...path, key], value), text),
};
