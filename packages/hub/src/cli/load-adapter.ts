import { existsSync } from "node:fs";
import modules from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Adapter, messageOf, PROFILES } from "@qt-mcp-hub/protocol";
import { z } from "zod";

/** The real `import()`, from bin/loader.ts: the bundle is a script, and has none. */
declare function importModule(specifier: string): Promise<{ default?: unknown }>;

const adapterShape = z.object({
  name: z.string().regex(/^[a-z][a-z0-9_-]*$/, "must be lower-case letters, digits, - and _"),
  tools: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      profile: z.enum(PROFILES),
      effect: z.enum(["read", "session", "change", "process"]),
      input: z.instanceof(z.ZodObject, { error: "must be a z.object" }),
      run: z.function(),
    }),
  ),
});

function assertAdapter(value: unknown): asserts value is Adapter {
  const { error } = adapterShape.safeParse(value);
  if (error) throw new Error(`its default export is no adapter.\n${z.prettifyError(error)}`);
}

/** A file, else a package as seen from the working directory, else one installed beside the hub. */
function locate(module: string): string {
  if (existsSync(module) || /^[./]/.test(module)) return pathToFileURL(resolve(module)).href;
  try {
    return pathToFileURL(modules.createRequire(resolve("package.json")).resolve(module)).href;
  } catch {
    return module;
  }
}

/** Makes `import "qt-mcp-hub"` mean this very hub, so that a lone file works beside a global install. */
function answerOwnImports(): void {
  const own = JSON.stringify(new URL("index.js", import.meta.url).href);
  const hook = `export const resolve = (name, context, next) => next(name === "qt-mcp-hub" ? ${own} : name, context);`;
  modules.register(`data:text/javascript,${encodeURIComponent(hook)}`);
}

export async function loadAdapter(module: string): Promise<Adapter> {
  answerOwnImports();
  try {
    const { default: adapter } = await importModule(locate(module));
    assertAdapter(adapter);
    return adapter;
  } catch (error) {
    throw new Error(`--adapter ${module} could not be loaded: ${messageOf(error)}`);
  }
}
