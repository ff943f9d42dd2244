import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { inProject, programPath, scratchFolder, startHub } from "../../../tests/support/hub.ts";
import { RawClient } from "./raw-client.ts";
import {
  BINDINGS,
  INSTALL,
  kill,
  PACKAGE,
  PATIENTLY,
  pythonEnvironment,
  runProgram,
  runPython,
  startStage,
  tinyProgram,
  writeScript,
} from "./support.ts";

const readJson = (...segments: string[]) => JSON.parse(readFileSync(join(...segments), "utf8"));

describe.each(BINDINGS)("an application on %s that installs the bridge", (binding) => {
  test("is found by a hub, under the identity that it gives", async () => {
    const hub = await startHub();
    const prelude = `from pyqt_runtime_mcp import install_pyqt_mcp; install_pyqt_mcp(app, application_id="my-app", schema_version="2")`;
    const { pid } = await startStage(hub.temp, binding, { prelude });
    expect((await hub.call("qt_get_application_info")).data).toMatchObject({
      pid,
      binding,
      application_id: "my-app",
      schema_version: "2",
    });
  });

  test("can start, stop and start PyQtMCPBridge, whose schema version has two fallbacks", async () => {
    const prelude = "from pyqt_runtime_mcp import PyQtMCPBridge; bridge = PyQtMCPBridge(app); bridge.start()";
    const { stage, record, recordPath } = await startStage(scratchFolder(), binding, { prelude });
    const [first, client] = [record(), await RawClient.open(record())];
    await stage.run("app.setApplicationVersion('1.5')");
    expect(await client.result("info")).toMatchObject({ schema_version: "1.5" });
    await stage.run("app.setProperty('ui_schema_version', 7)");
    expect(await client.result("info")).toMatchObject({ schema_version: "7" });
    await stage.run("bridge.stop()");
    expect(await client.next()).toBeUndefined();
    expect(existsSync(recordPath)).toBe(false);
    await stage.run("bridge.start()");
    expect(record().token).not.toBe(first.token);
    expect(await (await RawClient.open(record())).result("windows")).toHaveLength(1);
  });

  test("ends cleanly in the middle of requests, and removes its files", async () => {
    const temp = scratchFolder();
    const { stage, record, child, stderr } = await startStage(temp, binding);
    const client = await RawClient.open(record());
    await stage.build(`show(button("Quit", app.quit))`);
    await client.request("click", { key: await client.keyOf("quit") });
    while (await client.request("query"));
    expect((await stderr).replace(/.*propagateSizeHints.*\n/g, "")).toBe("");
    expect(child.exitCode ?? (await once(child, "exit"))[0]).toBe(0);
    expect(readdirSync(join(temp, "pyqt-runtime-mcp"), { recursive: true })).toEqual(["bridges"]);
  });

  test("PYQT_MCP_QT_API chooses it when none is loaded", async () => {
    const code =
      "import sys; from pyqt_runtime_mcp import PyQtMCPBridge; print(*[m for m in sys.modules if m.endswith('.QtCore')])";
    expect(await runPython(code, { PYQT_MCP_QT_API: binding.toLowerCase() })).toMatchObject({
      stdout: `${binding}.QtCore\n`,
    });
  });
});

test("importing install_pyqt_mcp loads no Qt", async () => {
  const code =
    "import sys; from pyqt_runtime_mcp import install_pyqt_mcp; print([m for m in sys.modules if 'Qt' in m or 'PySide' in m])";
  expect(await runPython(code)).toMatchObject({ stdout: "[]\n", status: 0 });
});

test.each([
  ["two loaded bindings", "import PyQt5.QtCore, PyQt6.QtCore", "", "PyQt5 and PyQt6 are loaded in one process"],
  ["a variable against the loaded binding", "import PyQt6.QtCore", "PyQt5", "has loaded PyQt6"],
  ["an unknown binding", "", "Tk", "one of PyQt5, PyQt6, PySide6"],
  ["a choice among several installed", "", "", "set PYQT_MCP_QT_API"],
  ["a process without a QApplication", "import PyQt6.QtCore", "", "Create that first"],
])("refuses %s", async (_name, first, PYQT_MCP_QT_API, message) => {
  const result = await runPython(`${first}\nimport pyqt_runtime_mcp\npyqt_runtime_mcp.install_pyqt_mcp()`, {
    PYQT_MCP_QT_API,
  });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test("listens on 127.0.0.1:8765, else on a free port that bridge.json tells, in files for the user alone", async () => {
  // In a network of its own, since other tests' applications want that port too.
  const temp = scratchFolder();
  const after = `
    import json, os, pyqt_runtime_mcp, socket, tempfile
    def report():
        bridge = pyqt_runtime_mcp.install_pyqt_mcp(app)
        listening = [line.split()[1] for line in open("/proc/net/tcp") if line.split()[3] == "0A"]
        record = json.load(open(os.path.join(tempfile.gettempdir(), "pyqt-runtime-mcp", "bridge.json")))
        bridge.stop()
        return {"port": record["port"], "listening": listening}
    free = report()
    busy = socket.create_server(("127.0.0.1", 8765))
    print(json.dumps([free, report()]))`;
  const script = writeScript(tinyProgram("PyQt6", { after }), temp);
  const { stdout, stderr } = await runProgram(
    "unshare",
    ["--user", "--map-root-user", "--net", "python3", script],
    pythonEnvironment(temp),
  );
  expect(stdout, stderr).not.toBe("");
  const [free, fallback] = JSON.parse(stdout);
  expect(free).toEqual({ port: 8765, listening: ["0100007F:223D"] });
  expect(fallback.port).not.toBe(8765);
  expect(fallback.listening).toContain(`0100007F:${fallback.port.toString(16).toUpperCase()}`);

  const { record } = await startStage(temp, "PyQt6");
  const folder = join(temp, "pyqt-runtime-mcp");
  expect(readJson(folder, "bridge.json")).toEqual(record());
  expect(record().token).toMatch(/^[\da-f]{64}$/);
  for (const name of ["", ...readdirSync(folder, { recursive: true, encoding: "utf8" })]) {
    expect(statSync(join(folder, name)).mode & 0o77, name).toBe(0);
  }
});

test("meets the hub in another folder when the usual one is a planted link", async () => {
  const [temp, elsewhere] = [scratchFolder(), scratchFolder()];
  symlinkSync(elsewhere, join(temp, "pyqt-runtime-mcp"));
  const { pid } = await startStage(temp, "PyQt6");
  const hub = await startHub({ env: { TMPDIR: temp } });
  expect((await hub.call("qt_get_application_info")).data.pid).toBe(pid);
  expect(readdirSync(elsewhere)).toEqual([]);
});

test("a forked child that ends takes neither the record nor the connection with it", async () => {
  const { stage, record } = await startStage(scratchFolder(), "PyQt6");
  const client = await RawClient.open(record());
  await stage.run(`
    import atexit, os
    child = os.fork()
    if child == 0:
        sys.modules["pyqt_runtime_mcp.bridge"]._at_exit()
        os._exit(0)
    os.waitpid(child, 0)`);
  expect(await client.result("ping")).toEqual({});
  expect(await (await RawClient.open(record())).result("ping")).toEqual({});
});

test("the client in the protocol's documentation works", async () => {
  const temp = scratchFolder();
  const { stage } = await startStage(temp, "PyQt6");
  await stage.run("window.setWindowTitle('Notes')");
  const [, client = ""] = /```python\n(.*?)```/s.exec(readFileSync(inProject("docs/bridge-protocol.md"), "utf8")) ?? [];
  expect(await runPython(client, {}, temp)).toMatchObject({ stdout: "['Notes']\n" });
});

test("the application in the manual is found by a hub", async () => {
  const hub = await startHub();
  const [, program = ""] = /```python\n(.*?)```/s.exec(readFileSync(inProject("docs/python.md"), "utf8")) ?? [];
  const child = spawn("python3", [writeScript(program)], { env: pythonEnvironment(hub.temp), stdio: "ignore" });
  onTestFinished(() => kill(child));
  await expect
    .poll(async () => (await hub.attempt("qt_get_application_info")).data.application_id, PATIENTLY)
    .toBe("my-app");
});

test("bridge-path names a package that pip installs from a read-only folder, with no dependencies", async () => {
  const path = execFileSync(process.execPath, [programPath("qt-mcp-pyqt"), "bridge-path"], { encoding: "utf8" }).trim();
  expect(path).toBe(PACKAGE);
  const temp = scratchFolder();
  const copy = join(temp, "read-only");
  cpSync(path, copy, { recursive: true });
  const pip = ["-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", join(temp, "site"), copy];
  const script = `chmod -R a-w "$0" && trap 'chmod -R u+w "$0"' EXIT && ! touch "$0/x" && python3 "$@"`;
  // As an ordinary user, since root could write whatever the folder's mode.
  execFileSync("unshare", ["--map-user=1000", "sh", "-c", script, copy, ...pip], { stdio: "pipe" });
  const after = `${INSTALL}; import importlib.metadata as m; print(bridge.port > 0, [r for r in m.requires("qt-mcp-hub-bridge") if "extra" not in r])`;
  expect(await runPython(tinyProgram("PyQt6", { after }), { PYTHONPATH: join(temp, "site") })).toMatchObject({
    stdout: "True []\n",
  });
  expect(existsSync(join(temp, "site/pyqt_runtime_mcp/py.typed"))).toBe(true);

  // The other package's entries for a host, which need the server on PATH.
  const env = { PYTHONPATH: join(temp, "site"), PATH: `${temp}:${process.env.PATH}` };
  const entries = [["python3", "-m", "pyqt_runtime_mcp"], [join(temp, "site/bin/pyqt-runtime-mcp")]];
  const help = ([program, ...args], more = {}) => runProgram(program, [...args, "--help"], { ...env, ...more });
  expect((await help(entries[0])).stderr).toContain("qt-mcp-pyqt is not on PATH");
  expect((await help(entries[0], { PYTHONPATH: path })).stdout).toMatch(/^Usage: qt-mcp-pyqt/);
  symlinkSync(programPath("qt-mcp-pyqt"), join(temp, "qt-mcp-pyqt"));
  for (const entry of entries) expect((await help(entry)).stdout).toMatch(/^Usage: qt-mcp-pyqt/);
});

test("doctor reports Python and each binding, or what to install", async () => {
  const doctor = (env: object) =>
    runProgram(process.execPath, [programPath("qt-mcp-pyqt"), "doctor"], { TMPDIR: scratchFolder(), ...env });
  const { stdout } = await doctor({ PATH: process.env.PATH });
  for (const binding of BINDINGS) expect(stdout).toMatch(new RegExp(`${binding}\\W+Qt [56]\\.\\d+`));
  expect((await doctor({ PATH: scratchFolder() })).stdout).toContain("Install Python 3.9");
  const venv = scratchFolder();
  execFileSync("python3", ["-m", "venv", "--without-pip", venv]);
  expect((await doctor({ PATH: join(venv, "bin") })).stdout).toContain("pip install PySide6");
});

test("every tool that the page on switching names exists", async () => {
  const hub = await startHub({ program: programPath("qt-mcp-pyqt") });
  const named = readFileSync(inProject("docs/switching-from-pyqt-runtime-mcp.md"), "utf8").match(/(?<=`)qt_\w+/g);
  expect(new Set(named).size).toBe(62);
  expect((await hub.mcp.listTools()).tools.map(({ name }) => name)).toEqual(expect.arrayContaining(named ?? []));
});
