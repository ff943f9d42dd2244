import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { inProject, scratchFolder, sharedHub, type TestHub } from "../../../tests/support/hub.ts";

export const BINDINGS = ["PyQt5", "PyQt6", "PySide6"] as const;
export const FUZZ_RUNS = Number(process.env.FUZZ_RUNS ?? 150);
export const PACKAGE = inProject("dist", "python");
export const STAGE = inProject("packages/pyqt-adapter/test/fixtures/stage.py");
export const OFFSCREEN = { QT_QPA_PLATFORM: "offscreen" };
/** For waits that only a fault can exhaust. */
export const PATIENTLY = { timeout: 60_000, interval: 10 };

/** Removes the indentation that a program has only because it stands in a test. */
export function dedent(code: string) {
  const indent = /^\n( *)/.exec(code)?.[1]?.length ?? 0;
  return code
    .split("\n")
    .map((line) => line.slice(indent))
    .join("\n");
}

export function writeScript(code: string, folder = scratchFolder(), name = "main.py") {
  writeFileSync(join(folder, name), dedent(code), { mode: 0o755 });
  return join(folder, name);
}

/** A whole program with one button, which turns its own text into "Done". */
export function tinyProgram(binding: string, { before = "", after = "app.exec()" } = {}) {
  return [
    dedent(before),
    `from ${binding} import QtCore, QtWidgets`,
    'app = QtWidgets.QApplication(["tiny"])',
    'button = QtWidgets.QPushButton("Go")',
    'button.clicked.connect(lambda: button.setText("Done"))',
    "button.show()",
    dedent(after),
  ].join("\n");
}

/** The test's own line to fixtures/stage.py. */
export class Stage {
  constructor(readonly socket: string) {}

  /** Replaces all windows with those that the code builds. */
  build(code: string) {
    return this.#send({ code: dedent(code), fresh: true });
  }

  run(code: string) {
    return this.#send({ code: dedent(code) });
  }

  get(expression: string) {
    return this.#send({ code: expression, value: true });
  }

  async #send(request: object) {
    const socket = connect(this.socket);
    socket.write(`${JSON.stringify(request)}\n`);
    const { value, error } = JSON.parse(await text(socket));
    if (error) throw new Error(error);
    return value;
  }
}

export async function launchStage(hub: TestHub, binding: string, launch: object = {}) {
  const stage = new Stage(join(mkdtempSync(join(hub.temp, "stage-")), "socket"));
  const { data } = await hub.call("hub_launch", {
    command: STAGE,
    args: [binding, stage.socket],
    inspect: "pyqt",
    ...launch,
  });
  return { stage, app: data.app as string, pid: data.pid as number };
}

/** One hub and one stage for the enclosing `describe`. */
export function sharedStage(binding: string, launch: object = {}) {
  const hub = sharedHub();
  let stage: Stage;
  beforeAll(async () => {
    ({ stage } = await launchStage(hub(), binding, launch));
  });
  const call = async (name: string, args: object = {}) => (await hub().call(name, args)).data;
  return {
    hub,
    call,
    fail: (name: string, args: object = {}) => hub().fail(name, args),
    find: async (locator: object) => (await call("qt_find_widgets", locator)).widgets,
    build: (code: string) => stage.build(code),
    run: (code: string) => stage.run(code),
    get: (expression: string) => stage.get(expression),
  };
}

export function pythonEnvironment(temp: string, env: object = {}) {
  return {
    PATH: process.env.PATH,
    LANG: "C.UTF-8",
    TMPDIR: temp,
    XDG_RUNTIME_DIR: temp,
    PYTHONPATH: PACKAGE,
    ...OFFSCREEN,
    ...env,
  };
}

export function runProgram(program: string, args: string[], env: NodeJS.ProcessEnv) {
  return new Promise<{ stdout: string; stderr: string; status: unknown }>((resolve) => {
    execFile(program, args, { env }, (error, stdout, stderr) =>
      resolve({ stdout, stderr, status: error?.signal ?? error?.code ?? 0 }),
    );
  });
}

/** Runs a program to its end, with the bridge's package importable. */
export function runPython(code: string, env: object = {}, temp = scratchFolder()) {
  return runProgram("python3", [writeScript(code, temp)], pythonEnvironment(temp, env));
}

export async function kill(child: ChildProcess, signal: NodeJS.Signals = "SIGKILL") {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}

export const INSTALL = "import pyqt_runtime_mcp; bridge = pyqt_runtime_mcp.install_pyqt_mcp(app)";

async function spawnStage(temp: string, binding: string, prelude: string, runner: string[]) {
  const stage = new Stage(join(mkdtempSync(join(temp, "stage-")), "socket"));
  const [program, ...args] = [...runner, "python3", STAGE, binding, stage.socket, prelude];
  const child = spawn(program, args, { env: pythonEnvironment(temp), stdio: ["ignore", "pipe", "pipe"] });
  const stderr = text(child.stderr);
  await Promise.race([once(child.stdout, "data"), stderr.then((output) => Promise.reject(new Error(output)))]);
  const pid: number = await stage.get("__import__('os').getpid()");
  const recordPath = join(temp, "pyqt-runtime-mcp", "bridges", `${pid}.json`);
  return { stage, child, pid, stderr, recordPath, record: () => JSON.parse(readFileSync(recordPath, "utf8")) };
}
export type OwnStage = Awaited<ReturnType<typeof spawnStage>>;

/** A stage that no hub started, for the current test. `runner` goes in front of its command line. */
export async function startStage(temp: string, binding: string, { prelude = INSTALL, runner = [] as string[] } = {}) {
  const own = await spawnStage(temp, binding, prelude, runner);
  onTestFinished(() => kill(own.child, runner.length > 0 ? "SIGTERM" : "SIGKILL"));
  return own;
}

/** The same for the enclosing `describe`. */
export function sharedOwnStage(binding: string) {
  const temp = mkdtempSync(join(tmpdir(), "qt-test-"));
  let own: OwnStage;
  beforeAll(async () => {
    own = await spawnStage(temp, binding, INSTALL, []);
  });
  afterAll(async () => {
    await kill(own.child);
    rmSync(temp, { recursive: true });
  });
  return () => own;
}
