import { spawn } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { environmentOf, readProcessFile } from "@qt-mcp-hub/protocol";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { compile, programPath, scratchFolder, sharedHub, startHub } from "../../../tests/support/hub.ts";
import { QML } from "./support/probed.ts";
import { CLEAN, FAULTS, fixture, OFFSCREEN, placeOf, until } from "./support/scenes.ts";

const hub = sharedHub({ env: OFFSCREEN });
const launched: unknown[] = [];
afterEach(() => Promise.all(launched.splice(0).map((app) => hub().call("hub_stop", { app }))));

async function launch(args: object) {
  const { data } = await hub().call("hub_launch", args);
  launched.push(data.app);
  return data;
}

function script(path: string, body: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}\n`);
  chmodSync(path, 0o755);
  return path;
}

test("the probe listens in a folder that only the user can enter, and can be let go of and joined again", async () => {
  const { app, windows } = await launch({ command: CLEAN });
  expect(windows).toMatchObject([{ title: "Dashboard" }]);
  const { url, state } = (await hub().call("gammaray_probe_status")).data;
  expect(state).toBe("ready");
  expect(statSync(dirname(String(url).replace("local://", ""))).mode & 0o777).toBe(0o700);

  await hub().call("gammaray_disconnect_probe");
  const again = await hub().call("gammaray_connect_probe", { url });
  expect(again.data.app).toBe(app);
  expect((await hub().call("gammaray_list_quick_items", { depth: 1 })).outline).toContain("#heading");
});

test.each([
  ["names the program", `${QML} "$@"\necho done`],
  ["hides the program", `tool=${dirname(QML)}/q; exec "\${tool}ml" "$@"`],
])("a wrapper script that %s is seen through", async (_, body) => {
  const { pid } = await launch({ command: script(join(scratchFolder(), "run"), body), args: [CLEAN] });
  expect(readProcessFile(Number(pid), "comm")).toBe("qml\n");
  expect((await hub().call("gammaray_list_quick_items")).outline).toContain("#heading");
});

test("Qt WebEngine is kept from opening the debugging port that the probe asks for", async () => {
  const { pid } = await launch({ command: CLEAN, env: { QTWEBENGINE_CHROMIUM_FLAGS: "--mute-audio" } });
  expect(environmentOf(Number(pid)).QTWEBENGINE_CHROMIUM_FLAGS).toBe("--remote-debugging-port=0 --mute-audio");
});

test("after qFatal the last lines are the application's own", async () => {
  const command = await compile(fixture("fatal.cpp"), { packages: ["Qt6Core"] });
  const failure = await hub().fail("hub_launch", { command, inspect: "gammaray" });
  expect(failure).toMatchObject({ stderr: "last words\ngiving up" });
});

test("a Python program with QML gets the probe beside the bridge", async () => {
  const { drivers } = await launch({ command: fixture("qml_app.py") });
  expect((await hub().call("qt_get_logs", { source: "qt" })).text).not.toContain("launcher");
  expect(drivers).toEqual(expect.arrayContaining(["pyqt", "gammaray"]));
  expect((await hub().call("gammaray_explain_item", { widget_id: "greeting" })).data).toMatchObject({ seen: "no" });
  const { problems } = (await hub().call("gammaray_list_problems")).data;
  expect(problems).toContainEqual(expect.objectContaining({ source: placeOf(FAULTS, "id: clock"), count: 1 }));
});

test("a program without Qt is declined before it starts", async () => {
  expect(await hub().fail("hub_launch", { command: "sleep", args: ["100"], inspect: "gammaray" })).toMatchObject({
    code: "LAUNCH_FAILED",
    stage: "prepare",
    message: expect.stringContaining("sleep is not linked against Qt"),
  });
});

test("a program of a Qt with no probe is declined, with both versions", async () => {
  const folder = scratchFolder();
  const library = await compile(fixture("idle.cpp"), {
    flags: ["-shared", "-fPIC", "-Wl,-soname,libQt6Core.so.6.99.0"],
  });
  writeFileSync(join(folder, "libQt6Core.so.6.99.0"), readFileSync(library));
  const command = await compile(fixture("idle.cpp"), { flags: ["-Wl,--no-as-needed", library] });
  expect(
    await hub().fail("hub_launch", { command, env: { LD_LIBRARY_PATH: folder }, inspect: "gammaray" }),
  ).toMatchObject({
    code: "LAUNCH_FAILED",
    message: expect.stringMatching(/uses Qt 6\.99, and GammaRay's probes here are for Qt .*6\.\d+/),
  });
});

test("hub_attach explains a process without Qt, and one that a debugger already traces", async () => {
  const alone = await startHub({ program: programPath("qt-mcp-gammaray") });
  const idle = spawn("sleep", ["1000"]);
  onTestFinished(() => void idle.kill());
  expect(await alone.fail("hub_attach", { pid: idle.pid })).toMatchObject({
    message: expect.stringContaining("has not loaded Qt"),
  });

  const { pid } = await launch({ command: CLEAN, inspect: "none", debug: true });
  await until(
    () => hub().call("hub_status"),
    () => readProcessFile(Number(pid), "maps")?.includes("libQt6Core") === true,
  );
  expect(await alone.fail("hub_attach", { pid })).toMatchObject({
    code: "LAUNCH_FAILED",
    message: expect.stringContaining("already traced"),
  });
});
