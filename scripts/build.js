// Bundles the four programs and the inspector page into dist/, and copies what each package lists under "assets" beside them.
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");

/**
 * @param {string} folder
 * @returns {{ version: string, bin?: Record<string, string>, assets?: Record<string, string> }}
 */
function manifestOf(folder) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/**
 * Half of what the programs would parse at start-up is never used: zod's translations, and the JSON Schema validator
 * that the SDK's server keeps for elicitation.
 * @type {import("esbuild").Plugin}
 */
const leaveOutUnused = {
  name: "leave-out-unused",
  setup(bundle) {
    bundle.onResolve({ filter: /\/locales\/index\.js$/ }, () => ({ path: "export {};", namespace: "inline" }));
    bundle.onResolve({ filter: /\/ajv-provider\.js$/ }, ({ importer }) =>
      /[\\/]server[\\/]index\.js$/.test(importer)
        ? { path: "export class AjvJsonSchemaValidator {}", namespace: "inline" }
        : undefined,
    );
    bundle.onLoad({ filter: /./, namespace: "inline" }, ({ path }) => ({ contents: path }));
  },
};

const { version, bin = {} } = manifestOf(root);
rmSync(dist, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: {
    ...Object.fromEntries(Object.keys(bin).map((name) => [name, `packages/hub/src/bin/${name}.ts`])),
    index: "packages/hub/src/index.ts",
  },
  outdir: dist,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  minifyWhitespace: true,
  minifySyntax: true,
  external: ["libsql", "bufferutil", "utf-8-validate"],
  plugins: [leaveOutUnused],
  define: { PACKAGE_VERSION: JSON.stringify(version) },
  // Bundled CommonJS libraries still require Node's own modules.
  banner: {
    js: 'import { createRequire as bundleRequire } from "node:module"; const require = bundleRequire(import.meta.url);',
  },
  logLevel: "warning",
});
await build({
  absWorkingDir: join(root, "packages/hub/page"),
  entryPoints: ["page.ts", "page.css", "index.html"],
  outdir: join(dist, "inspector"),
  bundle: true,
  minify: true,
  loader: { ".html": "copy" },
  logLevel: "warning",
});
for (const program of Object.values(bin)) chmodSync(join(root, program), 0o755);

for (const name of readdirSync(join(root, "packages"))) {
  const folder = join(root, "packages", name);
  for (const [target, source] of Object.entries(manifestOf(folder).assets ?? {})) {
    cpSync(join(folder, source), join(dist, target), {
      recursive: true,
      filter: (path) => !/(__pycache__|\.egg-info|_cache)$/.test(path),
    });
  }
}
