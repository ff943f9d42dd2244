// npm runs this before it packs, and when it installs from a git URL.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const root = process.cwd();
const { env } = process;

/**
 * @param {string} script
 * @param {string[]} args
 */
function node(script, ...args) {
  execFileSync(process.execPath, [script, ...args], { stdio: ["ignore", 2, 2] });
}

// For `npm install -g GIT-URL`, npm's own install of the build tools runs as a global one and leaves none here:
// https://github.com/npm/cli/issues/8440
// The workspaces list what builds them as dependencies, so that the tools of the tests stay out.
function installBuildTools() {
  if (existsSync(join(root, "node_modules", "esbuild")) || env.npm_execpath === undefined) return;
  const local = ["--global=false", "--location=project", "--prefix", root];
  node(env.npm_execpath, "ci", ...local, "--ignore-scripts", "--omit=dev", "--no-audit", "--no-fund");
}

/** Types for those who write an adapter: the protocol's declarations, behind an entry that exports what the bundle's does. */
function writeDeclarations() {
  node(join(root, "node_modules", "typescript", "bin", "tsc"), "--project", "packages/protocol/tsconfig.json");
  const folder = join(root, "dist", "types");
  for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const path = join(folder, file);
    if (file.endsWith(".d.ts"))
      writeFileSync(path, readFileSync(path, "utf8").replace(/(from "\.[^"]+)\.ts"/g, '$1.js"'));
  }
  const entry = readFileSync(join(root, "packages", "hub", "src", "index.ts"), "utf8").replace(/^\/\/.*\n/gm, "");
  writeFileSync(join(root, "dist", "index.d.ts"), entry.replaceAll("@qt-mcp-hub/protocol", "./types/index.js"));
}

/**
 * That same global install links the package's final place to this temporary clone, and throws away SQLite, the one
 * dependency that is not bundled. npm would then report success and leave a dangling link. No setting of a package
 * prevents that, so this puts back a folder. The bug is https://github.com/npm/cli/issues/4148. Its fix,
 * https://github.com/npm/pacote/pull/494, is not in npm 11.19; with it, this finds no link and does nothing.
 */
function undoLinkToClone() {
  const prefix = env.npm_config_global_prefix;
  if (env.npm_config_global !== "true" || prefix === undefined || !basename(root).startsWith("git-clone")) return;
  const place = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "qt-mcp-hub");
  if (!existsSync(place) || realpathSync(place) !== realpathSync(root)) return;
  rmSync(place);
  copyPackage("libsql", join(place, "node_modules"));
}

/**
 * @param {string} name Is copied with what it depends on, as far as that is installed.
 * @param {string} folder
 */
function copyPackage(name, folder) {
  const source = join(root, "node_modules", name);
  if (!existsSync(source)) return;
  cpSync(source, join(folder, name), { recursive: true });
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(source, "package.json"), "utf8"));
  for (const each of Object.keys({ ...dependencies, ...optionalDependencies })) copyPackage(each, folder);
}

// For a git URL, npm runs this once in its own install, and again when it packs the clone.
if (!env._PACOTE_NO_PREPARE_) {
  installBuildTools();
  node("scripts/build.js");
  writeDeclarations();
  undoLinkToClone();
}
