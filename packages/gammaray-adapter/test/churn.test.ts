import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { startHub } from "../../../tests/support/hub.ts";
import { CHURN, randomRun } from "./support/random-run.ts";
import { until } from "./support/scenes.ts";

test("a scene that creates and destroys items every 16 ms survives a random run of the tools", async () => {
  const hub = await startHub();
  const { app } = (await hub.call("hub_launch", { command: CHURN, display: "headless" })).data;
  const { succeeded } = await randomRun(hub, String(app), 4, 90);
  expect(succeeded.size).toBeGreaterThan(8);

  await hub.call("gammaray_set_slow_mode", { enabled: false });
  expect((await hub.call("gammaray_get_node_vertices", { widget_id: "steady" })).data.vertex_count).toBe(4);
  for (const tool of ["gammaray_list_quick_items", "gammaray_list_scenegraph_nodes"]) {
    const { data } = await until(
      () => hub.call(tool, { window: "Churn" }),
      (answer) => "incomplete" in answer.data,
    );
    expect(data.incomplete).toContain("changed during the walk");
  }
});

test("render modes and changes of window hurt no application that has a render thread and the default heap", async () => {
  const hub = await startHub();
  const env = { QSG_RENDER_LOOP: "threaded", GLIBC_TUNABLES: "" };
  await hub.call("hub_launch", { command: CHURN, display: "headless", env });
  for (let round = 0; round < 15; round++) {
    await hub.attempt("gammaray_list_quick_items", { window: "Passing" });
    await hub.call("gammaray_set_render_mode", { window: "Churn", mode: "normal" });
  }
});

async function launchRestless(intervalMs: number) {
  const hub = await startHub();
  const command = fileURLToPath(new URL("fixtures/restless.qml", import.meta.url));
  await hub.call("hub_launch", { command, args: ["--", `${intervalMs}`], display: "headless" });
  return hub;
}

test("a window is not taken for gone while another object keeps changing its parent", async () => {
  const hub = await launchRestless(16);
  for (let round = 0; round < 300; round++) {
    expect((await hub.call("gammaray_list_quick_windows")).data.windows).toMatchObject([{ title: "Restless" }]);
  }
});

test("nor is the element of a click", async () => {
  const hub = await launchRestless(300);
  for (let round = 0; round < 20; round++) {
    expect((await hub.call("qt_click", { widget_id: "steady", timeout_ms: 50_000 })).data.ok).toBe(true);
  }
});
