// The two set-up procedures of docs/embedded.md, step by step, and what can go wrong with a remote target.
import { once } from "node:events";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratchFolder, sharedHub, startHub } from "../../../tests/support/hub.ts";
import { freePort } from "../../../tests/support/ports.ts";
import {
  armProgram,
  background,
  casesProgram,
  counterProgram,
  Debugger,
  debug,
  debuggerServer,
  EVENTUALLY,
  end,
  expectRunningFree,
  firmwareProgram,
  fixture,
  mark,
  serve,
  serveFirmware,
  WAIT,
} from "./support.ts";

const RAM = "0x20000000-0x2001ffff";
const UART = 0x40004000;
const hub = sharedHub(debuggerServer());
const work = mark("counter.c", "work");

async function owned<T extends Awaited<ReturnType<typeof serve>>>(starting: Promise<T>) {
  const server = await starting;
  onTestFinished(() => end(server.child));
  return server;
}

const gdbserver = (...args: string[]) => owned(serve("gdbserver", (port) => [`:${port}`, ...args]));
const capability = async (d: Debugger, name: string) =>
  (await d.call("get_capabilities")).capabilities.find((entry) => entry.name === name);

function kitFile(text: string) {
  const file = join(scratchFolder(), "kits.json");
  writeFileSync(file, text);
  return file;
}

/** Stands between gdb and a server, and lists the address of every memory packet. */
async function tap(port: number) {
  let sent = "";
  const server = createServer({ noDelay: true }, (gdb) => {
    const target = connect({ port, host: "127.0.0.1", noDelay: true });
    gdb.on("data", (chunk) => {
      sent += chunk.toString("latin1");
    });
    for (const socket of [gdb, target]) socket.on("error", () => undefined);
    gdb.pipe(target).pipe(gdb);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return {
    channel: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    accesses: () => [...sent.matchAll(/\$[mMxX]([0-9a-f]+),/g)].map(([, address]) => Number.parseInt(address, 16)),
  };
}

describe("embedded Linux", () => {
  test.for([
    ["gdbserver", counterProgram, /x86-64|aarch64/],
    ["qemu-arm", armProgram, /^arm/],
  ] as const)("the procedure with %s", async ([program, build, architecture]) => {
    const executable = await build();
    const server = await (program === "gdbserver"
      ? gdbserver(executable)
      : owned(serve(program, (port) => ["-g", String(port), executable])));
    // As an editor on Windows saves it.
    const kits = kitFile(
      '\uFEFF{\r\n  // the board\r\n  "Device": {"debugger": "gdb-multiarch", "sysroot": "/"},\r\n}\r\n',
    );
    const own = await startHub(debuggerServer([], { QT_MCP_KITS: kits }));
    // qemu-user ignores interrupts, so its target must stop by itself first.
    const first = program === "qemu-arm" ? { break_at_main: true, ...WAIT } : {};
    const d = await debug(own, { executable, remote_channel: server.channel, kit: "device", ...first });

    expect((await d.call("get_capabilities")).environment).toMatchObject({
      target_architecture: expect.stringMatching(architecture),
      target_os: "Linux",
      target_kind: "process",
      connection_type: "remote_server",
      remote_channel: server.channel,
      debugger_executable: expect.stringMatching(/gdb-multiarch$/),
    });
    if (program === "gdbserver") await d.run("interrupt");
    await d.call("add_breakpoint", work);
    await d.run("continue");
    expect((await d.call("get_thread_stacks")).threads).toMatchObject([{ frames: [work, { function: "main" }] }]);
    expect(await d.locals()).toMatchObject({ origin: "{x = 3, y = 4}" });
    expect(await capability(d, "memory_read")).toMatchObject({ status: "available", permission: "granted" });
  });

  test("a breakpoint can be set while the target runs, with no stop of its own", async () => {
    const executable = await counterProgram();
    const d = await debug(hub(), { executable, remote_channel: (await gdbserver(executable)).channel });
    await d.call("add_breakpoint", work);
    const report = await d.call("wait_for_operation", { operation_id: d.report.operation_id, timeout_ms: 50_000 });
    expect(report).toMatchObject({ stop: { reason: "breakpoint", ...work }, context: { stop_id: 1 } });
  });

  test("a process that gdbserver attached to runs on", async () => {
    const executable = await counterProgram();
    const { id } = await background(executable);
    const server = await owned(serve("gdbserver", (port) => ["--attach", `:${port}`, String(id)]));
    const d = await debug(hub(), { executable, remote_channel: server.channel }, [{ ...work, condition: "round < 0" }]);
    await d.call("stop");
    await expectRunningFree(id);
  });

  test("a kit maps sources and names the program on the device, whose arguments stay text", async () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, "my src"));
    writeFileSync(
      join(folder, "my src/cases.cpp"),
      `\uFEFF${readFileSync(fixture("cases.cpp"), "utf8").replaceAll("\n", "\r\n")}`,
    );
    copyFileSync(await casesProgram(), join(folder, "deployed"));
    const kit = {
      source_map: { [dirname(fixture("cases.cpp"))]: "my src" },
      remote_executable: join(folder, "deployed"),
    };
    writeFileSync(join(folder, "kits.json"), JSON.stringify({ device: kit }));
    const own = await startHub(debuggerServer(["--kits", join(folder, "kits.json")]));
    const server = await owned(serve("gdbserver", (port) => ["--multi", `:${port}`]));
    const texts = [`$(touch ${folder}/ran)`, `\`touch ${folder}/ran\``, `;touch ${folder}/ran`, "a 'b"];
    const start = { remote_channel: server.channel, extended_remote: true, kit: "device", break_at_main: true };
    const d = await debug(own, { executable: await casesProgram(), arguments: texts, ...start, ...WAIT });

    expect(d.report.stop.file).toBe(join(folder, "my src/cases.cpp"));
    expect(d.report.stop.source.join()).toMatch(/^[^\r]*int main[^\r]*$/);
    const argv = await Promise.all([0, 1, 2, 3, 4].map((index) => d.value(`argv[${index}]`)));
    expect(argv).toEqual([join(folder, "deployed"), ...texts]);
    expect(readdirSync(folder)).not.toContain("ran");
  });
});

describe("bare metal", () => {
  test("the procedure", async () => {
    const own = await startHub(debuggerServer(["--readable-ranges", RAM]));
    const executable = await firmwareProgram();
    const { port } = await owned(serveFirmware(executable));
    const d = await debug(own, { executable, remote_channel: `localhost:${port}` });
    expect(await capability(d, "memory_read")).toMatchObject({
      exposed: true,
      backend_support: "supported",
      permission: "restricted",
      permission_reason: expect.stringContaining(RAM),
      status: "invalid_state",
    });
    await d.run("interrupt");
    const [pc, sp] = (await d.call("get_registers", { names: ["pc", "sp"] })).registers;
    expect([pc, sp]).toMatchObject([{ bit_width: 32 }, { value: expect.stringMatching(/^0x200[01]/) }]);
    expect(await d.call("read_memory", { address: sp.value, length: 16 })).toMatchObject({
      access: "allowed_range",
      bytes_read: 16,
    });
    expect((await d.call("get_capabilities")).environment).toMatchObject({
      target_kind: "unknown",
      target_os: "unknown",
    });
  });

  /** Tries every way of reaching the UART, and returns the packets that left RAM and flash. */
  async function strayAccesses(args: string[], start = {}) {
    const executable = await firmwareProgram();
    const { channel, accesses } = await tap((await owned(serveFirmware(executable))).port);
    const own = await startHub(debuggerServer(args));
    const uart = mark("counter.c", "uart");
    const d = await debug(own, { executable, remote_channel: channel, ...start, ...WAIT }, [uart]);
    await d.call("add_watch_expression", { expression: `*(int *)${UART}` });
    const answers = {
      memory: await d.attempt("read_memory", { address: UART, length: 4 }),
      expression: await d.attempt("evaluate_expression", { expression: "*uart" }),
      write: await d.attempt("set_variable", { iname: "watch.0", value: "65" }),
      variables: await d.locals({ include_watchers: true }),
    };
    for (const name of ["uart", "uart_text", "uart_point"]) {
      await d.attempt("get_variable", { iname: `local.${name}` });
      await d.attempt("set_display_format", { iname: `local.${name}`, format: 12 });
    }
    await d.call("add_breakpoint", { ...work, condition: `*(int *)${UART} == 7` });
    await d.call("add_breakpoint", { type: "watchAddress", address: UART });
    await d.run("continue");
    expect(accesses().length).toBeGreaterThan(0);
    return { d, answers, stray: accesses().filter((address) => address > 0x2001ffff) };
  }

  test("the packet trace sees peripheral reads where the policy allows them", async () => {
    const { answers, stray } = await strayAccesses(["--memory-access", "ANY"]);
    expect(answers.memory.data).toMatchObject({ access: "any_memory", bytes_read: 4 });
    expect(stray).toContain(UART);
  });

  test("no expression, variable, watch or condition touches a peripheral", async () => {
    const kits = kitFile(JSON.stringify({ board: { target: "bare_metal", readable_ranges: [RAM, "0x100-0x10f"] } }));
    const { d, answers, stray } = await strayAccesses(["--kits", kits, "--max-read-bytes", "16"], { kit: "board" });
    expect(stray).toEqual([]);
    expect(answers.memory.data.error).toMatchObject({
      code: "PERMISSION_DENIED",
      message: expect.stringContaining(RAM),
    });
    expect(answers.expression.data.error).toMatchObject({ code: "PERMISSION_DENIED" });
    expect(answers.write.isError).toBe(true);
    expect(answers.variables).toMatchObject({ uart: "0x40004000", [`*(int *)${UART}`]: "<unreadable>" });
    expect((await d.call("get_capabilities")).environment).toMatchObject({ target_kind: "bare_metal" });
    // The limit applies first, and then the read must lie inside one range.
    expect(await d.call("read_memory", { address: "0x2001fff0", length: 999 })).toMatchObject({
      next_address: "0x20020000",
    });
    expect(await d.fail("read_memory", { address: "0x2001fff1", length: 16 })).toMatchObject({
      code: "PERMISSION_DENIED",
    });
  });

  test("with no ranges, nothing but the code is read", async () => {
    const { d, stray } = await strayAccesses([]);
    expect(stray).toEqual([]);
    expect(await capability(d, "memory_read")).toMatchObject({ status: "permission_denied", permission: "denied" });
    expect(await d.fail("read_memory", { address: "0x20000000", length: 4 })).toMatchObject({
      code: "PERMISSION_DENIED",
    });
  });
});

describe("bad input", () => {
  test("a refused connection and a wrong architecture", async () => {
    const d = new Debugger(hub());
    const executable = await counterProgram();
    expect(await d.fail("start", { executable, remote_channel: `127.0.0.1:${await freePort()}` })).toMatchObject({
      code: "LAUNCH_FAILED",
      message: expect.stringContaining("Connection refused"),
    });
    const mismatches = [
      [executable, await owned(serveFirmware(await firmwareProgram()))],
      [await armProgram(), await gdbserver(executable)],
    ] as const;
    for (const [program, { channel }] of mismatches) {
      expect(await d.fail("start", { executable: program, remote_channel: channel })).toMatchObject({
        code: "LAUNCH_FAILED",
        message: expect.stringContaining("architecture"),
      });
    }
    expect(await d.call("get_status")).toMatchObject({ has_session: false });
  });

  test.for([true, false])("a dropped connection ends the session (running: %s)", async (running) => {
    const executable = await counterProgram();
    const server = await gdbserver(executable);
    const d = await debug(hub(), { executable, remote_channel: server.channel, break_at_main: true, ...WAIT });
    const resumed = running && (await d.call("continue"));
    await end(server.child);
    const { operation_id } = resumed || (await d.call("continue"));
    expect(await d.call("wait_for_operation", { operation_id, timeout_ms: 50_000 })).toMatchObject({
      status: "failed",
    });
    await expect
      .poll(() => d.call("get_status"), EVENTUALLY)
      .toMatchObject({
        has_session: false,
        last_session: { message: expect.stringContaining(`connection to ${server.channel} was lost`) },
      });
  });

  test("a bad kit file names its fault", async () => {
    const file = kitFile("");
    const d = new Debugger(await startHub(debuggerServer(["--kits", file])));
    const executable = await counterProgram();
    for (const [text, message] of [
      ['{\n"a": }', /ValueExpected in line 2/],
      ['{"a": {"sysrot": "/"}}', /sysrot/],
      ['{"a": {"sysroot": "/\\nshell true"}}', /a.sysroot: must be one line/],
      ['{"a": {"readable_ranges": "0x20-0x10"}}', /not a range/],
      ['{"a": {"debugger": "no-such-gdb"}}', /no no-such-gdb/],
      ['{"b": {}}', /no kit "a". It has: b/],
    ] as const) {
      writeFileSync(file, text);
      expect(await d.fail("start", { executable, kit: "a" })).toMatchObject({
        message: expect.stringMatching(message),
      });
    }
  });
});
