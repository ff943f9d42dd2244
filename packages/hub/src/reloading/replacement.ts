// Puts edited files in the place of those that are built into a program.
//
// A registered resource cannot be replaced, and precompiled QML is found by its URL, so an edited file needs another
// path. A file selector gives it one. But while a selector is set, a Loader's source, and from Qt 6.11 a type that is
// used by its name, takes that path for its own, and then misses its neighbours and images. See `interceptUrl` in
// https://github.com/qt/qtdeclarative/blob/9c6e77d6c000fe24c3f2b03e9aa6da07f106c6d1/src/qml/qml/qqmlimport.cpp#L663
// A component that is loaded by its URL keeps that URL. So the bridge loads each QML file that way, under a selector
// that chooses it alone, and later uses find it in the engine's cache. A file must go in after those that it uses.
import { readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { HubError, type Replacement, type SourceProblem } from "@qt-mcp-hub/protocol";
import { placeIn, writtenAt } from "./files.ts";
import { encodeResources, type ResourceFile } from "./resources.ts";

/** Stands in for a file whose turn has not come, so that Qt's error tells which file uses which. */
const notYetLoaded = (user: number, used: number): string => `import QtMcpOrder_${user}_${used} 1.0\nQtObject {}\n`;
const NOT_YET_LOADED = /QtMcpOrder_(\d+)_(\d+)/;

let lastStamp = 0;

/** Scripts keep their URL under a selector, and the program's own selectors need ours to stay set. */
function goesIntoCache(path: string): boolean {
  return /\.qml$/i.test(path) && !path.includes("/+");
}

function writeReplacement(folder: string, sources: ReadonlyMap<string, string>, order: readonly string[]): Replacement {
  lastStamp = Math.max(Date.now(), lastStamp + 1);
  const selector = `qtmcp${lastStamp}`;
  const files = new Map<string, ResourceFile>();
  const place = (path: string, name: string, file: ResourceFile): void =>
    void files.set(posix.join(posix.dirname(path), `+${name}`, posix.basename(path)), file);
  for (const [path, source] of sources) {
    const index = order.indexOf(path);
    const file = { content: readFileSync(source), time: Math.floor(writtenAt(source)) };
    place(path, index < 0 ? selector : `${selector}-${index}`, file);
    for (let earlier = 0; earlier < index; earlier++)
      place(path, `${selector}-${earlier}`, { content: Buffer.from(notYetLoaded(earlier, index)), time: file.time });
  }
  const resources = join(folder, `${selector}.rcc`);
  writeFileSync(resources, encodeResources(files));
  return { resources, selector, replaced: order.map((path) => `qrc:${path}`) };
}

/**
 * Finds an order in which the files load, and returns their replacement with its compile errors. `sources` has the source of
 * each resource's path, and `check` compiles.
 */
export async function checkedReplacement(
  folder: string,
  sources: ReadonlyMap<string, string>,
  check: (replacement: Replacement) => Promise<SourceProblem[]>,
): Promise<{ replacement: Replacement; errors: SourceProblem[] }> {
  const order = [...sources.keys()].filter(goesIntoCache);
  const tried = new Set<string>();
  for (;;) {
    tried.add(order.join("\n"));
    const replacement = writeReplacement(folder, sources, order);
    const errors = await check(replacement);
    const [, user, used] = NOT_YET_LOADED.exec(errors.map(({ message }) => message).join("\n")) ?? [];
    if (user === undefined) return { replacement, errors };
    order.splice(Number(user), 0, ...order.splice(Number(used), 1));
    if (tried.has(order.join("\n"))) {
      const pair = order.slice(Number(user), Number(user) + 2).map((path) => placeIn(sources.get(path) ?? path));
      throw new HubError(
        "UNSUPPORTED",
        `${pair.join(" and ")} are built in and use each other. Nothing was reloaded. Build the program, and call hub_restart.`,
      );
    }
  }
}
