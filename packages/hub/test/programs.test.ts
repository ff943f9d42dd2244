import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { inProject, programPath, scratchFolder, startHub } from "../../../tests/support/hub.ts";

const { version } = JSON.parse(readFileSync(inProject("package.json"), "utf8"));

function run(args, { program = "qt-mcp-hub", env = {} } = {}) {
  return spawnSync(process.execPath, [programPath(program), ...args], {
    encoding: "utf8",
    env: { PATH: process.env.PATH, ...env },
  });
}

async function toolNames(options) {
  const hub = await startHub(options);
  return (await hub.mcp.listTools()).tools.map((tool) => tool.name);
}

const prefixes = (names) => [...new Set(names.map((name) => name.split("_")[0]))].sort();

test.each([
  ["qt-mcp-hub", ["debugger", "hub", "qt"]],
  ["qt-mcp-pyqt", ["hub", "qt"]],
  ["qt-mcp-gammaray", ["gammaray", "hub", "qt"]],
  ["qt-mcp-debugger", ["debugger", "hub"]],
])("%s has help, a version and its own tools", async (program, expected) => {
  expect(run(["--version"], { program })).toMatchObject({ status: 0, stdout: `${version}\n` });
  expect(run(["--help"], { program }).stdout).toMatch(new RegExp(`^Usage: ${program} .*--toolset`, "s"));
  expect(prefixes(await toolNames({ program: programPath(program) }))).toEqual(expected);
});

test.each(["run", "exec", "install", "doctor"])("%s --help prints that command's usage", (command) => {
  expect(run([command, "--help"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(new RegExp(`^Usage: qt-mcp-hub ${command}\\b.*\\n\\n\\w`)),
  });
});

test("a --help after -- is the other program's", () => {
  expect(run(["exec", "--", "cat", "--help"]).stdout).toMatch(/^Usage: \S*cat /);
});

test("the build's compiled code is used, and the programs run without it or with a damaged one", () => {
  const copy = scratchFolder();
  cpSync(inProject("dist"), copy, { recursive: true });
  const node = (...args) => spawnSync(process.execPath, args, { cwd: copy, encoding: "utf8" }).stdout.trim();
  const outcome = () => [
    node("-e", 'import("./loader.cjs").then(({ usesCache }) => console.log(String(usesCache)))'),
    node("qt-mcp-hub.cjs", "--version"),
  ];
  const cache = join(
    copy,
    readdirSync(copy).find((name) => name.endsWith(".cache")),
  );
  expect(outcome()).toEqual(["true", version]);
  writeFileSync(cache, readFileSync(cache).subarray(0, 5000));
  expect(outcome()).toEqual(["false", version]);
  rmSync(cache);
  expect(outcome()).toEqual(["false", version]);
});

test("a request past the transport's usual 10 MiB is answered, and the server goes on", async () => {
  const text = "x".repeat(11 * 1024 * 1024);
  const hub = await startHub();
  expect(await hub.fail("qt_type_text", { widget_id: "a", text })).toMatchObject({ code: "INVALID_ARGUMENT" });
  expect((await hub.call("hub_status")).data.apps).toEqual([]);
});

describe("toolsets", () => {
  test("core is enough to launch, find, act, wait and debug, and names the profile of what it lacks", async () => {
    const hub = await startHub({ env: { QT_MCP_TOOLSET: "Core" } });
    const names = (await hub.mcp.listTools()).tools.map((tool) => tool.name);
    expect(names).toEqual(
      expect.arrayContaining([
        "hub_launch",
        "qt_find_widgets",
        "qt_perform",
        "qt_wait_for",
        "debugger_add_breakpoint",
        "debugger_get_variables",
      ]),
    );
    expect(await hub.fail("qt_get_logs")).toMatchObject({
      code: "UNSUPPORTED",
      message: expect.stringContaining("diagnostics profile"),
    });
    expect((await hub.fail("qt_click")).message).toContain('qt_perform with action "click"');
    for (const [name] of hub.mcp.getInstructions().matchAll(/\b(hub|qt|gammaray|debugger)_\w+/g))
      expect(names).toContain(name);
  });

  test("overrides apply by adapter", async () => {
    const names = await toolNames({ args: ["--toolset", "core, debugger:FULL, gammaray:off"] });
    expect(prefixes(names)).toEqual(["debugger", "hub", "qt"]);
    expect(names).toContain("debugger_read_memory");
    expect(names).not.toContain("qt_capture_window");
  });

  test("the flag wins over QT_MCP_TOOLSET, which wins over PYQT_MCP_TOOLSET", async () => {
    const env = { QT_MCP_TOOLSET: "automation", PYQT_MCP_TOOLSET: "core" };
    const [oldest, middle, flag] = await Promise.all([
      toolNames({ env: { PYQT_MCP_TOOLSET: "core" } }),
      toolNames({ env }),
      toolNames({ env, args: ["--toolset=diagnostics"] }),
    ]);
    const has = (names) => ["qt_capture_window", "qt_get_logs"].map((name) => names.includes(name));
    expect([has(oldest), has(middle), has(flag)]).toEqual([
      [false, false],
      [true, false],
      [true, true],
    ]);
  });

  test.each(["most", "core,full", "core,gdb:full", "debugger:most", "off"])(
    "%j stops start-up with the valid values",
    (value) => {
      expect(run([], { env: { QT_MCP_TOOLSET: value } })).toMatchObject({
        status: 2,
        stdout: "",
        stderr: expect.stringMatching(/standard, core, automation, diagnostics or full.*gammaray, debugger/),
      });
    },
  );
});

test("--read-only removes what launches, gives input or changes, and refuses it by name", async () => {
  const hub = await startHub({ args: ["--read-only", "--toolset", "full"] });
  const names = (await hub.mcp.listTools()).tools.map((tool) => tool.name);
  expect(names).toEqual(expect.arrayContaining(["qt_find_widgets", "qt_capture_window", "gammaray_connect_probe"]));
  expect(
    names.filter((name) =>
      /launch|attach|_stop$|restart|click|type_text|_set_(?!display|focus_)|trigger|close|continue|step|goto/.test(
        name,
      ),
    ),
  ).toEqual([]);
  expect(await hub.fail("hub_launch", { command: "true" })).toMatchObject({ code: "PERMISSION_DENIED" });
});

test.each([
  [["--tolset", "core"], /Unknown option '--tolset'/],
  [["serve"], /no command "serve"/],
  [["--log-level", "loud"], /debug, warn, silent/],
  [["--adapter", "./missing.js"], /missing\.js could not be loaded/],
])("%j is refused", (args, message) => {
  expect(run(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});

test("a module that exports no adapter is refused with what it lacks", () => {
  const module = join(scratchFolder(), "adapter.mjs");
  writeFileSync(module, 'export default { name: "mine", tools: [{ name: "mine_tool" }] };');
  expect(run(["--adapter", module]).stderr).toMatch(/is no adapter.*tools\[0\]\.input/s);
});

describe("doctor", () => {
  test("finds everything in a complete installation", () => {
    const { status, stdout } = run(["doctor"]);
    expect(stdout).not.toMatch(/^missing/m);
    for (const subject of [/PyQt6/, /PySide6/, /GammaRay/, /gdb/, /ptrace/, /display/]) expect(stdout).toMatch(subject);
    expect(status).toBe(0);
  });

  test("gives a fix for everything that is not in order", () => {
    const { status, stdout } = run(["doctor"], { env: { PATH: scratchFolder() } });
    expect(status).toBe(1);
    expect(stdout).toMatch(/^missing.*gdb/m);
    expect(stdout.match(/^ +fix: /gm).length).toBeGreaterThanOrEqual(stdout.match(/^(missing|warning)/gm).length);
  });
});
