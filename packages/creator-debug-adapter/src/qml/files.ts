// Between the URLs that an engine knows its scripts by, and the files that a person edits.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { readLines } from "../source-lines.ts";

const FOLDERS_ABOVE = 3;

function pathOf(url: string): string {
  if (!URL.canParse(url)) return url;
  return url.startsWith("file:") ? fileURLToPath(url) : decodeURIComponent(new URL(url).pathname);
}

/** `a/b/c.qml`, `b/c.qml`, `c.qml`. */
function endingsOf(path: string): string[] {
  const parts = path.split(/[\\/]/).filter(Boolean);
  return parts.map((_, index) => parts.slice(index).join("/"));
}

function withParents(folder: string, count: number): string[] {
  return count === 0 ? [folder] : [folder, ...withParents(dirname(folder), count - 1)];
}

/** The file under these folders that shares the longest end with a resource's path. */
function bestMatch(path: string, folders: readonly string[]): string | undefined {
  return endingsOf(path)
    .flatMap((ending) => folders.map((folder) => join(folder, ending)))
    .find((candidate) => existsSync(candidate));
}

export class QmlFiles {
  /** The sources that breakpoints have named, which tell where the others are. */
  readonly #named = new Set<string>();

  /** `folders` are where the application's sources may be. */
  constructor(private readonly folders: readonly string[]) {}

  /** The file that a breakpoint names, if it is to be found. */
  locate(file: string): string | undefined {
    const candidates = isAbsolute(file) ? [file] : this.folders.map((folder) => join(folder, file));
    const found = candidates.find((candidate) => existsSync(candidate));
    if (found !== undefined) this.#named.add(found);
    return found;
  }

  /** Whether code at this URL is that of a breakpoint's file, and not of another with its name. */
  isSame(file: string, url: string, functionName: string): boolean {
    const path = pathOf(url);
    if (basename(path) !== basename(file)) return false;
    if (!url.startsWith("qrc:")) {
      if (!isAbsolute(file)) return endingsOf(path).includes(file.replaceAll("\\", "/"));
      return existsSync(path) && existsSync(file) && realpathSync(path) === realpathSync(file);
    }
    const source = this.locate(file);
    if (source === undefined) return endingsOf(path).includes(file.replaceAll("\\", "/"));
    // A resource does not say which file it was made from. A build folder has copies of the sources.
    const text = readLines(source)?.join("\n");
    const likeliest = bestMatch(path, withParents(dirname(source), FOLDERS_ABOVE)) ?? source;
    const isNamed = /^[\w$]+$/.test(functionName);
    return readLines(likeliest)?.join("\n") === text && (!isNamed || text?.includes(functionName) === true);
  }

  /** The file to show for a URL, or the URL itself. */
  shown(url: string, functionName: string): string {
    if (!url.startsWith("qrc:")) return url.startsWith("file:") ? pathOf(url) : url;
    const sources = [...this.#named];
    const own = sources.find((source) => this.isSame(source, url, functionName));
    // Qt's own modules are in resources too, and have files with common names.
    if (own !== undefined || url.startsWith("qrc:/qt-project.org/")) return own ?? url;
    return bestMatch(pathOf(url), [...sources.map((source) => dirname(source)), ...this.folders]) ?? url;
  }
}
