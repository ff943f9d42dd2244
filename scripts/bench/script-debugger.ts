// What the Python debugger costs a running program, beside debugpy, and a script's step beside gdb's.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { freePort } from "../../tests/support/ports.ts";
import { HubClient, PROJECT } from "../lib/client.ts";
import { compile } from "../lib/compile.ts";
import { lineOf } from "../lib/examples.ts";
import { figure, interleave, report, time } from "./measure.ts";

const LOOP_ROUNDS = 25;
const STEP_ROUNDS = 40;
const RETRY_MS = 20;
const OFFSCREEN = { QT_QPA_PLATFORM: "offscreen", PYTHONDONTWRITEBYTECODE: "1" };
const WAIT = { wait_for_completion: true, timeout_ms: 50_000 };

type Place = { file: string; line: number };

function mark(path: string, name: string): Place {
  const file = join(PROJECT, path);
  return { file, line: lineOf(file, `@${name}`) };
}

const HOT = mark("scripts/bench/stopping/subject.py", "hot");
const COLD = mark("scripts/bench/stopping/elsewhere.py", "cold");
const folder = mkdtempSync(join(tmpdir(), "qt-bench-"));
const hubs: HubClient[] = [];
const children: ChildProcess[] = [];
let sockets = 0;

function newSocket(): string {
  return join(folder, String(++sockets));
}

async function reach(address: { path: string } | { host: string; port: number }): Promise<Socket> {
  for (; ; await pause(RETRY_MS)) {
    const socket = connect(address);
    if (await once(socket, "connect").catch(() => undefined)) return socket;
  }
}

/** The subject's CPU time for one loop. */
function loopAt(path: string): () => Promise<number> {
  return async () => Number(await text(await reach({ path })));
}

async function newHub(): Promise<HubClient> {
  const hub = await HubClient.start({ env: OFFSCREEN });
  hubs.push(hub);
  return hub;
}

function python(before: string[] = []): string {
  const path = newSocket();
  children.push(
    spawn("python3", [...before, HOT.file, path], { env: { ...process.env, ...OFFSCREEN }, stdio: "ignore" }),
  );
  return path;
}

async function underHub(breakpoint?: Place): Promise<string> {
  const [hub, path] = [await newHub(), newSocket()];
  await hub.call("hub_launch", { command: HOT.file, args: [path] });
  if (breakpoint && (await hub.call("debugger_add_breakpoint", breakpoint)).data.pending) throw new Error("Not set.");
  return path;
}

async function underDebugpy(breakpoint?: Place): Promise<string> {
  const address = { host: "127.0.0.1", port: await freePort() };
  const path = python(["-m", "debugpy", "--listen", `${address.host}:${address.port}`, "--wait-for-client"]);
  const socket = (await reach(address)).unref().on("error", () => undefined);
  let [seq, received] = [0, ""];
  socket.on("data", (chunk: Buffer) => {
    received += chunk.toString();
  });
  async function request(command: string, args: object, until: RegExp): Promise<void> {
    const body = JSON.stringify({ seq: ++seq, type: "request", command, arguments: args });
    socket.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    while (!until.test(received)) await once(socket, "data");
  }
  await request("initialize", { adapterID: "bench" }, /"command": "initialize"/);
  await request("attach", { justMyCode: true }, /"event": "initialized"/);
  if (breakpoint) {
    const places = { source: { path: breakpoint.file }, breakpoints: [{ line: breakpoint.line }] };
    await request("setBreakpoints", places, /"verified": true/);
  }
  await request("configurationDone", {}, /"command": "configurationDone"/);
  return path;
}

async function running(): Promise<void> {
  const cases = [
    { name: "with no breakpoint", breakpoint: undefined, atMost: 1.02 },
    { name: "with a breakpoint in another file", breakpoint: COLD, atMost: 1.05 },
    { name: "with a breakpoint in the hot function", breakpoint: HOT, atMost: 1.5 },
  ];
  const paths = [python()];
  for (const { breakpoint } of cases) paths.push(await underHub(breakpoint), await underDebugpy(breakpoint));
  const [alone = 0, ...times] = await interleave(LOOP_ROUNDS, paths.map(loopAt));
  for (const [index, { name, atMost }] of cases.entries()) {
    const [ours = 0, theirs = 0] = times.slice(2 * index);
    const detail = `${figure(ours)} ms against ${figure(alone)} ms; debugpy ${figure(theirs / alone)}×`;
    report({ name: `A Python loop of calls ${name}`, value: ours / alone, unit: "×", goal: { atMost }, detail });
  }
}

async function stepping(): Promise<void> {
  const [native, inPython, inQml] = [await newHub(), await newHub(), await newHub()];
  const source = mark("packages/creator-debug-adapter/test/fixtures/stepping.cpp", "first");
  await native.call("debugger_add_breakpoint", source);
  await native.call("debugger_start", { executable: await compile(source.file, { packages: ["Qt6Core"] }), ...WAIT });
  await inPython.call("debugger_add_breakpoint", {
    ...mark("scripts/bench/stopping/subject.py", "step"),
    one_shot: true,
  });
  await inPython.call("hub_launch", { command: HOT.file, args: [newSocket()] });
  await inPython.call("qt_click", { locator: { text: "Step" } });
  const qml = mark("scripts/bench/stopping/subject.qml", "step");
  await inQml.call("debugger_add_breakpoint", { ...qml, one_shot: true });
  await inQml.call("hub_launch", { command: qml.file, debug: true, timeout_ms: 50_000 });

  const steppers = [native, inPython, inQml].map((hub) => () => {
    return time(async () => {
      const reply = await hub.call("debugger_step_over", { ...WAIT, include_variables: true });
      if (!reply.text.includes("Groceries")) throw new Error(`Wrong locals: ${reply.text}`);
    });
  });
  const [gdb = 0, ...scripts] = await interleave(STEP_ROUNDS, steppers);
  for (const [index, language] of ["Python", "QML"].entries()) {
    const elapsed = scripts[index] ?? 0;
    const detail = `${figure(elapsed)} ms against ${figure(gdb)} ms`;
    const name = `A ${language} step with 17 locals, against gdb's`;
    report({ name, value: elapsed / gdb, unit: "×", goal: { atMost: 2 }, detail });
  }
}

try {
  await running();
  await stepping();
} finally {
  for (const child of children) child.kill();
  await Promise.all(hubs.map((hub) => hub.close()));
  rmSync(folder, { recursive: true, force: true });
}
