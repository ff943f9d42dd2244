import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { inProject, PROJECT, startHub } from "./support/hub.ts";

const { version, bin } = JSON.parse(readFileSync(inProject("package.json"), "utf8"));
// npm passes its settings down as variables, and those of `npm test` would point these installs at the checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|command|config_(local_)?prefix|config_global)/.test(name),
  ),
);
const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd, env })).stdout;
const QUIET = ["--no-audit", "--no-fund", "--prefer-offline"];

// The lab sees /tmp, whatever TMPDIR says.
const folder = mkdtempSync(join(existsSync("/tmp") ? "/tmp" : tmpdir(), "qt-install-"));
const repository = join(folder, "repository");
afterAll(() => rmSync(folder, { recursive: true, force: true }));

// A repository of the working tree as it is, so that uncommitted changes are tested too.
beforeAll(async () => {
  const files = await run(PROJECT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of files.split("\0").filter((name) => name && existsSync(inProject(name)))) {
    cpSync(inProject(file), join(repository, file));
  }
  await run(repository, "git", "init", "-q");
  await run(repository, "git", "add", "-A");
  await run(repository, "git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-qm", "Test");
});

const sources = {
  "a git URL": async () => `git+file://${repository}`,
  "the tarball": async () => {
    await run(folder, "git", "clone", "-q", repository, "clone");
    await run(join(folder, "clone"), "npm", "pack", "--pack-destination", folder, ...QUIET);
    return join(folder, `qt-mcp-hub-${version}.tgz`);
  },
};

describe.each(Object.keys(sources))("npm install -g from %s", (source) => {
  const prefix = join(folder, source.replaceAll(" ", "-"));
  const installed = (program) => realpathSync(join(prefix, "bin", program));
  let warnings;
  beforeAll(async () => {
    const args = ["install", "-g", "--prefix", prefix, ...QUIET, await sources[source]()];
    warnings = (await promisify(execFile)("npm", args, { cwd: folder, env })).stderr;
  }, 600_000);

  test("it is quiet", () => {
    // npm 11 points out every package that builds itself.
    expect(warnings.split("\n").filter((line) => line && !/^npm (notice|warn install-scripts)/.test(line))).toEqual([]);
  });

  test.each(Object.keys(bin))("%s runs", async (program) => {
    expect(await run(folder, join(prefix, "bin", program), "--version")).toBe(`${version}\n`);
  });

  test("the demo's first step works", async () => {
    const demo = [
      "tsx",
      "scripts/demo/main.ts",
      "--step",
      "1",
      "--server",
      installed("qt-mcp-hub"),
      "--pictures",
      folder,
    ];
    expect(await run(PROJECT, "scripts/lab", ...demo)).toContain("Synced 4 tasks");
  });

  test("SQLite, which is not bundled, loads", async () => {
    const query = 'console.log(new (require("libsql"))(":memory:").prepare("select 6 * 7 as answer").get().answer)';
    expect(await run(dirname(installed("qt-mcp-hub")), process.execPath, "--input-type=commonjs", "-e", query)).toBe(
      "42\n",
    );
  });

  test("the example adapter type-checks against the package, and its tool runs", async () => {
    const adapter = join(prefix, "lib", "memory.mjs");
    cpSync(inProject("examples/adapter/memory.js"), adapter);
    const types = ["--types", "node", "--typeRoots", inProject("node_modules/@types")];
    const strict = ["--noEmit", "--strict", "--allowJs", "--checkJs", "--module", "nodenext", "--target", "es2023"];
    await run(folder, inProject("node_modules/.bin/tsc"), ...strict, ...types, adapter);

    const lone = join(folder, "memory.mjs");
    cpSync(adapter, lone);
    const hub = await startHub({ program: installed("qt-mcp-hub"), args: ["--adapter", lone], cwd: folder });
    expect(await hub.fail("memory_get_usage")).toMatchObject({ code: "APPLICATION_NOT_CONNECTED" });
    await hub.call("hub_launch", {
      command: "sleep",
      args: ["600"],
      inspect: "none",
      env: { QT_QPA_PLATFORM: "offscreen" },
    });
    expect((await hub.call("memory_get_usage", { peak: "true" })).data.megabytes).toBeGreaterThan(0);
  });
});
