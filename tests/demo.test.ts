import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { programPath, scratchFolder } from "./support/hub.ts";

const demo = (...args) => spawnSync("tsx", ["scripts/demo/main.ts", ...args], { encoding: "utf8" });

test("the demo runs, and keeps its screenshots", () => {
  const pictures = scratchFolder();
  const { status, stdout, stderr } = demo("--pictures", pictures);
  expect(status, stdout + stderr).toBe(0);
  expect(readdirSync(pictures).sort()).toEqual(["pyqt.png", "qml.png"]);
});

test("the demo fails when an outcome is wrong", () => {
  expect(demo("--step", "1", "--server", programPath("qt-mcp-debugger"))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("The demo failed"),
  });
});
