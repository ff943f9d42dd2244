import { expect, test } from "vitest";
import type { Session } from "../session.ts";

export function automation(ui: Session) {
  test("a wait sees a change that comes while it waits", async () => {
    await ui.tab("Controls");
    await ui.call("qt_wait_for", { widget_id: "lockedButton", state: "disabled" });
    const enabled = ui.call("qt_wait_for", { widget_id: "lockedButton", state: "enabled" });
    const checked = ui.call("qt_wait_for", { widget_id: "unlockBox", name: "checked", value: "true" });
    await ui.click("unlockBox");
    expect((await enabled).data).toMatchObject({ state: "enabled" });
    expect((await checked).data).toMatchObject({ state: "property", value: true });
    await ui.click("unlockBox");
  });

  test("waits know hidden from missing", async () => {
    await ui.tab("Controls");
    expect(await ui.data("qt_wait_for", { widget_id: "farButton", state: "exists" })).toMatchObject({ visible: false });
    expect(await ui.data("qt_wait_for", { widget_id: "farButton", state: "hidden" })).toHaveProperty("id");
    expect(await ui.data("qt_wait_for", { widget_id: "nothing", state: "hidden" })).toMatchObject({ exists: false });
    expect((await ui.fail("qt_wait_for", { widget_id: "farButton", state: "destroyed", timeout_ms: 0 })).code).toBe(
      "TIMEOUT",
    );
  });

  test("a wait that fails says what it saw", async () => {
    expect(await ui.fail("qt_wait_for", { widget_id: "serialField", text: "Z-9", timeout_ms: 50 })).toMatchObject({
      code: "TIMEOUT",
      message: expect.stringContaining('"A-1"'),
    });
    const missing = await ui.fail("qt_wait_for", { widget_id: "countButon", timeout_ms: 0 });
    expect(missing).toMatchObject({
      code: "TIMEOUT",
      nearest: expect.arrayContaining([expect.stringContaining("#countButton")]),
    });
  });

  test("a batch acts, waits, reads and captures", async () => {
    const { data, images } = await ui.call("qt_batch", {
      steps: [
        { action: "set_current_page", widget_id: "tabs", title: "Controls" },
        { action: "set_value", widget_id: "volumeSlider", value: 55, timeout_ms: 30_000 },
        { action: "wait_for", widget_id: "status", text: "volume 55", timeout_ms: 30_000 },
        { action: "get_property", widget_id: "volumeSlider", name: "value" },
        { action: "capture", widget_id: "pad" },
      ],
    });
    expect(data).toMatchObject({
      completed: 5,
      results: [{ index: 1 }, { value: 55 }, { text: "volume 55" }, { value: 55 }, { width: 200, height: 60 }],
    });
    expect(images).toHaveLength(1);
  });

  test("a batch stops at a failure, and says how far it got", async () => {
    await ui.tab("Controls");
    const volume = (value: number) => ({ action: "set_value", widget_id: "volumeSlider", value });
    const steps = [volume(10), { action: "click", widget_id: "lockedButton", timeout_ms: 0 }, volume(20)];
    expect(await ui.fail("qt_batch", { steps })).toMatchObject({
      code: "NOT_ACTIONABLE",
      failed_step: 1,
      completed: 1,
      results: [{ value: 10 }],
    });
    await ui.status("volume 10");
    const { data } = await ui.hub().call("qt_batch", { steps, stop_on_error: false });
    expect(data).toMatchObject({ ok: false, completed: 2, failed_step: 1 });
    await ui.status("volume 20");
  });
}
