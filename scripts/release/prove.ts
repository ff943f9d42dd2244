// Drives C++ and QML, on Qt 5 and Qt 6, from an installed tarball whose hub can see no compiler and no headers.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { LaunchRequest } from "@qt-mcp-hub/protocol";
import { HubClient, PROJECT } from "../lib/client.ts";
import { compile } from "../lib/compile.ts";

const [installed = ""] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "qt-prove-"));
const cache = mkdtempSync(join(folder, "cache-"));

const source = join(PROJECT, "packages/native-adapter/test/fixtures/linked/tiny.cpp");
const scene = join(PROJECT, "scripts/release/tiny.qml");
const launches: Record<string, LaunchRequest> = {
  "C++ on Qt 5": { command: await compile(source, { packages: ["Qt5Widgets"] }) },
  "C++ on Qt 6": { command: await compile(source, { packages: ["Qt6Widgets"] }) },
  "QML on Qt 5": { command: "/usr/lib/qt5/bin/qml", args: [scene] },
  "QML on Qt 6": { command: scene },
};

const hide = [
  "mount -t tmpfs none /usr/include",
  'for name in cc c++ g++; do mount --bind /dev/null "$(realpath "/usr/bin/$name")"; done',
  "! c++ --version 2>/dev/null",
  'exec "$@"',
].join(" && ");
const command = ["-rm", "sh", "-c", hide, "sh", process.execPath, join(installed, "dist/qt-mcp-hub.cjs")];
const program = join(folder, "hub.cjs");
writeFileSync(
  program,
  `require("node:child_process").spawnSync("unshare", ${JSON.stringify(command)}, { stdio: "inherit" });`,
);

const hub = await HubClient.start({ program, env: { QT_MCP_BRIDGE_CACHE: cache, TMPDIR: folder } });
try {
  for (const [name, launch] of Object.entries(launches)) {
    const { pid } = (await hub.call("hub_launch", { ...launch, inspect: "native" })).data;
    await hub.call("qt_click", { locator: { role: "button", text: "Go" } });
    await hub.call("qt_wait_for", { locator: { role: "button", text: "Done" } });
    assert.ok(readFileSync(`/proc/${pid}/maps`, "utf8").includes(join(installed, "dist/native/prebuilt")));
    await hub.call("hub_stop");
    console.log(`${name}: driven with the prebuilt bridge.`);
  }
  assert.deepEqual(readdirSync(cache), []);
} finally {
  await hub.close();
  rmSync(folder, { recursive: true, force: true });
}
