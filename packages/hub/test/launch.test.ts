import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test } from "vitest";
import { buildBill, TASKS } from "../../../scripts/lib/examples.ts";
import { inProject, programPath, scratchFolder, sharedHub, startHub } from "../../../tests/support/hub.ts";
import { ended, eventually, isAlive, startedBy } from "../../../tests/support/processes.ts";
import { Processes } from "../src/launch/processes.ts";

function script(name, text) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  chmodSync(path, 0o755);
  return path;
}

const variableOf = (pid, name) =>
  readFileSync(`/proc/${pid}/environ`, "utf8")
    .split("\0")
    .find((entry) => entry.startsWith(`${name}=`))
    ?.slice(name.length + 1);

describe("a launch that fails names its stage and leaves nothing", () => {
  const hub = sharedHub();
  async function failure(args, which = hub()) {
    const error = await which.fail("hub_launch", args);
    expect(error.code).toBe("LAUNCH_FAILED");
    expect(startedBy(which.pid)).toEqual([]);
    expect((await which.call("hub_status")).data).toEqual(expect.objectContaining({ apps: [] }));
    return error;
  }

  test.each([
    [{ command: "/no/such/program" }, /no "\/no\/such\/program"/],
    [{ command: "missing.py" }, /no "missing.py"/],
    [{ command: "python3 main.py" }, /put the arguments in args/],
    [{ command: "/etc/passwd" }, /not executable/],
    [{ command: "/etc" }, /is a folder/],
    [{ command: "true", cwd: "/no/such/folder" }, /is not a folder/],
  ])("%j", async (args, message) => {
    expect(await failure(args)).toMatchObject({ stage: "resolve", message: expect.stringMatching(message) });
  });

  test("a program without Qt", async () => {
    expect(await failure({ command: "cat" })).toMatchObject({ stage: "prepare", message: expect.stringMatching(/Qt/) });
  });

  test("an early exit, with its code and the end of stderr", async () => {
    const command = script(
      "broken.py",
      'import sys\nprint("noise")\nprint("no config", file=sys.stderr)\nsys.exit(3)\n',
    );
    expect(await failure({ command })).toMatchObject({ stage: "connect", exit_code: 3, stderr: "no config" });
  });

  test("a script whose interpreter is missing", async () => {
    expect(await failure({ command: script("run", "#!/no/such/shell\n"), inspect: "none" })).toMatchObject({
      stage: "start",
    });
  });

  test("a program that never uses Qt and ignores SIGTERM", async () => {
    const command = script("idle.py", "import signal\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\nsignal.pause()\n");
    const error = await failure({ command, env: { QT_QPA_PLATFORM: "offscreen" }, timeout_ms: 1500 });
    expect(error.message).toContain("within 1500 ms");
  });

  test("no gdb", async () => {
    const bare = await startHub({ env: { PATH: scratchFolder() } });
    expect(await failure({ command: await buildBill(), debug: true, inspect: "none" }, bare)).toMatchObject({
      stage: "start",
      message: expect.stringContaining("gdb"),
    });
  });

  test("a cancelled launch", async () => {
    const cancel = new AbortController();
    const command = script("idle.py", "import signal\nsignal.pause()\n");
    const launching = hub().call(
      "hub_launch",
      { command },
      { signal: cancel.signal, onprogress: () => cancel.abort() },
    );
    await expect(launching).rejects.toThrow();
    await eventually(() => expect(startedBy(hub().pid)).toEqual([]));
  });
});

describe("display", () => {
  test("with no desktop it is a private Xvfb, which ends with the application", async () => {
    const hub = await startHub();
    const { data } = await hub.call("hub_launch", { command: TASKS });
    expect(data).toMatchObject({ display: "xvfb", drivers: ["pyqt"], windows: [{ title: "Tasks" }] });
    expect(startedBy(hub.pid).map(({ name }) => name)).toContain("Xvfb");
    expect((await hub.call("hub_stop")).data).toEqual({ app: data.app, state: "exited" });
    expect(startedBy(hub.pid)).toEqual([]);
  });

  test("without Xvfb it is offscreen, and says what that costs", async () => {
    const hub = await startHub({ env: { PATH: scratchFolder() } });
    const { data } = await hub.call("hub_launch", { command: "/usr/bin/python3", args: [TASKS] });
    expect(data).toMatchObject({ display: "offscreen", note: expect.stringContaining("Xvfb is not installed") });
  });

  test("offscreen, Qt Quick is told to render in software, without which Qt 5 aborts", async () => {
    const launch = { command: "sleep", args: ["600"], inspect: "none", env: { QT_QPA_PLATFORM: "offscreen" } };
    const { pid } = (await (await startHub()).call("hub_launch", launch)).data;
    expect(variableOf(pid, "QT_QUICK_BACKEND")).toBe("software");
  });

  test("a host that strips DISPLAY still gets its desktop, unless headless is asked for", async () => {
    const desktop = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset"], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    onTestFinished(() => void desktop.kill());
    const DISPLAY = `:${String((await once(desktop.stdout, "data"))[0]).trim()}`;
    const host = script(
      "host.mjs",
      `import { spawnSync } from "node:child_process";
       const { DISPLAY, ...env } = process.env;
       spawnSync(process.execPath, process.argv.slice(2), { env, stdio: "inherit" });`,
    );
    const hub = await startHub({ program: host, args: [join(process.cwd(), "dist/qt-mcp-hub.cjs")], env: { DISPLAY } });
    const seen = (await hub.call("hub_launch", { command: TASKS })).data;
    expect([seen.display, variableOf(seen.pid, "DISPLAY")]).toEqual(["desktop", DISPLAY]);
    const unseen = (await hub.call("hub_launch", { command: TASKS, display: "headless" })).data;
    expect(unseen.display).toBe("xvfb");
    expect(variableOf(unseen.pid, "DISPLAY")).not.toBe(DISPLAY);
  });
});

test("with several applications none is picked silently, and ids stay with their own", async () => {
  const hub = await startHub();
  const [first, second] = (await Promise.all([1, 2].map(() => hub.call("hub_launch", { command: TASKS })))).map(
    ({ data }) => data,
  );
  const error = await hub.fail("qt_list_windows");
  expect(error.code).toBe("AMBIGUOUS");
  expect(error.candidates.map(({ app }) => app).sort()).toEqual([first.app, second.app].sort());
  expect(await hub.fail("qt_get_widget", { app: second.app, widget_id: first.windows[0].id })).toMatchObject({
    code: "WIDGET_NOT_FOUND",
  });
  for (const { windows } of [first, second]) {
    const widget_id = windows[0].id;
    expect((await hub.call("qt_get_widget", { widget_id })).text).toContain(widget_id);
    await hub.call("qt_batch", { steps: [{ action: "wait_for", widget_id }] });
  }
  expect((await hub.fail("qt_list_windows", { app: "other" })).message).toContain(first.app);
  await hub.call("hub_stop", { app: first.app });
  expect([isAlive(first.pid), isAlive(second.pid)]).toEqual([false, true]);
  await hub.call("qt_list_windows");
});

test("an application that a debugger stopped before it connected is still the one that is meant", async () => {
  const hub = await startHub();
  const env = { QT_QPA_PLATFORM: "offscreen" };
  const dead = (await hub.call("hub_launch", { command: TASKS, env })).data;
  process.kill(dead.pid, "SIGKILL");
  expect(await hub.fail("qt_list_windows")).toMatchObject({ code: "APPLICATION_EXITED" });
  const plain = (await hub.call("hub_launch", { command: "sleep", args: ["600"], env, inspect: "none" })).data;
  expect((await hub.fail("qt_list_windows")).message).toContain(`${plain.app} has no UI connection`);
  await hub.call("hub_stop");

  await hub.call("debugger_add_breakpoint", { type: "function", function: "main" });
  const { data } = await hub.call("hub_launch", { command: await buildBill(), env, debug: true, timeout_ms: 50_000 });
  expect(data).toMatchObject({ drivers: [], paused: { function: "main" } });
  for (const args of [{}, { app: data.app }]) {
    expect(await hub.fail("qt_list_windows", args)).toMatchObject({ code: "APPLICATION_PAUSED" });
  }
  await hub.call("debugger_continue");
  expect((await hub.call("qt_list_windows", { timeout_ms: 50_000 })).data.windows).toHaveLength(1);
});

test("after a failed launch, a call that names no application does not get an older one's crash", async () => {
  const hub = await startHub({ env: { QT_QPA_PLATFORM: "offscreen" } });
  const { app, pid } = (await hub.call("hub_launch", { command: TASKS })).data;
  process.kill(pid, "SIGSEGV");
  await ended(pid);
  expect(await hub.fail("qt_list_windows")).toMatchObject({ code: "APPLICATION_EXITED" });
  await hub.fail("hub_launch", { command: "/no/such/program" });
  expect(await hub.fail("qt_list_windows")).toMatchObject({ code: "APPLICATION_NOT_CONNECTED" });
  expect(await hub.fail("qt_list_windows", { app })).toMatchObject({ code: "APPLICATION_EXITED", signal: "SIGSEGV" });
});

test("an id from an earlier hub resolves to nothing in the next", async () => {
  const env = { TMPDIR: scratchFolder() };
  const earlier = await startHub({ env });
  const widget_id = (await earlier.call("hub_launch", { command: TASKS })).data.windows[0].id;
  await earlier.close();
  const later = await startHub({ env });
  await later.call("hub_launch", { command: TASKS });
  expect(await later.fail("qt_get_widget", { widget_id })).toMatchObject({ code: "WIDGET_NOT_FOUND" });
});

test.each([
  ["in the background", `python3 "$1" &`],
  ["with its output elsewhere", `python3 "$1" >/dev/null 2>&1 &`],
  ["in another session without waiting", `setsid --fork python3 "$1"`],
  ["in another session", `setsid python3 "$1" &\nwait`],
])("a wrapper that starts the program %s is followed to it", async (_how, line) => {
  const hub = await startHub();
  const { data } = await hub.call("hub_launch", { command: script("start", `#!/bin/sh\n${line}\n`), args: [TASKS] });
  expect(readFileSync(`/proc/${data.pid}/comm`, "utf8")).toBe("python3\n");
  await hub.call("qt_list_windows");
  expect((await hub.call("hub_stop")).data.state).toBe("exited");
  expect(isAlive(data.pid)).toBe(false);
});

describe("races and strangers", () => {
  const hub = sharedHub({
    program: programPath("qt-mcp-pyqt"),
    args: ["--adapter", inProject("packages/hub/test/fixtures/stand-in-adapter.js")],
  });
  const env = { QT_QPA_PLATFORM: "offscreen" };
  const launch = (line, more) => ({ command: "sh", args: ["-c", line], inspect: "stand-in", env, ...more });
  const written = (file) => eventually(() => readFileSync(file, "utf8").match(/.+(?=\n)/)[0]);
  function startStranger() {
    const stranger = spawn("cat");
    onTestFinished(() => void stranger.kill());
    return stranger;
  }

  afterEach(async () => {
    for (const { app } of (await hub().call("hub_status")).data.apps) await hub().call("hub_stop", { app });
  });

  test("a pid that the program reports from inside a container is not signalled out here", async () => {
    const stranger = startStranger();
    const { data } = await hub().call("hub_launch", launch(`echo ${stranger.pid} >"$REPORT"; exec sleep 600`));
    expect((await hub().call("hub_stop")).data.state).toBe("exited");
    expect(data.pid).not.toBe(stranger.pid);
    expect([isAlive(data.pid), isAlive(stranger.pid)]).toEqual([false, true]);
  });

  test("a program behind a wrapper may tidy up before it ends", async () => {
    const farewell = join(scratchFolder(), "farewell");
    const program = script(
      "program",
      `#!/bin/sh\ntrap ': >${farewell}; kill $!; exit' TERM\nsleep 600 &\necho $$ >"$REPORT"\nwait\n`,
    );
    await hub().call("hub_launch", launch(`${program} & wait`));
    await hub().call("hub_stop");
    expect(existsSync(farewell)).toBe(true);
  });

  test("a failed launch also ends what left its group", async () => {
    const file = join(scratchFolder(), "pid");
    const line = `setsid sh -c 'echo $$ >${file}; exec sleep 600' & until [ -s ${file} ]; do sleep 0.01; done; exit 1`;
    expect(await hub().fail("hub_launch", launch(line))).toMatchObject({ code: "LAUNCH_FAILED", exit_code: 1 });
    expect(isAlive(Number(await written(file)))).toBe(false);
  });

  test.each([
    ["ends without a desktop", {}, false],
    ["lives on where it may be the user's browser", { env: { DISPLAY: ":none" } }, true],
    ["lives on where only the application is offscreen", { env: { ...env, DISPLAY: ":none" } }, true],
  ])("what the application detached %s", async (_what, more, lives) => {
    const file = join(scratchFolder(), "pid");
    const line = `setsid sh -c 'echo $$ >${file}; exec sleep 600' >/dev/null 2>&1 & echo $$ >"$REPORT"; exec sleep 600`;
    await hub().call("hub_launch", launch(line, more));
    const helper = Number(await written(file));
    onTestFinished(() => void (isAlive(helper) && process.kill(helper)));
    await hub().call("hub_stop");
    expect(isAlive(helper)).toBe(lives);
  });

  test("hub_stop during a restart stops the new run too", async () => {
    const file = join(scratchFolder(), "state");
    const line = `trap 'echo ending >${file}' TERM; echo $$ >"$REPORT"; while :; do sleep 1; done`;
    const { app } = (await hub().call("hub_launch", launch(line))).data;
    const restarting = hub()
      .call("hub_restart", { app })
      .catch(() => undefined);
    await written(file);
    await hub().call("hub_stop", { app });
    await restarting;
    expect((await hub().call("hub_status")).data.apps).toEqual([]);
    expect(startedBy(hub().pid)).toEqual([]);
  });

  test("a launch that is given up makes no folder afterwards", async () => {
    const late = launch("true", { env: { ...env, PREPARE_LATE: "1" }, timeout_ms: 1 });
    expect(await hub().fail("hub_launch", late)).toMatchObject({ code: "LAUNCH_FAILED" });
    await hub().mcp.ping();
    const left = readdirSync(hub().temp, { recursive: true }).filter((path) => /^qt-mcp-hub.\d[^/]+\/\d+$/.test(path));
    expect(left).toEqual([]);
  });

  test("a stop that comes before the launch's reply is told in it", async () => {
    const { data } = await hub().call("hub_launch", launch("true", { inspect: "none", debug: true }));
    expect(data.paused).toEqual({ reason: "breakpoint", function: "main" });
  });

  test("nothing is started once the hub has ended its processes", async () => {
    const processes = new Processes();
    await processes.close();
    await expect(processes.spawn("true", [], { stdio: "ignore" })).rejects.toMatchObject({ code: "INVALID_STATE" });
  });

  test("one process is not attached to twice at once", async () => {
    const args = { pid: startStranger().pid, inspect: "stand-in", timeout_ms: 50_000 };
    const first = hub().fail("hub_attach", args);
    await eventually(async () => expect((await hub().call("hub_status")).data.apps).toHaveLength(1));
    expect(await hub().fail("hub_attach", { ...args, timeout_ms: 1 })).toMatchObject({ code: "INVALID_STATE" });
    await hub().call("hub_stop");
    await first;
  });
});

describe("a worker has time to save, although the first process leaves at once", () => {
  const WORKER = `
import signal, sys, time
def save(*_):
    with open("data.txt", "w") as file:
        time.sleep(0.2)
        file.write("saved")
    sys.exit()
signal.signal(signal.SIGTERM, save)
open("ready", "w").close()
time.sleep(600)`;
  const MAIN = "import subprocess, sys, time; subprocess.Popen([sys.executable, '-c', sys.argv[1]]); time.sleep(600)";

  test.each([
    ["hub_stop", {}, (hub) => hub.call("hub_stop")],
    ["hub_stop under the debugger", { debug: true }, (hub) => hub.call("hub_stop")],
    ["the hub's end", {}, (hub) => hub.close()],
    ["the first process's own end", {}, (_hub, pid) => process.kill(pid, "SIGKILL")],
  ])("at %s", async (_how, more, finish) => {
    const [hub, cwd] = [await startHub(), scratchFolder()];
    const launch = { command: "python3", args: ["-c", MAIN, WORKER], cwd, inspect: "none", ...more };
    const { pid } = (await hub.call("hub_launch", { ...launch, env: { QT_QPA_PLATFORM: "offscreen" } })).data;
    await eventually(() => expect(existsSync(join(cwd, "ready"))).toBe(true));
    const started = startedBy(hub.pid).map((entry) => entry.pid);
    await finish(hub, pid);
    await ended(...started);
    expect(readFileSync(join(cwd, "data.txt"), "utf8")).toBe("saved");
  });
});

test.each([false, true])("a debugged program has time to save at hub_stop (paused: %s)", async (paused) => {
  const [hub, cwd] = [await startHub(), scratchFolder()];
  const code = 'trap "echo saved > data.txt; exit" TERM; : > ready; while :; do sleep 0.05; done';
  await hub.call("hub_launch", { command: "/bin/sh", args: ["-c", code], cwd, inspect: "none", debug: true });
  await eventually(() => expect(existsSync(join(cwd, "ready"))).toBe(true));
  if (paused) await hub.call("debugger_interrupt");
  await hub.call("hub_stop");
  expect(readFileSync(join(cwd, "data.txt"), "utf8")).toBe("saved\n");
});

test("the end of a program is told even if its wrapper lives on", async () => {
  const hub = await startHub();
  const command = script("start", '#!/bin/sh\npython3 "$1"\nsleep 600\n');
  const { pid } = (await hub.call("hub_launch", { command, args: [TASKS] })).data;
  process.kill(pid, "SIGKILL");
  await ended(pid);
  expect(await hub.fail("qt_list_windows")).toMatchObject({ code: "APPLICATION_EXITED" });
  expect(startedBy(hub.pid)).toEqual([]);
});

test("arguments and variables reach the program as they are", async () => {
  const hub = await startHub();
  const args = ["two words", "$(touch x)", "", "é\n"];
  const { data } = await hub.call("hub_launch", { command: TASKS, args, env: { GREETING: "a;b" } });
  expect(readFileSync(`/proc/${data.pid}/cmdline`, "utf8").split("\0").slice(2, -1)).toEqual(args);
  expect(variableOf(data.pid, "GREETING")).toBe("a;b");
  expect(await hub.fail("hub_launch", { command: TASKS, args: ["a\0b"] })).toMatchObject({ code: "INVALID_ARGUMENT" });
});

test("hub_attach explains a pid that is gone or has no Qt", async () => {
  const hub = await startHub();
  const plain = spawn("cat");
  onTestFinished(() => void plain.kill());
  expect(await hub.fail("hub_attach", { pid: plain.pid })).toMatchObject({
    code: "LAUNCH_FAILED",
    message: expect.stringMatching(/Qt/),
  });
  expect(isAlive(plain.pid)).toBe(true);
  plain.kill();
  await once(plain, "exit");
  expect(await hub.fail("hub_attach", { pid: plain.pid })).toMatchObject({ code: "LAUNCH_FAILED", stage: "resolve" });
});
