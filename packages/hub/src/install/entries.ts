// What an entry in a host's file starts, and what it forbids the server.
import { win32 } from "node:path";
import { isTable, valueAt } from "./format.ts";

const OUR_PROGRAM = /^(qt-mcp-(hub|pyqt|gammaray|debugger)|pyqt[-_]runtime[-_]mcp)$/;
/** After these, the next word that is no flag is a package or script, and the rest are its arguments. */
const RUNNERS = ["node", "npx", "bunx", "uvx"];

/** The options that take something away, each with the variables that stand for it. */
const LIMITS: Record<string, readonly string[]> = {
  "--read-only": ["QT_MCP_READ_ONLY"],
  "--toolset": ["QT_MCP_TOOLSET", "PYQT_MCP_TOOLSET"],
  "--memory-access": ["QT_MCP_MEMORY_ACCESS"],
  "--readable-ranges": ["QT_MCP_READABLE_RANGES"],
  "--max-read-bytes": ["QT_MCP_MAX_READ_BYTES"],
};

export interface Reading {
  /** Which of our programs it starts, if that shows. */
  program?: string;
  /** Present if nothing but Node or npx stands before the program, so that the command line can be written anew. */
  options?: string[];
  /** From its command line and its environment, each as a flag with its value. */
  limits: string[][];
}

function stemOf(word = ""): string {
  return win32
    .basename(word)
    .replace(/(\.c?js|\.cmd|\.bat|\.ps1|\.exe|\.git|\.git#.*|[@#].*)$/i, "")
    .toLowerCase();
}

/** Each flag with its value, if it has one. */
export function flagsIn(words: readonly string[]): string[][] {
  return words.flatMap((word, index) => {
    const [, flag, attached] = /^(--[\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    const next = words[index + 1];
    const value = attached ?? (flag === "--read-only" || next?.startsWith("-") ? undefined : next);
    return flag === undefined ? [] : [value === undefined ? [flag] : [flag, value]];
  });
}

export function limitsIn(words: readonly string[]): string[][] {
  return flagsIn(words).filter(([flag = ""]) => Object.hasOwn(LIMITS, flag));
}

/** Those of `limits` about which the options say nothing. */
export function unmentioned(limits: readonly string[][], options: readonly string[]): string[][] {
  return limits.filter(([flag]) => !flagsIn(options).some(([given]) => given === flag));
}

export function variablesOf(entry: unknown): Record<string, unknown> {
  return [valueAt(entry, ["env"]), valueAt(entry, ["environment"])].find(isTable) ?? {};
}

/** A wrapper such as `env` may also set them on its command line. */
function limitsInVariables(entry: unknown, words: readonly string[]): string[][] {
  const assigned = words.filter((word) => word.includes("=")).map((word) => word.split("="));
  const variables: Record<string, unknown> = { ...variablesOf(entry), ...Object.fromEntries(assigned) };
  return Object.entries(LIMITS).flatMap(([flag, names]) => {
    const value = names.map((name) => String(variables[name] ?? "").trim()).find((text) => text !== "");
    if (flag !== "--read-only") return value === undefined ? [] : [[flag, value]];
    return value === undefined || /^(0|false|no|off)$/i.test(value) ? [] : [[flag]];
  });
}

function programAmong(words: readonly string[]): string | undefined {
  const runner = words.findIndex((word) => RUNNERS.includes(stemOf(word)));
  const run = words.findIndex((word, index) => runner >= 0 && index > runner && !word.startsWith("-"));
  // Another server may be given our folder to work on.
  const candidates = words.filter(
    (word, index) => run < 0 || index <= run || !/[\\/]/.test(word) || /\.c?js$/.test(word),
  );
  return candidates.map(stemOf).find((stem) => OUR_PROGRAM.test(stem));
}

export function readEntry(entry: unknown): Reading {
  const words = [valueAt(entry, ["command"]), valueAt(entry, ["args"])]
    .flat()
    .filter((word) => typeof word === "string");
  // A shell gets a whole command line as one word.
  const pieces = words.flatMap((word) =>
    OUR_PROGRAM.test(stemOf(word)) ? [word] : word.split(/[\s"';&]+/).filter(Boolean),
  );
  const runner = stemOf(words[0]);
  const index =
    runner === "npx" ? words.findIndex((word, at) => at > 0 && !word.startsWith("-")) : Number(runner === "node");
  const rest = words.slice(index + 1);
  const isDirect = OUR_PROGRAM.test(stemOf(words[index])) && (rest[0]?.startsWith("--") ?? true);
  const flags = limitsIn(isDirect ? rest : pieces);
  return {
    program: programAmong(pieces),
    options: isDirect ? rest : undefined,
    limits: [...flags, ...unmentioned(limitsInVariables(entry, pieces), flags.flat())],
  };
}
