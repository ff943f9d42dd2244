// The compiler's command lines.
import { once } from "node:events";
import { join } from "node:path";
import { currentEnvironment, findProgram, type Hub, launchFailed } from "@qt-mcp-hub/protocol";
import { type QtHeaders, qtLibrary } from "./headers.ts";
import { libraryName, type Unit } from "./sources.ts";

export const PRELOAD_NAME = "libqttestability.so";
export const PRELOAD_FLAGS = ["-O1", "-fPIC", "-shared", "-s", `-Wl,-soname,${PRELOAD_NAME}`, "-Wl,--as-needed"];
export const BRIDGE_FLAGS = [
  ...["-std=c++17", "-O1", "-fPIC", "-fvisibility=hidden", "-fvisibility-inlines-hidden"],
  ...["-DQT_NO_VERSION_TAGGING", "-DQT_NO_DEBUG"],
];

const LINES_SHOWN = 6;
const LINE_CHARACTERS = 300;

export function findCompiler(): string | undefined {
  const names = process.env.CXX ? [process.env.CXX] : [];
  return [...names, "c++", "g++", "clang++"].map((name) => findProgram(name)).find((path) => path !== undefined);
}

export function preloadArguments(source: string, output: string): string[] {
  return ["-x", "c", source, ...PRELOAD_FLAGS, "-ldl", "-o", output];
}

export function includeArguments({ includeFolder }: QtHeaders, { modules }: Unit): string[] {
  const folders = [includeFolder, ...modules.map((module) => join(includeFolder, `Qt${module}`))];
  return folders.flatMap((folder) => ["-isystem", folder]);
}

/** `inputs` are the unit's object file, and the core library for the other units. */
export function linkArguments(headers: QtHeaders, unit: Unit, inputs: readonly string[], output: string): string[] {
  return [
    ...["-shared", `-Wl,-soname,${libraryName(unit)}`, "-Wl,-rpath,$ORIGIN", "-o", output],
    ...inputs,
    ...unit.modules.map((module) => qtLibrary(headers, module)),
    ...["-ldl", "-lrt", "-pthread"],
  ];
}

/** Its temporary files go into `scratch`, so that only the cache's disk needs room. */
export async function runCompiler(hub: Hub, compiler: string, args: readonly string[], scratch: string): Promise<void> {
  const env = { ...currentEnvironment(), LC_ALL: "C", TMPDIR: scratch };
  const child = await hub.spawn(compiler, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  let said = "";
  child.stderr?.on("data", (chunk: Buffer) => {
    said += chunk.toString();
  });
  const [code, signal] = await once(child, "close");
  if (code === 0) return;
  if (/No space left on device|Disk quota exceeded/.test(said))
    throw Object.assign(new Error(said), { code: "ENOSPC" });
  const lines = said.trim().split("\n");
  const errors = lines.filter((line) => /error|undefined/i.test(line));
  const shown = (errors.length > 0 ? errors : lines).slice(0, LINES_SHOWN);
  throw launchFailed(
    "prepare",
    `The native bridge did not build: ${compiler} ended with ${signal ?? `code ${code}`}. It needs C++17 (GCC 9 or Clang 10, or later): set CXX to such a compiler in the server's env, then run \`qt-mcp-hub build-bridge\`.`,
    { compiler_output: shown.map((line) => line.slice(0, LINE_CHARACTERS)).join("\n") },
  );
}
