// What a process was built from, as far as its binaries tell.
import { readFileSync, readlinkSync, statSync } from "node:fs";
import { uptime } from "node:os";
import { basename, extname } from "node:path";
import { isPython, loadedLibraries, readProcessFile } from "@qt-mcp-hub/protocol";
import { currentProject, isInside } from "../files/project.ts";
import { CPP_FILE, QML_FILE, textOf, writtenAt } from "./files.ts";

/** Of /proc, on every Linux. */
const TICK_MS = 10;
const NOT_BUILT_HERE = /^\/(usr\/)?(s?bin|lib\w*)\/|[\\/]qml\d?(\.exe)?$|\/lib(Qt\d|qtmcp-)[^/]*$|-packages\//;

/** In milliseconds since the epoch. Only Linux tells. */
export function processStart(pid: number | undefined): number | undefined {
  const ticks = pid && readProcessFile(pid, "stat")?.split(") ").at(-1)?.split(" ")[19];
  return ticks ? Date.now() - uptime() * 1000 + (Number(ticks) + 1) * TICK_MS : undefined;
}

function executableOf(pid: number | undefined): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, "");
  } catch {
    return undefined;
  }
}

export class Program {
  /** The executable, unless it is an interpreter, and the libraries that lie in the project. */
  readonly binaries: string[];
  #contents: Buffer[] | undefined;

  /** `startedAt` is when it was loaded, since it may have been built again. */
  constructor(
    pid: number | undefined,
    reported: string | undefined,
    private readonly startedAt: number,
  ) {
    const project = currentProject();
    const executable = executableOf(pid) ?? reported;
    const libraries = (pid && project && loadedLibraries(pid)?.filter((file) => isInside(project, file))) || [];
    this.binaries = [...(executable && !isPython(executable) ? [executable] : []), ...libraries].filter(
      (file) => !NOT_BUILT_HERE.test(file) && statSync(file, { throwIfNoEntry: false }),
    );
  }

  /** The binary that has this text, such as a symbol or a file's name. */
  find(text: string | Buffer): string | undefined {
    this.#contents ??= this.binaries.map((file) => readFileSync(file));
    return this.binaries[this.#contents.findIndex((content) => content.includes(text))];
  }

  /** The binary that a file went into, if any. `sources` are the C++ files that may include it. */
  binaryOf(source: string, sources: readonly string[]): string | undefined {
    const name = basename(source);
    // Resources have their names in UTF-16.
    if (QML_FILE.test(name)) return this.find(Buffer.from(name, "utf16le").swap16());
    const named = (file: string): string | undefined => this.find(`\0${file}\0`) ?? this.find(`/${file}\0`);
    if (/\.ui$/i.test(name)) return named(`ui_${basename(name, extname(name))}.h`);
    if (!CPP_FILE.test(name)) return undefined;
    // Without debug information, only the files that were compiled are named, and not their headers.
    const users = /\.h\w*$/i.test(name) ? sources.filter((file) => textOf(file).includes(`${name}"`)) : [];
    const binary = [source, ...users].map((file) => named(basename(file))).find(Boolean);
    const [first] = this.binaries;
    const isStripped = first !== undefined && this.find("\0.symtab\0") === undefined;
    return binary ?? (isStripped && isInside(currentProject() ?? "", first) ? first : undefined);
  }

  /** Those of its sources that were written after it was built. */
  newerSources(sources: readonly string[]): string[] {
    const builtAt = (binary: string): number => Math.min(writtenAt(binary), this.startedAt);
    const oldest = Math.min(...this.binaries.map(builtAt));
    const cpp = sources.filter((file) => CPP_FILE.test(file));
    return sources.filter((source) => {
      const binary = writtenAt(source) > oldest ? this.binaryOf(source, cpp) : undefined;
      return binary !== undefined && writtenAt(source) > builtAt(binary);
    });
  }
}
