// Under the probe's heap setting, glibc keeps some blocks for each message until the bridge releases them.
import { join } from "node:path";
import { environmentOf } from "@qt-mcp-hub/protocol";
import { expect, test } from "vitest";
import { residentMegabytes } from "../../scripts/bench/measure.ts";
import { PROJECT } from "../../scripts/lib/client.ts";
import { startHub } from "../support/hub.ts";

const BURST = join(PROJECT, "tests/faults/fixtures/burst.qml");

test.each([
  ["QML", { command: BURST }],
  ["QML in Python", { command: join(PROJECT, "tests/conformance/apps/qml/run.py"), args: ["PyQt6", BURST] }],
])("%s stays its size through a burst of 70,000 messages", async (_name, request) => {
  const hub = await startHub();
  const { pid } = (await hub.call("hub_launch", { ...request, display: "headless", timeout_ms: 50_000 })).data;
  expect(environmentOf(pid).GLIBC_TUNABLES).toContain("tcache_count");
  async function sizeAfter(messages) {
    await hub.call("qt_click", { locator: { role: "button", text: `${messages}` }, timeout_ms: 50_000 });
    const { entries } = (await hub.call("qt_get_logs", { limit: 5 })).data;
    expect(entries.map(({ message }) => message).join()).toContain(`QML warning ${messages - 1}`);
    return residentMegabytes(pid);
  }
  const before = await sizeAfter(5000);
  expect((await sizeAfter(70_000)) - before).toBeLessThan(3);
});
