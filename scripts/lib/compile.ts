// Builds small C and C++ programs, once for each content and toolchain.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { promisify } from "node:util";
import { PROJECT } from "./client.ts";

const run = promisify(execFile);
const CACHE = join(PROJECT, "node_modules", ".cache", "programs");
const HEADERS = join(PROJECT, "scripts/lib/qt-common.h");
/** Lines and functions without variables, which halves the time of a program that uses widgets. */
const LINES_ONLY = "-g1";
const SKIP_INDIRECT_LIBRARIES = "-Wl,--allow-shlib-undefined";
/** Test files run side by side, so the first compiles and the others wait. Nobody sees the program half written. */
const BUILD_ONCE = 'draft=$1 program=$2; shift 2; [ -e "$program" ] || { "$@" && mv "$draft" "$program"; }';

export interface CompileOptions {
  /** pkg-config names, such as Qt6Widgets. */
  packages?: readonly string[];
  compiler?: string;
  flags?: readonly string[];
}

const outputs = new Map<string, string>();

/** What the toolchain says about itself, which is asked once. */
async function output(program: string, args: readonly string[]): Promise<string> {
  const key = JSON.stringify([program, args]);
  const text = outputs.get(key) ?? (await run(program, args)).stdout.trim();
  outputs.set(key, text);
  return text;
}

/** `command` is a compiler's, without its output. */
async function buildOnce(target: string, scratch: string, command: readonly string[]): Promise<void> {
  const draft = join(scratch, basename(target));
  await run("flock", [dirname(target), "sh", "-c", BUILD_ONCE, "sh", draft, target, ...command, "-o", draft]);
}

/** The flags with which g++ starts from Qt's most used headers, precompiled. */
async function precompiledHeaders(widgets: string, scratch: string): Promise<string[]> {
  const flags = (await output("pkg-config", ["--cflags", widgets])).split(/\s+/);
  const versions = [await output("g++", ["--version"]), await output("pkg-config", ["--modversion", widgets])];
  const hash = createHash("sha256").update(JSON.stringify([flags, versions, readFileSync(HEADERS, "utf8")]));
  const [folder, name] = [join(CACHE, hash.digest("hex").slice(0, 16)), basename(HEADERS)];
  mkdirSync(folder, { recursive: true });
  await buildOnce(join(folder, `${name}.gch`), scratch, ["g++", LINES_ONLY, "-fPIC", ...flags, HEADERS]);
  // g++ goes on to the text where other flags make the precompiled form unfit.
  return [...flags, `-I${folder}`, `-I${dirname(HEADERS)}`, "-include", name];
}

/**
 * Compiles one source file and returns the program's path. Files beside it count as its input, and a source that
 * includes `<name>.moc` is run through moc. A debugger sees its variables if it is an example, needs at most
 * QtCore, or has the flag `-g`.
 */
export async function compile(source: string, options: CompileOptions = {}): Promise<string> {
  const { packages = [], compiler = "g++", flags = [] } = options;
  const name = basename(source, extname(source));
  const libraries = packages.length > 0 ? await output("pkg-config", ["--cflags", "--libs", ...packages]) : "";
  const versions = packages.length > 0 ? await output("pkg-config", ["--modversion", ...packages]) : "";
  const hash = createHash("sha256").update(JSON.stringify([source, options, versions]));
  hash.update(await output(compiler, ["--version"]));
  for (const file of readdirSync(dirname(source))) {
    const path = join(dirname(source), file);
    if (statSync(path).isFile() && (path === source || !/\.(c|cpp|py|qml)$/.test(file)))
      hash.update(readFileSync(path));
  }
  const folder = join(CACHE, hash.digest("hex").slice(0, 16));
  const program = join(folder, name);
  if (existsSync(program)) return program;

  mkdirSync(folder, { recursive: true });
  const scratch = mkdtempSync(join(folder, "build-"));
  try {
    const isQt5 = packages.some((each) => each.startsWith("Qt5"));
    if (readFileSync(source, "utf8").includes(`${name}.moc`)) {
      const tools = await output(
        "pkg-config",
        isQt5 ? ["--variable=host_bins", "Qt5Core"] : ["--variable=libexecdir", "Qt6Core"],
      );
      await run(join(tools, "moc"), [source, "-o", join(scratch, `${name}.moc`)]);
    }
    const qtFlags = libraries === "" ? [] : ["-fPIC", ...libraries.split(/\s+/)];
    // An example is compiled as its reader would, so that a missing include shows.
    const isPlain =
      source.startsWith(join(PROJECT, "examples")) ||
      flags.includes("-g") ||
      packages.every((each) => each.endsWith("Core"));
    if (!isPlain) qtFlags.push(...(await precompiledHeaders(isQt5 ? "Qt5Widgets" : "Qt6Widgets", scratch)));
    if (packages.length > 0) qtFlags.push(SKIP_INDIRECT_LIBRARIES);
    await buildOnce(program, scratch, [
      compiler,
      isPlain ? "-g" : LINES_ONLY,
      `-I${scratch}`,
      source,
      ...flags,
      ...qtFlags,
    ]);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return program;
}
