import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { scratchFolder, startHub } from "../../../tests/support/hub.ts";
import { frame, RawClient } from "./raw-client.ts";
import { BINDINGS, launchStage, OFFSCREEN, PATIENTLY, type Stage, sharedOwnStage, startStage } from "./support.ts";

/**
 * Its Block button holds the GUI thread until `release`, and calls only C, so that the handler is the top frame.
 * With `holdGil`, no other Python thread runs meanwhile.
 */
async function blockable(stage: Stage, holdGil = false) {
  const folder = scratchFolder();
  const [entered, released] = [join(folder, "entered"), join(folder, "released")];
  await stage.build(`
    import ctypes, os
    libc = ctypes.${holdGil ? "PyDLL" : "CDLL"}(None)
    def slow_handler():
        open(${JSON.stringify(entered)}, "wb").close()
        ${holdGil ? `libc.system(b"until [ -e ${released} ]; do sleep 0.02; done")` : `while not os.access(${JSON.stringify(released)}, os.F_OK): libc.usleep(5000)`}
        seen.append("Block")
    show(button("Block", slow_handler), button("Other"))`);
  return {
    blocked: () => expect.poll(() => existsSync(entered), PATIENTLY).toBe(true),
    release: () => writeFileSync(released, ""),
  };
}

describe.each(BINDINGS)("deadlines of the bridge on %s", (binding) => {
  const own = sharedOwnStage(binding);
  const open = () => RawClient.open(own().record());

  test("a request that timed out before it started never runs, and the stack shows what was in the way", async () => {
    const { blocked, release } = await blockable(own().stage);
    const [first, second] = [await open(), await open()];
    const other = await second.keyOf("other");
    const blocking = first.request("click", { key: await first.keyOf("block") });
    await blocked();
    expect(await second.request("click", { key: other }, 0.1)).toMatchObject({
      error: { code: "TIMEOUT", started: false },
    });
    expect((await (await open()).result("stack"))[0]).toMatchObject({ function: "slow_handler", file: "scene.py" });
    release();
    expect(await blocking).toMatchObject({ ok: true });
    await second.result("ping");
    expect(await own().stage.get("seen")).toEqual(["Block"]);
  });

  test("nor does one whose client left while the bridge's threads could not run", async () => {
    const { blocked, release } = await blockable(own().stage, true);
    const [first, second] = [await open(), await open()];
    const other = await second.keyOf("other");
    const blocking = first.request("click", { key: await first.keyOf("block") });
    await blocked();
    await new Promise((resolve) =>
      second.socket.end(frame({ id: 1, method: "click", params: { key: other } }), () => resolve(0)),
    );
    release();
    await blocking;
    expect(await second.next()).toMatchObject({ error: { code: "CANCELLED" } });
    expect(await own().stage.get("seen")).toEqual(["Block"]);
  });
});

test("time for which the whole process is stopped does not count", async () => {
  const { stage, record, pid } = await startStage(scratchFolder(), "PyQt6");
  const { blocked, release } = await blockable(stage);
  const client = await RawClient.open(record());
  const reply = client.request("click", { key: await client.keyOf("block") }, 4);
  await blocked();
  process.kill(pid, "SIGSTOP");
  // The stop has to outlast the budget.
  await delay(4_200);
  process.kill(pid, "SIGCONT");
  await (await RawClient.open(record())).result("stack");
  release();
  expect(await reply).toMatchObject({ ok: true });
  expect(await stage.get("seen")).toEqual(["Block"]);
});

test("a freeze is a TIMEOUT with the Python stack, also while the connection is busy, and the application goes on", async () => {
  const hub = await startHub({ args: ["--toolset", "full,debugger:off"] });
  const { stage } = await launchStage(hub, "PySide6", { env: OFFSCREEN });
  const { blocked, release } = await blockable(stage);
  const patient = hub.call("qt_click", { widget_id: "block", timeout_ms: 50_000 });
  await blocked();
  expect(await hub.fail("qt_wait_for", { widget_id: "other", timeout_ms: 2_000 })).toMatchObject({
    code: "TIMEOUT",
    python_stack: [{ function: "slow_handler", file: "scene.py" }, {}, {}],
  });
  release();
  await patient;
  await hub.call("qt_click", { widget_id: "other" });
  expect(await stage.get("seen")).toEqual(["Block", "Other"]);
});

test.each(BINDINGS)(
  "a breakpoint in the middle of typing on %s loses and doubles nothing, with no reconnect",
  async (binding) => {
    const hub = await startHub();
    const { stage, pid } = await launchStage(hub, binding, { env: OFFSCREEN, debug: true });
    await stage.build(`
    import os
    line = named(QLineEdit(), "line")
    line.textEdited.connect(lambda text: text.endswith("!") and os.getpriority(os.PRIO_PROCESS, 0))
    show(line)`);
    const port = await stage.get("sys.modules['pyqt_runtime_mcp.bridge'].PyQtMCPBridge().port");
    const connections = () =>
      readFileSync(`/proc/${pid}/net/tcp`, "utf8").match(
        new RegExp(`:${port.toString(16).toUpperCase()} \\w+:\\w+ 01`, "g"),
      );
    await hub.call("debugger_add_breakpoint", { type: "function", function: "getpriority" });
    const before = connections();
    const text = `stop! ${"and go on ".repeat(10)}`;
    expect((await hub.call("qt_type_text", { widget_id: "line", text })).data).toMatchObject({
      paused: { reason: "breakpoint" },
    });
    expect(await hub.fail("qt_list_windows")).toMatchObject({ code: "APPLICATION_PAUSED" });
    await hub.call("debugger_continue");
    await hub.call("qt_type_text", { widget_id: "line", text: "end" });
    expect(await stage.get("line.text()")).toBe(`${text}end`);
    expect(before).not.toBeNull();
    expect(connections()).toEqual(before);
  },
);
