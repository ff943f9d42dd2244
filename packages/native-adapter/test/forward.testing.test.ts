import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startHub } from "../../../tests/support/hub.ts";
import { bridgeLibrariesIn, expectDrivable, OFFSCREEN, PATIENT, tiny } from "./support.ts";

// All tests in this root share the cache, so this also shows which binary their conformance suite ran with.
test("the newer Qt gets the very binary that the stable root built (run its tests first)", async () => {
  const hub = await startHub({ env: OFFSCREEN });
  // With -g it needs no precompiled headers, which would not pay for one program.
  const { pid } = (await hub.call("hub_launch", { command: await tiny(6, ["-g"]), ...PATIENT })).data;
  await expectDrivable(hub);
  expect(Number(/libQt6Core\.so\.6\.(\d+)/.exec(readFileSync(`/proc/${pid}/maps`, "utf8"))[1])).toBeGreaterThan(8);
  expect(bridgeLibrariesIn(pid)).toEqual([expect.stringContaining("/qt6.8-"), expect.stringContaining("/qt6.8-")]);
});
