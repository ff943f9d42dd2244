// Just enough of QML's grammar to find what a file binds to an object's properties.

export interface DeclaredBinding {
  expression: string;
  line: number;
}

export interface DeclaredObject {
  /** Of its type name, from 1. */
  line: number;
  column: number;
  /** By property name, `id` included. */
  bindings: Map<string, DeclaredBinding>;
}

const COMMENT_OR_STRING = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`/g;
const OBJECT_OR_BINDING = /(?<![\w.])(?:((?:\w+\.)*[A-Z]\w*)(?:\s+on\s+[\w.]+)?\s*\{|([\w.]+)\s*:)|[{}]/g;
const STARTS_OBJECT = /\s*\[?\s*(?:\w+\.)*[A-Z]\w*\s*\{/y;
const CONTINUES_AFTER = /[-+*/%?:&|<>=,.!]\s*$/;
const CONTINUES_BEFORE = /\s*[-+*/%?:&|<>=.]/y;

/** The same text with comments and the insides of strings blanked, so that offsets still hold. */
function blankOut(source: string): string {
  return source.replace(COMMENT_OR_STRING, (text) => {
    const blank = text.replace(/[^\n]/g, " ");
    return text.startsWith("/") ? blank : `"${blank.slice(2)}"`;
  });
}

function matchesAt(pattern: RegExp, code: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(code);
}

function endOfExpression(code: string, start: number): number {
  let depth = 0;
  for (let at = start; at < code.length; at++) {
    const character = code.charAt(at);
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character) && depth-- === 0) return at;
    else if (depth === 0 && character === ";") return at;
    else if (depth === 0 && character === "\n") {
      const sofar = code.slice(start, at);
      if (sofar.trim() !== "" && !CONTINUES_AFTER.test(sofar) && !matchesAt(CONTINUES_BEFORE, code, at)) return at;
    }
  }
  return code.length;
}

/** The objects that a file declares, the root first. */
export function declaredObjects(file: string): DeclaredObject[] {
  const source = file.replace(/^\uFEFF/, "");
  const code = blankOut(source);
  const objects: DeclaredObject[] = [];
  // Undefined stands for braces that are no object's: a function's, or a group's such as `font { }`.
  const open: (DeclaredObject | undefined)[] = [];
  const pattern = new RegExp(OBJECT_OR_BINDING);
  let line = 1;
  let counted = 0;
  for (let match = pattern.exec(code); match; match = pattern.exec(code)) {
    const [text, type, property] = match;
    for (; counted < match.index; counted++) if (code[counted] === "\n") line++;
    if (type !== undefined) {
      const object = { line, column: match.index - code.lastIndexOf("\n", match.index), bindings: new Map() };
      objects.push(object);
      open.push(object);
    } else if (text === "{") open.push(undefined);
    else if (text === "}") open.pop();
    else if (property !== undefined && !matchesAt(STARTS_OBJECT, code, pattern.lastIndex)) {
      const start = pattern.lastIndex;
      pattern.lastIndex = endOfExpression(code, start);
      const end = start + code.slice(start, pattern.lastIndex).trimEnd().length;
      open.at(-1)?.bindings.set(property, { expression: source.slice(start, end).trim().replace(/\s+/g, " "), line });
    }
  }
  return objects;
}

/** What an expression reads, each as a name and perhaps a property of that: `root.width`, `height`. */
export function namesReadBy(expression: string): { head: string; member?: string }[] {
  const found = blankOut(expression).matchAll(/(?<![\w.])([a-z_]\w*)(?:\s*\??\.\s*(\w+))?/g);
  return [...new Map([...found].map(([, head = "", member]) => [`${head}.${member}`, { head, member }])).values()];
}
