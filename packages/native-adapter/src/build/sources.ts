// The bridge's libraries, and the hashes by which their builds are cached.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

export interface Unit {
  name: string;
  /** The Qt modules that it links to. A program needs the unit if it uses the last of them. */
  modules: readonly string[];
}

export const CORE: Unit = { name: "core", modules: ["Core", "Gui"] };
export const UNITS: readonly Unit[] = [
  CORE,
  { name: "widgets", modules: ["Core", "Gui", "Widgets"] },
  { name: "quick", modules: ["Core", "Gui", "Qml", "Quick"] },
];

export function libraryName({ name }: Unit): string {
  return `libqtmcp-${name}.so`;
}

export function digest(parts: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 12);
}

/** Of a source file and all of ours that it includes. */
export function hashOfSource(main: string, flags: readonly string[]): string {
  const root = dirname(main);
  const texts = new Map([[main, readFileSync(main, "utf8")]]);
  for (const [path, text] of texts) {
    for (const [, name = ""] of text.matchAll(/^#\s*include "(.+)"/gm)) {
      const file = [join(dirname(path), name), join(root, name)].find((candidate) => existsSync(candidate));
      if (file !== undefined && !texts.has(file)) texts.set(file, readFileSync(file, "utf8"));
    }
  }
  return digest([...flags, ...[...texts].flatMap(([path, text]) => [relative(root, path), text])]);
}
