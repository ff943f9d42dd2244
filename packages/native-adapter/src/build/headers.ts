// Where Qt's headers are on this machine. Qt 6.2 has no pkg-config files, so the usual layouts are searched.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { filesIn, headOf } from "@qt-mcp-hub/protocol";
import type { Unit } from "./sources.ts";

export interface QtRelease {
  major: number;
  minor: number;
}

export interface QtHeaders extends QtRelease {
  /** Holds `QtCore` and the other modules' folders. */
  includeFolder: string;
  libraryFolder: string;
}

/** For each major version, the oldest minor one whose API is enough. */
export const OLDEST_MINOR: ReadonlyMap<number, number> = new Map([
  [5, 15],
  [6, 2],
]);

export function releaseName({ major, minor }: QtRelease): string {
  return `${major}.${minor}`;
}

export function isSupported({ major, minor }: QtRelease): boolean {
  return minor >= (OLDEST_MINOR.get(major) ?? Number.POSITIVE_INFINITY);
}

/** What was built against one release also runs on every later one of that major version. */
export function serves(built: QtRelease, running: QtRelease): boolean {
  return built.major === running.major && built.minor <= running.minor;
}

export function qtLibrary({ libraryFolder, major }: QtHeaders, module: string): string {
  return join(libraryFolder, `libQt${major}${module}.so.${major}`);
}

export function canBuild(headers: QtHeaders, { modules }: Unit): boolean {
  return modules.every(
    (module) => existsSync(join(headers.includeFolder, `Qt${module}`)) && existsSync(qtLibrary(headers, module)),
  );
}

function prefixes(): string[] {
  const listed = (variable: string): string[] => (process.env[variable] ?? "").split(delimiter).filter(Boolean);
  const installer = join(homedir(), "Qt");
  const kits = filesIn(installer).flatMap((version) =>
    filesIn(join(installer, version)).map((kit) => join(installer, version, kit)),
  );
  return [...listed("CMAKE_PREFIX_PATH"), "/usr", "/usr/local", ...listed("PATH").map(dirname), ...kits];
}

function libraryFoldersOf(prefix: string): string[] {
  const cpu = { x64: "x86_64", arm64: "aarch64", ia32: "i386" }[String(process.arch)] ?? process.arch;
  const triplets = filesIn(join(prefix, "lib")).filter((name) => name.startsWith(cpu) && name.includes("-linux-"));
  return [...triplets.map((name) => join("lib", name)), "lib64", "lib"].map((name) => join(prefix, name));
}

function headersBeside(libraryFolder: string): QtHeaders[] {
  const roots = [join(libraryFolder, "../include"), join(libraryFolder, "../../include", basename(libraryFolder))];
  return roots
    .flatMap((root) => ["qt6", "qt5", "qt", "."].map((name) => join(root, name)))
    .flatMap((includeFolder) => {
      const text = headOf(join(includeFolder, "QtCore", "qtcoreversion.h"), 1024);
      const [, major, minor] = /QTCORE_VERSION_STR "(\d+)\.(\d+)/.exec(text) ?? [];
      return minor ? [{ major: Number(major), minor: Number(minor), includeFolder, libraryFolder }] : [];
    })
    .filter((headers) => isSupported(headers) && existsSync(qtLibrary(headers, "Core")));
}

/** The oldest first, since a build against those serves the most programs. `qtCore` is a program's own. */
export function installedHeaders(qtCore?: string): QtHeaders[] {
  const folders = [...prefixes().flatMap(libraryFoldersOf), ...(qtCore === undefined ? [] : [dirname(qtCore)])];
  return [...new Set(folders)].flatMap(headersBeside).sort((a, b) => a.minor - b.minor);
}

/** For each Qt with a UI on this machine, with or without headers, the paths of its libraries. */
export function installedQts(): string[][] {
  return [...new Set(prefixes().flatMap(libraryFoldersOf))].flatMap((folder) =>
    [...OLDEST_MINOR.keys()]
      .map((major) =>
        ["Gui", "Core", "Widgets", "Quick"].map((name) => join(folder, `libQt${major}${name}.so.${major}`)),
      )
      .filter(([gui = ""]) => existsSync(gui))
      .map((libraries) => libraries.filter((path) => existsSync(path))),
  );
}

export function installAdvice(major: number): string {
  const debian = major === 5 ? "qtbase5-dev qtdeclarative5-dev" : "qt6-base-dev qt6-declarative-dev";
  const fedora = `qt${major}-qtbase-devel qt${major}-qtdeclarative-devel`;
  return `On Debian or Ubuntu run \`sudo apt install g++ ${debian}\`, on Fedora \`sudo dnf install gcc-c++ ${fedora}\`.`;
}
