import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { inProject, scratchFolder } from "./support/hub.ts";

test("the linter refuses imports across the packages' boundaries", () => {
  const copy = scratchFolder();
  const packages = ["protocol", "hub", "pyqt-adapter", "gammaray-adapter"];
  for (const path of ["biome.json", "package.json", ...packages.map((name) => `packages/${name}/package.json`)]) {
    cpSync(inProject(path), join(copy, path));
  }
  const imports = {
    "packages/hub/src/bin/allowed.ts": "@qt-mcp-hub/pyqt-adapter",
    "packages/pyqt-adapter/src/allowed.ts": "@qt-mcp-hub/protocol",
    "packages/hub/src/refused.ts": "@qt-mcp-hub/pyqt-adapter",
    "packages/protocol/src/refused.ts": "@qt-mcp-hub/hub",
    "packages/pyqt-adapter/src/refused.ts": "@qt-mcp-hub/gammaray-adapter",
    "packages/gammaray-adapter/src/refused.ts": "../../hub/src/core.ts",
  };
  for (const [path, module] of Object.entries(imports)) {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    writeFileSync(join(copy, path), `import type { Thing } from "${module}";\n\nexport type Other = Thing;\n`);
  }
  const args = ["lint", "--vcs-enabled=false", "--reporter=github"];
  const { stdout } = spawnSync(inProject("node_modules/.bin/biome"), args, { cwd: copy, encoding: "utf8" });
  const paths = Object.keys(imports);
  expect(paths.filter((path) => stdout.includes(path))).toEqual(paths.filter((path) => path.includes("refused")));
});
