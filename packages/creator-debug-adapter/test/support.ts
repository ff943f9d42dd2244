import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { compile, type HubClient, inProject, programPath } from "../../../tests/support/hub.ts";
import { freePort } from "../../../tests/support/ports.ts";

export const fixture = (name: string) => inProject("packages/creator-debug-adapter/test/fixtures", name);

/** Options for a server with the debugger alone, which needs no display. */
export const debuggerServer = (args: string[] = [], env: Record<string, string> = {}) => ({
  program: programPath("qt-mcp-debugger"),
  args,
  env: { QT_QPA_PLATFORM: "offscreen", ...env },
});

/** Waits long, since only a hang should end a wait. */
export const WAIT = { wait_for_completion: true, timeout_ms: 50_000 };
export const EVENTUALLY = { timeout: 60_000, interval: 20 };

/** The place of an `@name` comment in a fixture. */
export function mark(source: string, name: string) {
  const file = fixture(source);
  const index = readFileSync(file, "utf8")
    .split("\n")
    .findIndex((text) => new RegExp(`@${name}\\b`).test(text));
  if (index < 0) throw new Error(`${source} has no @${name}`);
  return { file, line: index + 1 };
}

export const casesProgram = () => compile(fixture("cases.cpp"), { flags: ["-g3", "-pthread"] });
export const counterProgram = () => compile(fixture("counter.c"), { compiler: "gcc", flags: ["-g3"] });
export const armProgram = () =>
  compile(fixture("counter.c"), { compiler: "arm-linux-gnueabihf-gcc", flags: ["-static"] });
export const firmwareProgram = () =>
  compile(fixture("counter.c"), {
    compiler: "arm-none-eabi-gcc",
    flags: ["-DFIRMWARE", "-mcpu=cortex-m3", "-mthumb", "-nostdlib", "-T", fixture("firmware.ld")],
  });

/** The debugger tools of a server, without their prefix, for one application or the only one. */
export class Debugger {
  constructor(
    readonly hub: HubClient,
    readonly app?: string,
  ) {}

  // biome-ignore lint/suspicious/noExplicitAny: tests look into replies freely
  async call(tool: string, args: object = {}): Promise<any> {
    return (await this.hub.call(`debugger_${tool}`, this.#complete(tool, args))).data;
  }

  attempt(tool: string, args: object = {}) {
    return this.hub.attempt(`debugger_${tool}`, this.#complete(tool, args));
  }

  fail(tool: string, args: object = {}) {
    return this.hub.fail(`debugger_${tool}`, this.#complete(tool, args));
  }

  /** Runs an operation to its completion. */
  async run(tool: string, args: object = {}) {
    const report = await this.call(tool, { ...args, ...WAIT });
    expect(report, JSON.stringify(report)).toMatchObject({ status: "completed" });
    return report;
  }

  /** The locals' display values by name. */
  async locals(args: object = {}): Promise<Record<string, string>> {
    const { variables } = await this.call("get_variables", args);
    return Object.fromEntries(variables.map(({ name, display_value }) => [name, display_value]));
  }

  async value(expression: string): Promise<string> {
    return (await this.call("evaluate_expression", { expression })).value;
  }

  // A loaded machine can take longer than the default to answer.
  #complete(tool: string, args: object) {
    const timed = /^get_(variables?|call_stack|registers)$|^read_memory$/.test(tool);
    return { app: this.app, ...(timed && { timeout_ms: 50_000 }), ...args };
  }
}

/** Starts a session that ends with the test. */
export async function debug(hub: HubClient, args: object, breakpoints: object[] = []) {
  for (const breakpoint of breakpoints) await hub.call("debugger_add_breakpoint", breakpoint);
  const report = await new Debugger(hub).call("start", args);
  onTestFinished(async () => void (await hub.attempt("hub_stop", { app: report.app })));
  return Object.assign(new Debugger(hub, report.app), { report });
}

export async function debugCase(hub: HubClient, mode: string[], ...marks: string[]) {
  const breakpoints = marks.map((name) => mark("cases.cpp", name));
  return debug(hub, { executable: await casesProgram(), arguments: mode, ...WAIT }, breakpoints);
}

export async function end(child: ChildProcess) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill("SIGKILL");
  await once(child, "exit");
}

/** A process that ends with the test. */
export async function background(program: string, args: string[] = []) {
  // gdbserver can interrupt only the leader of a process group.
  const child = spawn(program, args, { stdio: "ignore", detached: true });
  onTestFinished(() => end(child));
  await once(child, "spawn");
  return Object.assign(child, { id: child.pid ?? 0 });
}

export function processField(pid: number, name: string) {
  try {
    return new RegExp(`^${name}:\\s+(\\S+)`, "m").exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  } catch {
    return undefined;
  }
}

export const isGone = (pid: number) => [undefined, "Z", "X"].includes(processField(pid, "State"));

export async function expectRunningFree(pid: number) {
  await expect.poll(() => processField(pid, "TracerPid"), EVENTUALLY).toBe("0");
  const switches = () => ["voluntary", "nonvoluntary"].map((kind) => processField(pid, `${kind}_ctxt_switches`)).join();
  for (let round = 0; round < 3; round++) await expect.poll(switches, EVENTUALLY).not.toBe(switches());
  expect(["R", "S"]).toContain(processField(pid, "State"));
}

function isListening(port: number) {
  const entry = new RegExp(`:${port.toString(16).toUpperCase().padStart(4, "0")} [0-9A-F:]+ 0A `);
  return ["tcp", "tcp6"].some((table) => entry.test(readFileSync(`/proc/net/${table}`, "utf8")));
}

/** Starts a GDB server. The caller ends it. */
export async function serve(program: string, argsFor: (port: number) => string[]) {
  // gdbserver and qemu-user listen on every interface.
  if (process.env.QT_MCP_LAB === undefined) throw new Error("Run this test in the lab's private network: scripts/lab.");
  const port = await freePort();
  const child = spawn(program, argsFor(port), { stdio: "ignore" });
  await expect.poll(() => isListening(port), EVENTUALLY).toBe(true);
  return { child, port, channel: `127.0.0.1:${port}` };
}

export const serveFirmware = (firmware: string) =>
  serve("qemu-system-arm", (port) => [
    ...["-M", "mps2-an385", "-display", "none", "-serial", "none", "-monitor", "none", "-nic", "none"],
    ...["-kernel", firmware, "-S", "-gdb", `tcp:127.0.0.1:${port}`],
  ]);
