import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { HubError, messageOf } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { parseRanges, type Range } from "./memory-policy.ts";

/** How to debug for one device. Paths are absolute. */
export interface Kit {
  debugger?: string;
  sysroot?: string;
  /** From the folder that the debug information names to the one on this machine. */
  sourceMap: Record<string, string>;
  target?: "linux" | "bare_metal";
  ranges: readonly Range[];
  /** The program's path on the device, for `extended_remote`. */
  remoteExecutable?: string;
}

export const NO_KIT: Kit = { sourceMap: {}, ranges: [] };

const line = z.string().regex(/^\P{Cc}+$/u, "must be one line of text");
const KitFile = z.record(
  z.string(),
  z.strictObject({
    debugger: line.optional(),
    sysroot: line.optional(),
    source_map: z.record(line, line).default({}),
    target: z
      .string()
      .toLowerCase()
      .pipe(z.enum(["linux", "bare_metal"]))
      .optional(),
    readable_ranges: z.union([z.string(), z.array(z.string())]).default([]),
    remote_executable: line.optional(),
  }),
);

export function localPath(path: string, base = "."): string {
  return resolve(base, path.replace(/^~(?=[\\/])/, homedir));
}

/** The file is read on each use, so an edit needs no restart. */
export async function readKits(file: string): Promise<Map<string, Kit>> {
  try {
    const parsed = KitFile.safeParse(await parseJson(await readFile(file, "utf8")));
    if (!parsed.success) {
      throw new Error(parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "));
    }
    const local = (path: string): string => localPath(path, dirname(file));
    return new Map(
      Object.entries(parsed.data).map(([name, kit]) => [
        name,
        {
          debugger: kit.debugger && (/[\\/]/.test(kit.debugger) ? local(kit.debugger) : kit.debugger),
          sysroot: kit.sysroot && local(kit.sysroot),
          sourceMap: Object.fromEntries(Object.entries(kit.source_map).map(([from, to]) => [from, local(to)])),
          target: kit.target,
          ranges: [kit.readable_ranges].flat().flatMap(parseRanges),
          remoteExecutable: kit.remote_executable,
        },
      ]),
    );
  } catch (error) {
    throw new HubError("INVALID_ARGUMENT", `The kit file ${file} cannot be used: ${messageOf(error)}`);
  }
}

async function parseJson(content: string): Promise<unknown> {
  // The package's main entry loads its parts in a way that a bundler cannot follow.
  const { parse, printParseErrorCode } = await import("jsonc-parser/lib/esm/main.js");
  const text = content.replace(/^\uFEFF/, "");
  const errors: Parameters<typeof parse>[1] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error === undefined) return value;
  throw new Error(`${printParseErrorCode(error.error)} in line ${text.slice(0, error.offset).split("\n").length}.`);
}

export async function findKit(file: string | undefined, name: string | undefined): Promise<Kit> {
  if (name === undefined) return NO_KIT;
  if (file === undefined) {
    throw new HubError("NOT_FOUND", `There is no kit "${name}": start the server with --kits FILE, or leave kit out.`);
  }
  const kits = await readKits(file);
  const kit = kits.get(name) ?? [...kits].find(([other]) => other.toLowerCase() === name.toLowerCase())?.[1];
  if (kit !== undefined) return kit;
  throw new HubError("NOT_FOUND", `${file} has no kit "${name}". It has: ${[...kits.keys()].join(", ") || "none"}.`);
}
