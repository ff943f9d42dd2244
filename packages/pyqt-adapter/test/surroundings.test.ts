// What Windows and the other package of the same name do to a Python application.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startHub } from "../../../tests/support/hub.ts";
import { eventually } from "../../../tests/support/processes.ts";
import { OFFSCREEN } from "./support.ts";

test("a bridge of PyPI's package is named as such, for as long as it answers", async () => {
  // The handshake that its README describes.
  const server = createServer((socket) => {
    const body = JSON.stringify({ ok: true, protocol: "pyqt-mcp/1", port: server.address().port });
    socket
      .on("error", () => undefined)
      .once("data", () => socket.end(`\0\0\0${String.fromCharCode(body.length)}${body}`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const hub = await startHub();
  mkdirSync(join(hub.temp, "pyqt-runtime-mcp"), { recursive: true });
  writeFileSync(join(hub.temp, "pyqt-runtime-mcp/bridge.json"), JSON.stringify({ port: server.address().port }));
  expect((await hub.fail("qt_list_windows")).message).toMatch(/PyPI's pyqt-runtime-mcp.*pip uninstall/);
  expect((await hub.call("hub_status")).data.problems).toHaveLength(1);
  await once(server.close(), "close");
  expect((await hub.fail("qt_list_windows")).message).not.toContain("PyPI");
});

test("printing any text is safe, whatever encoding Python would choose", async () => {
  const hub = await startHub({ env: { PYTHONIOENCODING: "cp1252" } });
  const args = ["-uc", "print('\\u2713 \\udc80'); import time; time.sleep(600)"];
  await hub.call("hub_launch", { command: "python3", args, inspect: "none", env: OFFSCREEN });
  await eventually(async () => expect((await hub.call("qt_get_logs", { source: "stdout" })).text).toContain("✓ "));
});
