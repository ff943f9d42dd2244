// Runs the bundle with V8's compiled code for it, which the build stores. Compiling is half of the start-up time, and
// Node 20 keeps no such cache for modules. Another Node finds no file of its name, and compiles as usual.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
// Imported, these would load all that their exports load lazily.
const { existsSync, readFileSync, writeFileSync }: typeof import("node:fs") = require("node:fs");
const { Script }: typeof import("node:vm") = require("node:vm");

const filename = require.resolve("./bundle.js");
const cache = `${filename}.${process.versions.v8}-${process.platform}-${process.arch}.cache`;
// The build leaves only ASCII, which V8 can use where it was read.
const source = readFileSync(filename).toString("latin1");
const script = new Script(source, { filename, cachedData: existsSync(cache) ? readFileSync(cache) : undefined });
const loaded = { exports: {} };
script.runInThisContext()(loaded, require, import.meta.url, (specifier: string) => import(specifier));

export const bundle: object = loaded.exports;
export const usesCache = script.cachedDataRejected === false;

/** Stores all that has been compiled so far. */
export function saveCache(): void {
  writeFileSync(cache, script.createCachedData());
}
