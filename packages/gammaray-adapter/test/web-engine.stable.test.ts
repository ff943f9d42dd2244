// A probe tells Qt WebEngine to open its debugging port on all interfaces.
import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { startHub } from "../../../tests/support/hub.ts";
import { listeningUrls } from "../src/launch/running.ts";
import { fixture, hasProbe, OFFSCREEN } from "./support/scenes.ts";

const PATIENT = { timeout_ms: 50_000 };
// Chromium refuses its own sandbox as root.
const env = { ...OFFSCREEN, QTWEBENGINE_DISABLE_SANDBOX: "1" };

// Before anything starts, so that even a failure opens no port to another machine.
beforeAll(() => {
  const interfaces = readFileSync("/proc/net/dev", "utf8").match(/\S+(?=:)/g);
  expect(interfaces, "Run this through scripts/lab, whose network is loopback alone.").toEqual(["lo"]);
});

async function portsAfterBrowsing(launch) {
  const hub = await startHub();
  const { pid } = (await hub.call("hub_launch", { command: fixture("web_view.py"), ...launch, ...PATIENT })).data;
  if (!launch.args) await hub.call("qt_click", { locator: { text: "Browse" }, ...PATIENT });
  await hub.call("qt_wait_for", { locator: { text: "Loaded" }, state: "visible", ...PATIENT });
  return { probed: hasProbe(pid), urls: listeningUrls(pid) };
}

test.each([
  ["a default launch", { args: ["at-once"] }, false],
  ["a probe that comes before the web view", { inspect: "gammaray" }, true],
])("%s leaves only the bridge listening", async (_, launch, probed) => {
  expect(await portsAfterBrowsing({ env, ...launch })).toEqual({
    probed,
    urls: [expect.not.stringMatching(/:11733$/)],
  });
});

test("the port that the user asks for is opened", async () => {
  const own = { ...env, QTWEBENGINE_REMOTE_DEBUGGING: "127.0.0.1:11799" };
  expect((await portsAfterBrowsing({ env: own, inspect: "gammaray" })).urls).toContain("tcp://127.0.0.1:11799");
});
