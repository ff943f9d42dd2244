// What a process was built from, as far as its binaries tell.
import { existsSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { uptime } from "node:os";
import { basename, dirname, extname, join } from "node:path";
import { isPython, isStripped, loadedLibraries, readProcessFile } from "@qt-mcp-hub/protocol";
import { currentProject, isInside } from "../files/project.ts";
import { CPP_FILE, QML_FILE, textOf, writtenAt } from "./files.ts";

/** Of /proc, on every Linux. */
const TICK_MS = 10;
const NAME_BYTES = 256;
const NOT_BUILT_HERE = /^\/(usr\/)?(s?bin|lib\w*)\/|[\\/]qml\d?(\.exe)?$|\/lib(Qt\d|qtmcp-)[^/]*$|-packages\//;

/** Qt's functions and signals that hand out a QML root object. */
export const ROOT_CALLS = ["rootObject", "objectCreated", "topLevelWindows", "allWindows", "focusWindow"] as const;

/** In milliseconds since the epoch. Only Linux tells. */
export function processStart(pid: number | undefined): number | undefined {
  const ticks = pid && readProcessFile(pid, "stat")?.split(") ").at(-1)?.split(" ")[19];
  // The clock comes last, so that a delay here makes no file seem newer than the process.
  return ticks ? (Number(ticks) + 1) * TICK_MS - uptime() * 1000 + Date.now() : undefined;
}

/** Libraries that a package manager put into the project. */
function isInEnvironment(file: string): boolean {
  const folder = dirname(file);
  if (folder === file) return false;
  return ["conda-meta", "pyvenv.cfg"].some((name) => existsSync(join(folder, name))) || isInEnvironment(folder);
}

function executableOf(pid: number | undefined): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, "");
  } catch {
    return undefined;
  }
}

function* endsOf(suffix: Buffer, content: Buffer): Generator<number> {
  for (let at = content.indexOf(suffix); at >= 0; at = content.indexOf(suffix, at + 1)) yield at + suffix.length;
}

/** What one pass through a binary finds, since it may be large and the project's files many. */
class Binary {
  readonly calls: readonly string[];
  readonly isStripped: boolean;
  /** Of C++ files, from its symbols and debug information. */
  readonly names = new Set<string>();
  /** The text up to each name of a QML or JavaScript resource. Those names are in UTF-16. */
  readonly resources: string[] = [];

  constructor(readonly file: string) {
    const content = readFileSync(file);
    this.calls = ROOT_CALLS.filter((name) => content.includes(name));
    this.isStripped = isStripped(content);
    for (const extension of ["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx"]) {
      for (const end of endsOf(Buffer.from(`.${extension}\0`), content)) {
        const text = content.toString("utf8", Math.max(end - NAME_BYTES, 0), end - 1);
        this.names.add(text.slice(Math.max(text.lastIndexOf("/"), text.lastIndexOf("\0")) + 1));
      }
    }
    for (const extension of [".qml", ".js", ".mjs"]) {
      for (const end of endsOf(Buffer.from(extension, "utf16le").swap16(), content)) {
        if (end < NAME_BYTES) continue;
        this.resources.push(
          Buffer.from(content.subarray(end - NAME_BYTES, end))
            .swap16()
            .toString("utf16le"),
        );
      }
    }
  }
}

export class RunningProgram {
  /** The executable, unless it is an interpreter, and the project's own libraries. */
  readonly binaries: string[];
  #read: Binary[] | undefined;
  #includers: Map<string, string[]> | undefined;

  /** `startedAt` is when it was loaded, since it may have been built again. */
  constructor(
    pid: number | undefined,
    reported: string | undefined,
    private readonly startedAt: number,
  ) {
    const project = currentProject();
    const executable = executableOf(pid) ?? reported;
    const isOwn = (file: string): boolean => project !== undefined && isInside(project, file) && !isInEnvironment(file);
    const libraries = (pid && loadedLibraries(pid)?.filter(isOwn)) || [];
    this.binaries = [...(executable && !isPython(executable) ? [executable] : []), ...libraries].filter(
      (file) => !NOT_BUILT_HERE.test(file) && statSync(file, { throwIfNoEntry: false }),
    );
  }

  #find(fits: (binary: Binary) => boolean): string | undefined {
    this.#read ??= this.binaries.map((file) => new Binary(file));
    return this.#read.find(fits)?.file;
  }

  calls(name: (typeof ROOT_CALLS)[number]): boolean {
    return this.#find((binary) => binary.calls.includes(name)) !== undefined;
  }

  /** Whether a binary makes the call although none of its sources in the project does. */
  callsUnseen(name: (typeof ROOT_CALLS)[number], sources: readonly string[]): boolean {
    if (!this.calls(name)) return false;
    const seen = sources.filter((file) => textOf(file).includes(name)).map((file) => this.binaryOf(file, sources));
    return this.#find(({ calls, file }) => calls.includes(name) && !seen.includes(file)) !== undefined;
  }

  #includersOf(header: string, sources: readonly string[]): string[] {
    if (!this.#includers) {
      this.#includers = new Map();
      for (const file of sources) {
        for (const [, path = ""] of textOf(file).matchAll(/#\s*include\s*"(.+?)"/g))
          this.#includers.set(basename(path), [...(this.#includers.get(basename(path)) ?? []), basename(file)]);
      }
    }
    return this.#includers.get(header) ?? [];
  }

  /** The binary that a file went into, if any. `sources` are all the project's C++ files. */
  binaryOf(source: string, sources: readonly string[]): string | undefined {
    const name = basename(source);
    if (QML_FILE.test(name)) return this.#find(({ resources }) => resources.some((text) => text.endsWith(name)));
    if (/\.ui$/i.test(name)) return this.#find(({ names }) => names.has(`ui_${basename(name, extname(name))}.h`));
    if (!CPP_FILE.test(name)) return undefined;
    // Without debug information, only the files that were compiled are named, and not their headers.
    const wanted = [name, ...this.#includersOf(name, sources)];
    return (
      this.#find(({ names }) => wanted.some((each) => names.has(each))) ??
      this.#find(
        (each) => each.isStripped && each.file === this.binaries[0] && isInside(currentProject() ?? "", each.file),
      )
    );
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
