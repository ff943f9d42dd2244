// The probe frees neither the messages that it records nor what it builds to read an object.
import { expect, onTestFinished, test } from "vitest";
import { startHub } from "../../../tests/support/hub.ts";
import { readRows } from "../src/probe/models.ts";
import { firstQuickWindow, operation, startProbed } from "./support/probed.ts";
import { fixture, OFFSCREEN, until } from "./support/scenes.ts";

const PATIENT = { timeout_ms: 50_000 };

test("a flood of messages is told, with a setting that keeps QML warnings and spares the probe", async () => {
  const hub = await startHub();
  const launch = (env) => hub.call("hub_launch", { command: fixture("flood.qml"), env, ...PATIENT });
  const click = (text) => hub.call("qt_click", { locator: { text }, ...PATIENT });
  await launch(OFFSCREEN);
  const replies = [await click("Flood")];
  await until(
    async () => replies.push(await hub.call("qt_get_logs", { limit: 1 })),
    () => replies.some(({ text }) => text.includes("probe_memory")),
  );
  const { message } = replies.flatMap(({ data }) => data.events ?? []).find(({ type }) => type === "probe_memory");
  await hub.call("hub_stop");

  await launch({ ...OFFSCREEN, ...JSON.parse(/\{.*\}/.exec(message)[0]) });
  await click("Fault");
  const { data } = await until(
    () => hub.call("qt_get_logs", { contains: "missing is not defined" }),
    (answer) => answer.data.entries.length > 0,
  );
  expect(data).toMatchObject({
    entries: [{ level: "warning", line: 9 }],
    incomplete: expect.stringContaining("records no messages"),
  });
});

test("a reply tells when the probe has piled up memory", async () => {
  const hub = await startHub();
  await hub.call("hub_launch", { command: fixture("cells.qml"), args: ["--", "900"], env: OFFSCREEN, ...PATIENT });
  let reads = 0;
  const { data } = await until(
    () => hub.call("gammaray_list_quick_items", { max_tokens: 500_000 }),
    ({ data }) => ++reads > 20 || "events" in data,
  );
  expect(reads).toBeGreaterThan(5);
  expect(data.events).toEqual([{ type: "probe_memory", message: expect.stringContaining("restart") }]);
});

test("a running QML timer leaves no objects behind", async () => {
  const { probe, stop } = await startProbed(fixture("ticking.qml"));
  onTestFinished(stop);
  const { window } = await firstQuickWindow(probe);
  const ticks = async () =>
    Number((await probe.objects.read(window.address, ["ticks"], operation)).values.get("ticks").text);
  const objects = async () =>
    (await readRows(probe.connection, "ObjectList", { columns: [], limit: 0 }, operation)).total;
  const [start, before] = [await ticks(), await objects()];
  await until(ticks, (count) => count > start + 50);
  expect(await objects()).toBeLessThan(before + 25);
});
