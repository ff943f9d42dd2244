// npm runs this before it packs, and when it installs from a git URL.
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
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

// For `npm install -g GIT-URL`, npm's own install of the build tools runs as a global one and leaves none here.
function installBuildTools() {
  if (existsSync(join(root, "node_modules", "esbuild")) || env.npm_execpath === undefined) return;
  const local = ["--global=false", "--location=project", "--prefix", root];
  node(env.npm_execpath, "ci", ...local, "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund");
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
 * @param {string} folder A package whose dependencies, and theirs, are copied.
 * @param {string} place
 */
function copyDependencies(folder, place) {
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
    const source = join(root, "node_modules", name);
    const target = join(place, "node_modules", name);
    if (!existsSync(source) || existsSync(target)) continue;
    cpSync(source, target, { recursive: true });
    copyDependencies(source, place);
  }
}

// That same global install links the package's final place to this temporary clone, and npm then unpacks through
// the link and deletes the clone. A folder in its place makes npm unpack for real. Making the link also threw away
// the dependencies that npm had already put there, and it will not fetch them again.
function replaceLinkToClone() {
  const prefix = env.npm_config_global_prefix;
  if (env.npm_config_global !== "true" || env._PACOTE_NO_PREPARE_ || prefix === undefined) return;
  if (!basename(root).startsWith("git-clone")) return;
  const place = join(prefix, ...(process.platform === "win32" ? [] : ["lib"]), "node_modules", "qt-mcp-hub");
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink() || realpathSync(place) !== realpathSync(root))
    return;
  rmSync(place);
  mkdirSync(place);
  copyDependencies(root, place);
}

installBuildTools();
node("scripts/build.js");
writeDeclarations();
replaceLinkToClone();
