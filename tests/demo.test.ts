import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { programPath, scratchFolder } from "./support/hub.ts";

const demo = (...args) => spawnSync("tsx", ["scripts/demo/main.ts", ...args], { encoding: "utf8" });

test("the demo runs with a probe only in its scene graph step, and keeps its screenshots", () => {
  const pictures = scratchFolder();
  const { status, stdout, stderr } = demo("--pictures", pictures);
  expect(status, stdout + stderr).toBe(0);
  expect(readdirSync(pictures).sort()).toEqual(["pyqt.png", "qml.png"]);
  // The demo reads each from /proc/PID/maps: QML after driving, QML after its scene graph, and C++.
  const maps = [...stdout.matchAll(/✓ process (\d+) has the native bridge and (a|no) GammaRay probe/g)];
  expect(maps.map(([, , probe]) => probe)).toEqual(["no", "a", "no"]);
  expect(maps[0][1]).toBe(maps[1][1]);
});

test("the demo fails when an outcome is wrong", () => {
  expect(demo("--step", "1", "--server", programPath("qt-mcp-debugger"))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("The demo failed"),
  });
});
