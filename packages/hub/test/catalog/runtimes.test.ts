// Routes and effects on all five builds of the conformance application.
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { BUILDS } from "../../../../scripts/lib/builds.ts";
import { sharedHub } from "../../../../tests/support/hub.ts";
import { callerOf, PATIENT, visible } from "./support.ts";

const tab = (title) => ({ action: "set_current_page", widget_id: "tabs", title, ...PATIENT });
const click = (widget_id, more = {}) => ({ action: "click", widget_id, ...PATIENT, ...more });
const status = (text) => ({ widget_id: "status", text, ...PATIENT });

describe.each(Object.keys(BUILDS))("%s", (build) => {
  const hub = sharedHub();
  const { call, put, go } = callerOf(hub);
  const onTab = (title) => call("qt_perform", tab(title));
  const expectStatus = (text) => call("qt_wait_for", status(text));
  const titles = async () => (await call("qt_list_windows")).windows.map(({ title }) => title);
  beforeAll(async () => {
    await call("hub_launch", { ...(await BUILDS[build]()), timeout_ms: 50_000 });
  });

  test("a scan indexes named controls, hidden ones too, and touches none", async () => {
    const scan = await call("qt_catalog_scan");
    expect(scan.destinations).toEqual(
      expect.arrayContaining(["submitButton", "secretButton", "itemList", "textbox:Name:"]),
    );
    expect(scan.destinations).not.toContain("status");
    expect(scan.destinations.filter((name) => name.includes("Item "))).toEqual([]);
    await expectStatus("ready");
    expect(await call("qt_path_check", { name: "secretButton" })).toMatchObject({ status: "resolved", visible: false });
    expect(await go("submitButton", PATIENT)).toMatchObject({ ok: true, completed: 0 });
    expect(await go("secretButton", { timeout_ms: 0 })).toMatchObject({
      ok: false,
      message: expect.stringContaining("Teach"),
    });
  });

  test("elements are described compactly unless more is asked for, and their ids cannot be stored", async () => {
    const describeAll = async (more) => [
      (await call("qt_find_widgets", { object_name: "submitButton", ...more })).widgets[0],
      await call("qt_locate", { locator: { object_name: "submitButton" }, ...more }),
      await call("qt_get_widget", { widget_id: "submitButton", ...more }),
    ];
    const compact = await describeAll({});
    expect(compact.map(({ text, rect }) => [text, rect])).toEqual(Array(3).fill(["Submit", undefined]));
    for (const { rect } of await describeAll({ compact: false })) expect(rect.width).toBeGreaterThan(0);
    const entry = { steps: [click(compact[0].id)], arrival: visible("tabs") };
    expect(await hub().fail("qt_catalog_put", { name: "by id", entry })).toMatchObject({ code: "INVALID_ARGUMENT" });
  });

  test("a route takes every kind of step", async () => {
    await put("tour", {
      steps: [
        { action: "trigger_action", text: "File > New", after: status("new"), ...PATIENT },
        { action: "open_menu", text: "File > Recent", ...PATIENT },
        { action: "click", locator: { role: "menuitem", text: "Second" }, after: status("recent second"), ...PATIENT },
        { ...tab("Controls"), before: visible("tabs") },
        { action: "click", locator: { accessible_name: "Counter", window: { title: "Conformance" } }, ...PATIENT },
        { action: "wait_for", ...status("count 1") },
        tab("Data"),
        {
          action: "select_model_item",
          widget_id: "itemList",
          item_text: "Item 7",
          after: status("selected Item 7"),
          ...PATIENT,
        },
        tab("More"),
        { action: "set_current_page", page_locator: { object_name: "secondPage" }, ...PATIENT },
      ],
      arrival: { locator: { object_name: "secondPage", window: "MainWindow" }, state: "active_page", ...PATIENT },
    });
    expect(await go("tour")).toMatchObject({ ok: true, completed: 10 });
  });

  test("a check sees only what exists, and following resolves each step in its turn", async () => {
    await put("tools", {
      steps: [
        tab("More"),
        click("toolsButton", { skip_if: { window: "Tools", state: "visible" } }),
        {
          action: "click",
          locator: { text: "Submit", role: "button", window: { object_name: "ToolWindow" } },
          ...PATIENT,
        },
      ],
      arrival: status("tool submitted"),
    });
    expect(await call("qt_path_check", { name: "tools" })).toMatchObject({
      arrived: false,
      needs_repair: false,
      steps: [{ status: "resolved" }, { status: "resolved", would_skip: false }, { status: "unresolved" }],
    });
    expect(await titles()).toEqual(["Conformance"]);
    expect(await go("tools")).toMatchObject({ ok: true, completed: 3 });
    expect(await go("tools")).toMatchObject({ ok: true, skipped: [1] });
    await call("qt_close_window", { window: "Tools", confirm: true });
  });

  test("the fingerprint is learned, ignores data and geometry, and notices a new control", async () => {
    const arrival = { widget_id: "controlsPage", state: "active_page", ...PATIENT };
    await put("controls", { steps: [tab("Controls")], arrival, fingerprint: { widget_id: "controlsPage" } });
    const first = await go("controls");
    expect(first).toMatchObject({ ok: true, fingerprint: "learned" });
    await call("qt_set_text", { widget_id: "notesField", text: "other data", ...PATIENT });
    await call("qt_set_checked", { widget_id: "unlockBox", ...PATIENT });
    await call("qt_resize_window", { window: "MainWindow", width: 700, height: 500 });
    expect(await go("controls")).toMatchObject({ ok: true, fingerprint: "matched", arrival_hash: first.arrival_hash });

    await call("qt_batch", { steps: [click("revealButton"), { action: "wait_for", ...visible("secretButton") }] });
    expect(await go("controls", { timeout_ms: 0 })).toMatchObject({
      ok: false,
      completed: 1,
      stage: "fingerprint",
      needs_repair: true,
      error: { added: [expect.stringContaining("secretButton")], removed: [] },
    });
    expect(await call("qt_path_check", { name: "controls" })).toMatchObject({
      needs_repair: true,
      fingerprint: "differs",
    });
  });

  test("a restart follows a saved route, whose fingerprint holds in the new run", async () => {
    const { route } = await call("hub_restart", { route: "controls", timeout_ms: 50_000 });
    expect(route).toMatchObject({ ok: true, fingerprint: "matched" });
    expect(await call("qt_path_check", { name: "controls" })).toMatchObject({ needs_repair: false, arrived: true });
  });

  test("a failed step is not retried, and a repair keeps the steps before it", async () => {
    const after = { widget_id: "status", text: "never", timeout_ms: 100 };
    await put("count", {
      steps: [tab("Controls"), click("countButton", { after }), click("doomedButton")],
      arrival: status("?"),
    });
    expect(await go("count")).toMatchObject({
      ok: false,
      completed: 1,
      failed_step: 1,
      stage: "after",
      error: { code: "TIMEOUT", message: expect.stringContaining("count 1") },
    });
    await expectStatus("count 1");
    expect(await call("qt_path_check", { name: "count" })).toMatchObject({ needs_repair: true, repair_from: 1 });

    expect(
      await put("count", { steps: [click("countButton")], arrival: status("count 2") }, { repair_from: 1 }),
    ).toMatchObject({ steps: 2 });
    await onTab("Form");
    expect(await go("count")).toMatchObject({ ok: true, completed: 2 });
  });

  test("arrival is verified apart from the steps", async () => {
    await put("astray", { steps: [tab("Form")], arrival: { ...visible("dataPage"), timeout_ms: 0 } });
    expect(await go("astray")).toMatchObject({ ok: false, completed: 1, stage: "arrival" });
  });

  test("an effect that only observes leaves its dialog open, which blocks a route", async () => {
    await onTab("More");
    const expected_popup = { title: "Question", ...PATIENT };
    expect(
      await call("qt_learn_effect", { name: "more/ask", opener: click("askButton"), expected_popup }),
    ).toMatchObject({
      ok: true,
      status: "observed",
      dismissed: false,
      outcomes: [{ title: "Question", kind: "dialog" }],
    });
    await put("warn", { steps: [click("warnButton", { timeout_ms: 0 })], arrival: visible("morePage") });
    expect(await go("warn")).toMatchObject({ ok: false, failed_step: 0, error: { code: "NOT_ACTIONABLE" } });
    await call("qt_perform", { action: "dismiss", window: "Question", how: "reject", ...PATIENT });
    await expectStatus("rejected");
  });

  test.each([
    ["accept", "accepted"],
    ["reject", "rejected"],
    ["ok_button", "accepted"],
  ])("one batch follows a route and reuses an opener with %s", async (dismiss, said) => {
    await put("more", { steps: [tab("More")], arrival: visible("morePage") });
    const steps = [
      tab("Form"),
      { action: "follow_route", name: "more" },
      { action: "use_effect", name: "more/ask", dismiss },
      { action: "wait_for", ...status(said) },
    ];
    const batch = await call("qt_batch", { steps });
    expect(batch).toMatchObject({ ok: true, results: [{}, { ok: true }, { dismissed: true }, {}] });
    expect(await titles()).toEqual(["Conformance"]);
  });

  test("a new variant is remembered, and dismissed only from its second time on", async () => {
    const expected_popup = { title: "Help", dismiss: "reject", timeout_ms: 1_000 };
    expect(await call("qt_learn_effect", { name: "help", opener: click("askButton"), expected_popup })).toMatchObject({
      ok: false,
      status: "new_variant",
      outcomes: [{ title: "Question" }],
    });
    expect(await titles()).toContain("Question");
    await call("qt_perform", click("cancelButton"));
    await call("qt_wait_for", { window: "Question", state: "hidden", ...PATIENT });
    expect(await call("qt_use_effect", { name: "help", dismiss: "reject", ...PATIENT })).toMatchObject({
      dismissed: true,
    });
  });

  test("no popup is a success only where that is allowed, and never for a system dialog", async () => {
    const learn = (expected_popup, more = {}) =>
      call("qt_learn_effect", { name: "quiet", opener: click("warnButton"), expected_popup, ...more });
    expect(await learn({ timeout_ms: 50 })).toMatchObject({ ok: false, status: "none" });
    expect(await learn({ timeout_ms: 50 }, { allow_none: true })).toMatchObject({ ok: true, status: "none" });
    expect(await learn({ kind: "system", timeout_ms: 50 }, { allow_none: true })).toMatchObject({
      ok: false,
      status: "system_unobserved",
    });
  });

  test("the file holds locators and outcomes, and no runtime id", async () => {
    const { path, schema_version } = await call("qt_path_check");
    expect(schema_version).toBe("1.0");
    const bytes = readFileSync(path, "latin1");
    expect(bytes).toContain("askButton");
    expect(bytes).not.toContain("qt://");
    expect(bytes).not.toContain("Page three");
  });
});
