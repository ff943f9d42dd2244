import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder, sharedHub } from "../../../../tests/support/hub.ts";
import {
  armProgram,
  background,
  counterProgram,
  debug,
  debuggerServer,
  EVENTUALLY,
  end,
  expectRunningFree,
  firmwareProgram,
  isGone,
  mark,
  serve,
  serveFirmware,
  WAIT,
} from "../support.ts";
import { type Configuration, validate } from "./checks.ts";

const hub = sharedHub(debuggerServer(["--readable-ranges", "0x20000000-0x2000ffff"]));
const scale = mark("counter.c", "scale");

const open = (args: object) => debug(hub(), { ...args, ...WAIT }, [{ ...scale, one_shot: true }]);
const ends = (pid = 0) => expect.poll(() => isGone(pid), EVENTUALLY).toBe(true);

async function openRemote(executable: string, server: Awaited<ReturnType<typeof serve>>, extended_remote = false) {
  onTestFinished(() => end(server.child));
  return open({ executable, remote_channel: server.channel, extended_remote });
}

const CONFIGURATIONS: Configuration[] = [
  {
    name: "local",
    async open() {
      const d = await open({ executable: await counterProgram() });
      return { d, afterStop: () => ends(d.report.pid) };
    },
  },
  {
    name: "attach",
    async open() {
      const { id } = await background(await counterProgram());
      return { d: await open({ pid: id }), afterStop: () => expectRunningFree(id) };
    },
  },
  {
    name: "core",
    async open() {
      const executable = await counterProgram();
      const core = join(scratchFolder(), "a dump $(x)");
      const dump = [`break counter.c:${scale.line}`, "run", "gcore core", `shell mv core '${core}'`];
      execFileSync("gdb", ["-nx", "-batch", ...dump.flatMap((command) => ["-ex", command]), executable], {
        cwd: scratchFolder(),
        stdio: "ignore",
      });
      return { d: await debug(hub(), { executable, core, ...WAIT }) };
    },
  },
  {
    name: "gdbserver",
    async open() {
      const executable = await counterProgram();
      const server = await serve("gdbserver", (port) => [`127.0.0.1:${port}`, executable]);
      return { d: await openRemote(executable, server), afterStop: () => ends(server.child.pid) };
    },
  },
  {
    name: "gdbserver-extended",
    async open() {
      const server = await serve("gdbserver", (port) => ["--multi", `127.0.0.1:${port}`]);
      const d = await openRemote(await counterProgram(), server, true);
      const pid = Number(/(\d+)\./.exec((await d.call("get_threads")).threads[0].target_id)?.[1]);
      expect(isGone(pid)).toBe(false);
      return { d, afterStop: () => ends(pid) };
    },
  },
  {
    name: "qemu-user",
    lacks: ["interrupts"],
    async open() {
      const executable = await armProgram();
      return { d: await openRemote(executable, await serve("qemu-arm", (port) => ["-g", String(port), executable])) };
    },
  },
  {
    name: "cortex-m",
    lacks: ["exit"],
    async open() {
      const executable = await firmwareProgram();
      const server = await serveFirmware(executable);
      // The board is still there, and runs on into a new session's breakpoint.
      const afterStop = async () => expect((await openRemote(executable, server)).report.stop).toMatchObject(scale);
      return { d: await openRemote(executable, server), afterStop };
    },
  },
];

test.for(CONFIGURATIONS)("every operation on $name", validate);
