// Names the addresses of native samples, with addr2line where a module may be the application's.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { type CodeFrame, findProgram, isStripped } from "@qt-mcp-hub/protocol";

export interface CodeAddress {
  /** The nearest exported symbol. */
  function?: string;
  module?: string;
  offset?: number;
}

const FOREIGN_MODULE = /^\/(usr\/)?lib\w*\/|\/lib(Qt\d|qtmcp-)[^/]*$|\/qml\d?$|^[^/]/;
const FOREIGN_SOURCE = /^\/usr\/(include|lib)\/|\/include\/(qt\d\/)?(Qt|c\+\+)|\/moc_[^/]*$|\.moc$|\/qmlcache\//;
const FOREIGN_FUNCTION = /^(\w+ )?(std::|__|Qt?[A-Z])|::qt_(static_)?metacall$/;

/** Without its parameters and template arguments. */
function shortName(name: string): string {
  let short = name.replace(/\(anonymous namespace\)::/g, "").replace(/\{lambda\(.*\)#\d+\}.*/, "lambda");
  for (let before = ""; before !== short; ) {
    before = short;
    short = short.replace(/(?<!operator<?)<[^<>]*>|(?<!operator)\([^()]*\)( const)?/g, "");
  }
  return short === "operator()" ? "lambda" : short;
}

function exported({ function: name, module }: CodeAddress): CodeFrame {
  const file = module && basename(module);
  return { function: name ? shortName(name) : `(${file ?? "generated code"})`, file, own: false };
}

function addr2line(program: string, module: string, offsets: readonly number[], signal: AbortSignal): Promise<string> {
  const input = offsets.map((offset) => `0x${offset.toString(16)}\n`).join("");
  return new Promise((resolve) => {
    const options = { signal, maxBuffer: 1 << 28 };
    const child = execFile(program, ["-afiC", "-e", module], options, (_error, output) => resolve(output));
    child.stdin?.on("error", () => undefined).end(input);
  });
}

/** The lines for one address are pairs of a function and its place, from the innermost inlined one outwards. */
function framesOf(lines: readonly string[], address: CodeAddress): CodeFrame[] {
  const isProgram = !/\.so[.\d]*$/.test(address.module ?? "");
  const frames: CodeFrame[] = [];
  for (let index = 0; index + 1 < lines.length; index += 2) {
    const [, file, line] = /^(.+):([1-9]\d*)/.exec(lines[index + 1] ?? "") ?? [];
    const name = lines[index] === "??" ? undefined : shortName(lines[index] ?? "");
    if (name === undefined || (file === undefined && !isProgram)) frames.unshift(exported(address));
    else if (file === undefined)
      frames.unshift({ ...exported(address), function: name, own: !FOREIGN_FUNCTION.test(name) });
    else {
      const own = !FOREIGN_SOURCE.test(file) && (isProgram || existsSync(file));
      frames.unshift({ function: name, file, line: Number(line), own });
    }
  }
  return frames;
}

/** For each address its frames, of which inlining makes several, from the outermost inwards. */
export async function nameAddresses(addresses: readonly CodeAddress[], isLocal: boolean, signal: AbortSignal) {
  const program = isLocal ? (findProgram("addr2line") ?? findProgram("llvm-addr2line")) : undefined;
  const modules = new Set(addresses.flatMap(({ module }) => (module && !FOREIGN_MODULE.test(module) ? [module] : [])));
  const found = new Map<string, string[]>();
  const stripped = new Set<string | undefined>();
  let note: string | undefined;
  if (program === undefined && modules.size > 0) {
    note = "The program's own functions have no names, which takes binutils' addr2line on its machine.";
  }
  for (const module of modules) {
    if (program === undefined) break;
    const offsets = new Set(addresses.flatMap((each) => (each.module === module ? [each.offset ?? 0] : [])));
    const output = await addr2line(program, module, [...offsets], signal);
    if (!/\.so[.\d]*$/.test(module) && !/:[1-9]/.test(output)) {
      // addr2line then names the last exported symbol before an address, however far away that ends.
      if (await readFile(module).then(isStripped, () => false)) {
        note = `${basename(module)} is stripped, so its functions have no names. Build it with -g, and do not strip it.`;
        stripped.add(module);
        continue;
      }
      note = `${basename(module)} has no debug information, so its functions have no lines. Build it with -g.`;
    }
    for (const answer of output.split(/^(?=0x[\da-f]+$)/m)) {
      const [offset, ...lines] = answer.trimEnd().split("\n");
      found.set(`${module}:${Number(offset)}`, lines);
    }
  }
  const frames = addresses.map((address) => {
    const lines = found.get(`${address.module}:${address.offset}`);
    if (lines?.length) return framesOf(lines, address);
    const frame = exported(address);
    return [{ ...frame, own: stripped.has(address.module) && !FOREIGN_FUNCTION.test(frame.function) }];
  });
  return { frames, note };
}
