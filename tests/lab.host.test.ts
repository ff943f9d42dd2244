// The lab's own decisions, for a user who is not root. Stand-ins replace the tools that would take minutes.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../packages/protocol/src/index.ts";
import { inProject, scratchFolder } from "./support/hub.ts";

const REAL = "bash awk cut dirname echo flock grep mkdir node paste rm sed sha256sum sort tar touch uname xargs";
const UNAVAILABLE = 125;

function machine() {
  const top = scratchFolder();
  const [bin, cache, image] = ["bin", "cache", "image"].map((name) => join(top, name));
  for (const folder of [bin, join(image, "etc"), join(image, "usr/bin"), join(image, "usr/lib/python3")])
    mkdirSync(folder, { recursive: true });
  writeFileSync(join(image, "usr/bin/python3.11"), "");
  for (const name of REAL.split(" ")) symlinkSync(findProgram(name), join(bin, name));
  const install = (name, line = "") => writeFileSync(join(bin, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  for (const name of ["bwrap", "apt-get", "apt-config", "newuidmap"]) install(name);
  install("id", "echo 1000");
  install("mmdebstrap", `tar -cC ${image} .`);
  const run = (folder = cache) =>
    spawnSync(inProject("scripts/lab"), ["true"], { encoding: "utf8", env: { PATH: bin, QT_MCP_LAB_DIR: folder } });
  return { image, cache, install, run, uninstall: (name) => rmSync(join(bin, name)) };
}

test("what only a build needs is asked for before one, and not after", () => {
  const { install, uninstall, run } = machine();
  uninstall("newuidmap");
  expect(run()).toMatchObject({ status: UNAVAILABLE, stderr: expect.stringMatching(/sudo apt-get install .*uidmap/) });
  install("newuidmap");
  expect(run().status).toBe(0);
  uninstall("mmdebstrap");
  expect(run()).toMatchObject({ status: 0, stderr: "" });
});

test("a build that broke off is made anew", () => {
  const { image, cache, install, run } = machine();
  writeFileSync(join(image, "leftover"), "");
  install("mmdebstrap", `tar -cC ${image} .; exit 1`);
  expect(run().status).toBe(UNAVAILABLE);
  install("mmdebstrap", `tar -cC ${image} etc ./usr`);
  expect(run().status).toBe(0);
  expect(readdirSync(cache, { recursive: true }).join()).toMatch(/^(?!.*leftover).*etc\/hosts/);
});

test("a cache folder that cannot be made is explained", () => {
  expect(machine().run("/dev/null/lab")).toMatchObject({
    status: UNAVAILABLE,
    stderr: expect.stringContaining("QT_MCP_LAB_DIR"),
  });
});
