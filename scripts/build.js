// Bundles the four programs and the inspector page into dist/, and copies what each package lists under "assets" beside them.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";
import { bundleQuickScript } from "../packages/quick-script/bundle.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");

/**
 * @param {string} folder
 * @returns {{ version: string, bin?: Record<string, string>, assets?: Record<string, string> }}
 */
function manifestOf(folder) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

const { version, bin = {} } = manifestOf(root);
rmSync(dist, { recursive: true, force: true });
/** @type {import("esbuild").BuildOptions} */
const forNode = { absWorkingDir: root, bundle: true, platform: "node", target: "node20", logLevel: "warning" };
const { outputFiles } = await build({
  ...forNode,
  entryPoints: ["packages/hub/src/bin/bundle.ts"],
  write: false,
  format: "cjs",
  supported: { "dynamic-import": false },
  minifyWhitespace: true,
  minifySyntax: true,
  external: ["libsql", "bufferutil", "utf-8-validate"],
  define: { PACKAGE_VERSION: JSON.stringify(version), "import.meta.url": "moduleUrl" },
});
const loader = join(dist, "loader.cjs");
await build({ ...forNode, entryPoints: ["packages/hub/src/bin/loader.ts"], outfile: loader, format: "cjs" });
// esbuild escapes other characters everywhere but in regular expressions.
// https://github.com/evanw/esbuild/pull/4205
const code = outputFiles[0]?.text.replace(
  /[\x80-\uffff]/g,
  (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
);
writeFileSync(join(dist, "bundle.js"), `(function (module, require, moduleUrl, importModule) {${code}\n})`);
await build({
  absWorkingDir: join(root, "packages/hub/page"),
  entryPoints: ["page.ts", "page.css", "index.html"],
  outdir: join(dist, "inspector"),
  bundle: true,
  minify: true,
  loader: { ".html": "copy" },
  logLevel: "warning",
});

for (const path of new Set(Object.values(bin))) {
  const program = `#!/usr/bin/env node\nrequire("./loader.cjs").bundle.run("${basename(path, ".cjs")}");\n`;
  writeFileSync(join(root, path), program, { mode: 0o755 });
}
const { bundle } = await import(pathToFileURL(loader).href);
const exported = Object.keys(bundle.library).join(", ");
writeFileSync(
  join(dist, "index.js"),
  `import { bundle } from "./loader.cjs";\nexport const { ${exported} } = bundle.library;\n`,
);

for (const name of readdirSync(join(root, "packages"))) {
  const folder = join(root, "packages", name);
  for (const [target, source] of Object.entries(manifestOf(folder).assets ?? {})) {
    cpSync(join(folder, source), join(dist, target), {
      recursive: true,
      filter: (path) => !/(__pycache__|\.egg-info|_cache)$/.test(path),
    });
  }
}

// Both bridges host the Quick script.
const script = Buffer.from(await bundleQuickScript());
writeFileSync(join(dist, "python/pyqt_runtime_mcp/quick/script.js"), script);
writeFileSync(join(dist, "native/quick-script.inc"), script.join(",").replace(/(.{200}\d*,)/g, "$1\n"));

// V8 compiles a function when it is first called, so the cache is taken from a hub that has served a few requests.
const WARM_UP = [
  ["initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "build", version } }],
  ["tools/list", {}],
  ["tools/call", { name: "debugger_add_breakpoint", arguments: { file: "main.cpp", line: 1 } }],
  ["tools/call", { name: "debugger_start", arguments: { executable: "./no such program" } }],
  ["tools/call", { name: "debugger_get_variables", arguments: {} }],
].map(([method, params], id) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
const serveAndSave =
  'const { bundle, saveCache } = require("./loader.cjs"); process.on("exit", saveCache); bundle.run("qt-mcp-hub");';
const scratch = mkdtempSync(join(tmpdir(), "qt-mcp-build-"));
execFileSync(process.execPath, ["--eval", serveAndSave], {
  cwd: dist,
  // With a temp folder of its own, it meets none of the user's applications.
  env: { TMPDIR: scratch },
  input: WARM_UP.join(""),
});
rmSync(scratch, { recursive: true });
