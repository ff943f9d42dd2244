// The ways in that need no preloading: the CMake target, the generic plugin, and a tunnel.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { TASKS } from "../../../scripts/lib/examples.ts";
import { inProject, scratchFolder, startHub } from "../../../tests/support/hub.ts";
import { eventually } from "../../../tests/support/processes.ts";
import {
  bridgeLibrariesIn,
  expectDrivable,
  fixture,
  OFFSCREEN,
  PATIENT,
  script,
  startProgram,
  tiny,
} from "./support.ts";

const BUILD = inProject("node_modules/.cache/linked-bridge");
const LINKED = join(BUILD, "build/tiny");

// From a copy that keeps the times of unchanged files, so that a later run compiles only what has changed.
beforeAll(() => {
  const sources = join(BUILD, "sources");
  for (const name of readdirSync(inProject("dist/native"), { recursive: true }).filter((path) => path.includes("."))) {
    const [text, copy] = [readFileSync(inProject("dist/native", name)), join(sources, name)];
    mkdirSync(join(copy, ".."), { recursive: true });
    if (!existsSync(copy) || !readFileSync(copy).equals(text)) writeFileSync(copy, text);
  }
  execFileSync("cmake", ["-S", fixture("linked"), "-B", join(BUILD, "build"), `-DBRIDGE=${sources}`]);
  execFileSync("cmake", ["--build", join(BUILD, "build"), "--target", "tiny", "qt-mcp-plugin"]);
}, 600_000);

test.each([
  ["without a compiler", () => ({ PATH: scratchFolder(), QT_MCP_BRIDGE_CACHE: scratchFolder() })],
  ["where a second bridge could be had", () => ({})],
])("a program with the bridge linked in is launched %s", async (_where, env) => {
  const hub = await startHub({ env: { ...OFFSCREEN, ...env() } });
  const { data } = await hub.call("hub_launch", { command: LINKED, ...PATIENT });
  expect(data.drivers).toEqual(["native"]);
  await expectDrivable(hub);
  expect(bridgeLibrariesIn(data.pid)).toEqual([]);
});

test("the generic plugin starts the bridge, but not in a Python program", async () => {
  const hub = await startHub({ env: { ...OFFSCREEN, QT_MCP_BRIDGE_PLUGIN: join(BUILD, "build") } });
  const { pid } = (await hub.call("hub_launch", { command: await tiny(), ...PATIENT })).data;
  await expectDrivable(hub);
  expect(readFileSync(`/proc/${pid}/maps`, "utf8")).toContain("generic/libqt-mcp-plugin.so");
  const { data } = await hub.call("hub_launch", { command: script('python3 "$1"'), args: [TASKS], ...PATIENT });
  await hub.call("qt_list_windows", { app: data.app });
  expect((await hub.call("hub_status")).data.apps.map(({ drivers }) => drivers)).toEqual([["native"], ["pyqt"]]);
});

/** Forwards a port of its own, as `ssh -L` does. */
async function tunnelTo(port: number) {
  const server = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const socket of [near, far])
      socket.on("error", () => undefined).on("close", () => [near, far].forEach((end) => void end.destroy()));
    near.pipe(far).pipe(near);
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `127.0.0.1:${server.address().port}`;
}

test("hub_attach joins a device's program through a tunnel, with a copy of its record", async () => {
  const [hub, device] = [await startHub(), scratchFolder()];
  const program = await startProgram(LINKED, [], { TMPDIR: device, QT_MCP_BRIDGE_PORT: "0" });
  const record = await eventually(() => JSON.parse(readFileSync(join(device, "pyqt-runtime-mcp/bridge.json"), "utf8")));
  const address = await tunnelTo(record.port);
  const token_file = join(scratchFolder(), "bridge.json");
  const refusal = async (args) => (await hub.fail("hub_attach", { address, token_file, ...args })).message;

  expect(await refusal({})).toContain("cannot be read");
  writeFileSync(token_file, record.token);
  expect(await refusal({})).toContain("is not a bridge's record");
  writeFileSync(token_file, JSON.stringify({ ...record, token: "of an earlier run" }));
  expect(await refusal({})).toContain("copy the file again");
  expect(await refusal({ address: "no port" })).toContain("ssh -L");
  expect(await refusal({ pid: program.pid })).toContain("either pid");
  expect((await hub.call("hub_status")).data.apps).toEqual([]);

  writeFileSync(token_file, `\uFEFF${JSON.stringify(record, null, 2).replaceAll("\n", "\r\n")}`);
  const { data } = await hub.call("hub_attach", { address, token_file });
  expect(data).toMatchObject({ drivers: ["native"], windows: [{ class_name: "QPushButton" }] });
  expect((await hub.call("hub_attach", { address, token_file })).data.app).toBe(data.app);
  await expectDrivable(hub);
  // The device's pid means nothing here.
  expect((await hub.call("hub_status")).data.apps).toEqual([expect.not.objectContaining({ pid: expect.anything() })]);
  expect((await hub.call("qt_get_logs")).data.incomplete).toContain("cannot read");
  program.kill();
  await eventually(async () => expect((await hub.call("hub_status")).data.apps).toEqual([]));
});

test("a linked bridge stays off unless it is asked for", async () => {
  const temp = scratchFolder();
  await startProgram(LINKED, [], { TMPDIR: temp });
  expect(readdirSync(temp)).not.toContain("pyqt-runtime-mcp");
});
