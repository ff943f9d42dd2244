import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { decodePng, readProcessFile } from "@qt-mcp-hub/protocol";
import { expect, test } from "vitest";
import { inProject, programPath, scratchFolder } from "../../../../tests/support/hub.ts";
import { LOGIN, readJson, run, STORED_FLOW, schemaErrors, writeFlow } from "./support.ts";

const EXAMPLE = inProject("examples/flows/tasks.flow.json");
const click = (text) => ({ action: "click", locator: { text } });
const status = (text, more = {}) => ({ action: "wait_for", widget_id: "status", text, ...more });
const pictureNamed = (output, name) => decodePng(readFileSync(new RegExp(`^${name}: (.*)$`, "m").exec(output)[1]));

test("the example passes, with a line for each step", async () => {
  const { code, stdout, stderr } = await run(scratchFolder(), [EXAMPLE]);
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/^tasks \(.*\n( {2}ok +\d\/5 {2}\w+ .* ms\n){5}1 passed, 0 failed\n$/);
});

test("the published schema is current (npm run docs), and tells right from wrong", async () => {
  const { stdout } = await run(scratchFolder(), ["--schema"]);
  expect(readFileSync(inProject("docs/flow.schema.json"), "utf8")).toBe(stdout);
  expect(schemaErrors(readJson(STORED_FLOW))).toEqual([]);
  const example = readJson(EXAMPLE);
  expect(schemaErrors(example)).toEqual([]);
  for (const step of [
    { action: "clik" },
    { action: "click", locator: { txt: "a" } },
    { action: "set_text", widget_id: "a" },
  ]) {
    expect(schemaErrors({ ...example, steps: [step] })).not.toEqual([]);
  }
});

test("a failure tells the step, what was seen, a screenshot and the logs, and the next flow still runs", async () => {
  const folder = scratchFolder();
  const variables = { PASSWORD: { secret: true } };
  const typing = { action: "set_text", widget_id: "password", text: ["$", "{PASSWORD}"].join("") };
  const steps = [typing, click("Sign in"), status("welcome", { timeout_ms: 100 }), click("Play")];
  const files = [
    writeFlow(folder, "bad.json", { name: 'a "<&> name', variables, steps }),
    writeFlow(folder, "good.json", { steps: [status("ready")] }),
  ];
  const { code, stdout } = await run(folder, ["--junit", "reports/junit.xml", ...files], { PASSWORD: "hunter2" });
  expect(code).toBe(1);
  const [, line] = /^bad\.json:(\d+): step 3 failed: wait_for /m.exec(stdout);
  expect(readFileSync(join(folder, "bad.json"), "utf8").split("\n")[line]).toContain('"wait_for"');
  expect(stdout).toMatch(/^TIMEOUT: .*"welcome".*It is now: label " ?7 0"/m);
  expect(stdout).toContain('button "Sign in"');
  expect(stdout).toContain("warning: signing in with ********");
  expect(stdout).toContain("stdout: printed");
  expect(stdout).not.toContain("\x1b");
  expect(stdout).not.toContain("4/4");
  expect(stdout).toMatch(/1 passed, 1 failed\n$/);
  expect((await pictureNamed(stdout, "screenshot")).height).toBeGreaterThan(100);

  const report = join(folder, "reports/junit.xml");
  expect(stdout + readFileSync(report, "utf8")).not.toContain("hunter2");
  const parse = `import json, sys, xml.etree.ElementTree as tree
root = tree.parse(sys.argv[1]).getroot()
print(json.dumps([root.attrib, [[case.get("name"), case.findtext("failure")] for case in root.iter("testcase")]]))`;
  expect(JSON.parse(execFileSync("python3", ["-c", parse, report], { encoding: "utf8" }))).toEqual([
    expect.objectContaining({ tests: "2", failures: "1" }),
    [
      ['a "<&> name', expect.stringContaining("<&>")],
      ["good", null],
    ],
  ]);
});

test("a crash, an exception, a refused value and a failed launch each fail their flow", async () => {
  const folder = scratchFolder();
  const { code, stdout } = await run(folder, [
    writeFlow(folder, "crash.json", { steps: [click("Crash")] }),
    writeFlow(folder, "raise.json", { steps: [click("Raise")] }),
    writeFlow(folder, "short.json", { steps: [{ action: "set_text", widget_id: "short", text: "long" }] }),
    writeFlow(folder, "launch.json", { launch: { command: "./missing" }, steps: [status("ready")] }),
    writeFlow(folder, "allowed.json", { allow_exceptions: true, steps: [click("Raise"), status("ready")] }),
  ]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/crash\.json:\d+: step 1 failed.*\nAPPLICATION_EXITED: .*SIGABRT/);
  expect(stdout).toMatch(/raise\.json:\d+: step 1 failed.*\n.*ZeroDivisionError/);
  expect(stdout).toMatch(/short\.json:\d+: step 1 failed.*\n.*other text/);
  expect(stdout).toMatch(/launch\.json: the launch failed\nLAUNCH_FAILED/);
  expect(stdout).toMatch(/1 passed, 4 failed\n$/);
});

test("a crash soon after the last step fails the flow, and a clean exit does not", async () => {
  const folder = scratchFolder();
  const { stdout } = await run(folder, [
    writeFlow(folder, "doom.json", { settle_ms: 30_000, steps: [click("Doom")] }),
    writeFlow(folder, "quit.json", { settle_ms: 30_000, steps: [click("Quit")] }),
  ]);
  expect(stdout).toMatch(/doom\.json:\d+: step 1 failed.*\nAPPLICATION_EXITED: .*SIGABRT/);
  expect(stdout).toMatch(/1 passed, 1 failed\n$/);
});

test("a step that has no effect never reads as a plain ok", async () => {
  const folder = scratchFolder();
  const typing = (text, more) => ({ action: "set_text", widget_id: "short", text, ...more });
  const steps = [typing("long", { verify: false }), typing("long", { ok: false }), typing("ab", { ok: false })];
  const { stdout } = await run(folder, [writeFlow(folder, "short.json", { steps })]);
  expect(stdout).toMatch(/sent 1\/3.*had not the wanted effect\n.*ok +2\/3.*had no effect, as expected\n.*FAIL 3\/3/);
});

test("an interrupted run ends its application, and its report does not read as a success", async () => {
  const folder = scratchFolder();
  const steps = [click("Play"), status("never", { timeout_ms: 50_000 })];
  const args = [
    programPath(),
    "run",
    "--junit",
    "junit.xml",
    writeFlow(folder, "slow.json", { launch: { ...LOGIN, args: [folder] }, steps }),
  ];
  const child = spawn(process.execPath, args, { cwd: folder, env: { ...process.env, TMPDIR: folder } });
  const applications = () =>
    readdirSync("/proc").filter((pid) => readProcessFile(Number(pid), "cmdline")?.includes(folder));
  for await (const line of createInterface(child.stdout)) if (line.includes("1/2")) break;
  expect(applications()).toHaveLength(1);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([130, null]);
  expect(applications()).toEqual([]);
  expect(readFileSync(join(folder, "junit.xml"), "utf8")).toContain('tests="1" failures="0" errors="1"');
});

test("one wrong flow keeps all from being launched", async () => {
  const folder = scratchFolder();
  const launch = { command: "touch", args: ["launched"], inspect: "none" };
  const files = [
    writeFlow(folder, "good.json", { launch, steps: [status("ready")] }),
    writeFlow(folder, "wrong.json", { steps: [{ action: "clik" }] }),
  ];
  const { code, stdout, stderr } = await run(folder, [...files, "absent.json"]);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toMatch(/^wrong\.json:13:4: steps\[0\]\.action: .*"click".*\nabsent\.json: There is no such file/);
  expect(await run(folder, ["--check", "good.json"])).toMatchObject({ code: 0 });
  expect(await run(folder, ["good.json"], { QT_MCP_READ_ONLY: "1" })).toMatchObject({ code: 2 });
  expect(existsSync(join(folder, "launched"))).toBe(false);
});

test("a picture is stored on request and compared, and the difference is an image", async () => {
  const folder = scratchFolder();
  const compare = { action: "compare_picture", widget_id: "swatch", picture: "pictures/swatch.png" };
  const flow = (name, env, more = {}) =>
    writeFlow(folder, name, { launch: { ...LOGIN, env: { ...LOGIN.env, ...env } }, steps: [{ ...compare, ...more }] });
  const same = flow("same.json", {});
  expect(await run(folder, [same])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/picture: .*--update-pictures/),
  });
  expect(await run(folder, ["--update-pictures", same])).toMatchObject({ code: 0 });
  const stored = readFileSync(join(folder, compare.picture));

  const green = flow("green.json", { COLOR: "green" }, { timeout_ms: 0 });
  const tolerant = flow("tolerant.json", { COLOR: "green" }, { max_different_pixels: 800 });
  const wide = flow("wide.json", { WIDTH: "50" }, { timeout_ms: 0, max_different_pixels: 800 });
  const { stdout } = await run(folder, [same, green, tolerant, wide]);
  expect(stdout).toMatch(/green\.json:\d+: step 1 failed.*\nTIMEOUT: 800 pixels differ/);
  expect(stdout).toMatch(/wide\.json:\d+: step 1 failed.*\n.*It is 50.20, and was 40.20/);
  expect(stdout).toMatch(/2 passed, 2 failed\n$/);
  const difference = await pictureNamed(stdout, "difference");
  expect([difference.width, difference.data.toString("hex", 0, 3)]).toEqual([40, "ff0000"]);
  expect((await pictureNamed(stdout, "actual")).data.toString("hex", 0, 3)).toBe("008000");
  expect(readFileSync(join(folder, compare.picture))).toEqual(stored);

  expect(await run(folder, ["--update-pictures", green])).toMatchObject({ code: 0 });
  expect(await run(folder, [green])).toMatchObject({ code: 0 });
  const escaping = flow("escaping.json", {}, { picture: "../swatch.png" });
  expect(await run(folder, ["--update-pictures", escaping])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("outside"),
  });
});
