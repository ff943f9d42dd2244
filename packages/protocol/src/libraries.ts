// Which shared libraries, and so which Qt, a program or a process uses.
import { execFile } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import type { Environment } from "./launch.ts";
import { readProcessFile } from "./platform.ts";

export interface SharedQt {
  /** Of QtCore, with links resolved. */
  path: string;
  major: number;
  minor: number;
  /** Such as `6.8.2`. */
  version: string;
  /** The modules in use, such as `Gui` and `Widgets`. */
  modules: readonly string[];
}

const LDD_TIMEOUT_MS = 20_000;

/** What the loader would give a program or library. Undefined on a system without ldd. */
export function linkedLibraries(file: string, env: Environment): Promise<string[] | undefined> {
  const options = { env: { ...env, PATH: `${env.PATH ?? ""}:/usr/bin:/bin` }, timeout: LDD_TIMEOUT_MS };
  return new Promise((resolve) => {
    execFile("ldd", [file], options, (error, listing) => {
      resolve(typeof error?.code === "string" ? undefined : (listing.match(/(?<=\s)\/.*(?= \(0x)/g) ?? []));
    });
  });
}

/** Undefined where the process's memory map may not be read. */
export function loadedLibraries(pid: number): string[] | undefined {
  const maps = readProcessFile(pid, "maps");
  return maps === undefined ? undefined : [...new Set(maps.match(/(?<= )\/.*\.so[.\d]*(?=( \(deleted\))?$)/gm))];
}

/** Whether the content of a program or library has no table of its own symbols. */
export function isStripped(binary: Buffer): boolean {
  return !binary.includes("\0.symtab\0");
}

function identify(library: string): { path: string; version: string | undefined } {
  const inName = (path: string): string | undefined => /\.so\.(\d+\.\d+\.\d+)$/.exec(path)?.[1];
  try {
    const path = realpathSync(library);
    // Python wheels and AppImages leave the version out of the file's name.
    return { path, version: inName(path) ?? /Qt (\d\.\d+\.\d+) \(/.exec(readFileSync(path, "latin1"))?.[1] };
  } catch {
    return { path: library, version: inName(library) };
  }
}

export function qtAmong(libraries: readonly string[]): SharedQt | undefined {
  const parts = libraries.flatMap((library) => {
    const module = /\/libQt\d(\w+)\.so[.\d]*$/.exec(library)?.[1];
    return module === undefined ? [] : [{ library, module }];
  });
  const core = parts.find(({ module }) => module === "Core");
  const { path, version } = core ? identify(core.library) : {};
  if (path === undefined || version === undefined) return undefined;
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return { path, major, minor, version, modules: parts.map(({ module }) => module) };
}
