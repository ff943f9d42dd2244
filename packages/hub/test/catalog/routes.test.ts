import { beforeAll, describe, expect, test } from "vitest";
import { sharedHub } from "../../../../tests/support/hub.ts";
import { callerOf, PATIENT, visible } from "./support.ts";

const hub = sharedHub();
const { call, put, go, launch } = callerOf(hub);
const click = (widget_id) => ({ action: "click", widget_id, ...PATIENT });
const page = { object_name: "settingsPage", window: "MainWindow" };
const SETTINGS = {
  steps: [
    {
      action: "click",
      locator: { object_name: "settingsButton", class_name: "QPushButton", window: "MainWindow" },
      after: { locator: page, state: "visible", timeout_ms: 2000 },
    },
  ],
  arrival: { locator: page, state: "active_page" },
  fingerprint: { locator: page },
};
const titles = async () => (await call("qt_list_windows")).windows.map(({ title }) => title).slice(1);
const sweep = () => call("qt_close_windows", { confirm: true, force: true, class_name: "QDialog" });
beforeAll(() => launch());

describe("routes", () => {
  test("a scan reports the controls that it cannot index", async () => {
    const { destinations, ambiguous, unnamed } = await call("qt_catalog_scan");
    expect(destinations).toContain("button:Apply");
    expect(ambiguous).toMatchObject({ count: 2, examples: Array(2).fill(expect.stringContaining("Twice")) });
    expect(unnamed.examples).toContainEqual(expect.stringMatching(/^button qt:/));
  });

  test("a destination behind a tab is shown without a route", async () => {
    expect(await go("deepButton")).toMatchObject({ ok: true, completed: 1 });
    expect(await call("qt_get_widget", { widget_id: "deepButton" })).toMatchObject({ visible: true });
  });

  test("the route hash covers steps, conditions and scope, but not the order of fields", async () => {
    const hashOf = async (entry) => (await put("hashed", entry)).route_hash;
    const [step] = SETTINGS.steps;
    const hashes = [
      await hashOf(SETTINGS),
      await hashOf({ ...SETTINGS, steps: [{ ...step, button: "right" }] }),
      await hashOf({ ...SETTINGS, steps: [{ ...step, after: undefined }] }),
      await hashOf({ ...SETTINGS, arrival: { locator: page, state: "visible" } }),
      await hashOf({ ...SETTINGS, fingerprint: { window: "MainWindow" } }),
    ];
    expect(new Set(hashes).size).toBe(5);
    const reordered = Object.fromEntries(Object.entries(step).reverse());
    expect(await hashOf({ ...SETTINGS, steps: [reordered] })).toBe(hashes[0]);
  });

  test("the arrival hash leaves out labels, values, parents, scroll bars and editors, but not a caption", async () => {
    await put("settings", SETTINGS);
    expect(await go("settings")).toMatchObject({ ok: true, fingerprint: "learned" });
    await call("qt_perform", click("churnButton"));
    expect((await call("qt_find_widgets", { role: "textbox", root: "rows", visible: true })).count).toBe(1);
    expect(await go("settings")).toMatchObject({ ok: true, fingerprint: "matched" });
    await call("qt_perform", click("renameButton"));
    expect(await go("settings", { timeout_ms: 0 })).toMatchObject({
      ok: false,
      error: { added: ["QPushButton Save"], removed: ["QPushButton Apply"] },
    });
    expect((await call("qt_path_check")).needs_repair).toEqual(["settings"]);
    await put("settings", { steps: [], arrival: SETTINGS.arrival }, { repair_from: 1 });
    expect(await go("settings")).toMatchObject({ ok: true, completed: 1, fingerprint: "learned" });
  });

  test("a row is found by its text wherever it has moved", async () => {
    const steps = [click("settingsButton"), { action: "select_model_item", widget_id: "rows", item_text: "two" }];
    await put("row", { steps, arrival: { window: "MainWindow", text: "two", ...PATIENT } });
    expect(await go("row")).toMatchObject({ ok: true });
    await call("qt_batch", { steps: [{ ...steps[1], item_text: "row 5" }, click("reverseButton")] });
    expect(await go("row")).toMatchObject({ ok: true });
  });

  test("an ambiguous step stops the route, and a condition before a step holds it back", async () => {
    await put("twice", { steps: [{ action: "click", locator: { text: "Twice" } }], arrival: visible("MainWindow") });
    expect((await call("qt_path_check", { name: "twice" })).steps).toMatchObject([{ status: "ambiguous" }]);
    expect(await go("twice")).toMatchObject({ ok: false, error: { code: "AMBIGUOUS", candidates: [{}, {}] } });
    const before = { widget_id: "homeButton", state: "disabled", timeout_ms: 0 };
    await put("held", { steps: [{ ...click("helpButton"), before }], arrival: visible("MainWindow") });
    expect(await go("held")).toMatchObject({ ok: false, stage: "before" });
    expect(await titles()).toEqual([]);
  });

  test.each([
    [{ action: "click", widget_id: "qt://widget/1" }, /steps\[0\]\.widget_id: .*runtime id/],
    [{ action: "click", locator: { text: "a", window: "qt://widget/1" } }, /locator\.window: .*runtime id/],
    [{ ...click("a"), skip_if: { locator: { text: "a", root: "qt://widget/1" } } }, /skip_if\.locator\.root/],
    [{ action: "select_model_item", widget_id: "rows", row: 1 }, /Use item_text/],
    [{ action: "click", locator: { role: "row", nth: 1 } }, /row's text/],
    [{ action: "set_current_page", widget_id: "tabs", index: 1 }, /Use title/],
    [{ action: "set_text", widget_id: "a", text: "b" }, /trigger_action/],
    [{ action: "click" }, /steps\[0\]: Name the element/],
    [{ ...click("a"), after: { widget_id: "a", stat: "visible" } }, /"stat"/],
  ])("%j is refused", async (step, message) => {
    const error = await hub().fail("qt_catalog_put", { name: "bad", entry: { steps: [step], arrival: visible("a") } });
    expect(error).toMatchObject({ code: "INVALID_ARGUMENT", message: expect.stringMatching(message) });
    expect((await call("qt_path_check")).routes).not.toContain("bad");
  });

  test("a wrong name, repair or size changes nothing, and a route can be removed", async () => {
    const fail = (args) => hub().fail("qt_catalog_put", { name: "settings", entry: SETTINGS, ...args });
    const before = await call("qt_path_check", { name: "settings" });
    expect(await hub().fail("qt_goto", { name: "setings" })).toMatchObject({
      code: "NOT_FOUND",
      message: expect.stringContaining('"settings"'),
    });
    expect(await fail({ repair_from: 2 })).toMatchObject({ code: "INVALID_ARGUMENT" });
    expect(await fail({ name: "other", repair_from: 0 })).toMatchObject({ code: "NOT_FOUND" });
    expect(
      await fail({ entry: { steps: Array(50).fill(click("a")), arrival: visible("a") }, repair_from: 1 }),
    ).toMatchObject({ code: "INVALID_ARGUMENT" });
    expect(await fail({ entry: { steps: [], arrival: visible("a".repeat(40_000)) } })).toMatchObject({
      code: "INVALID_ARGUMENT",
    });
    expect(await call("qt_path_check", { name: "settings" })).toEqual(before);
    await call("qt_catalog_put", { name: "hashed", remove: true });
    expect((await call("qt_path_check")).routes).not.toContain("hashed");
  });
});

describe("effects", () => {
  const learn = (button, expected_popup) =>
    call("qt_learn_effect", { name: button, opener: click(button), expected_popup: { ...PATIENT, ...expected_popup } });
  const stops = async (step) => {
    const { ok, failed_step, results } = await call("qt_batch", { steps: [step, click("helpButton")] });
    expect({ ok, failed_step, ran: results.length }).toEqual({ ok: false, failed_step: 0, ran: 1 });
    return results[0];
  };

  test("a message box is learned and dismissed, and observed only unless a dismissal is asked for", async () => {
    expect(await learn("helpButton", { class_name: "QMessageBox", title: "Help", dismiss: "ok_button" })).toMatchObject(
      {
        ok: true,
        dismissed: true,
        outcomes: [{ class_name: "QMessageBox", title: "Help", kind: "dialog" }],
      },
    );
    expect(await titles()).toEqual([]);
    expect(await call("qt_use_effect", { name: "helpButton" })).toMatchObject({ ok: true, dismissed: false });
    expect(await titles()).toEqual(["Help"]);
    await sweep();
  });

  test("a window that is shown again, or later, counts as opened", async () => {
    const first = await learn("reuseButton", { dismiss: "reject" });
    const again = await call("qt_use_effect", { name: "reuseButton", dismiss: "accept" });
    expect(again).toMatchObject({ ok: true, dismissed: true, popup: { id: first.popup.id } });
    expect(await learn("lateButton", { dismiss: "reject" })).toMatchObject({
      popup: { title: "Late" },
      dismissed: true,
    });
  });

  test("an opener works inside another dialog's loop, and can name that dialog by class and title", async () => {
    await learn("nestedButton", { title: "Outer" });
    const opener = {
      action: "click",
      locator: { text: "innerButton", window: { class_name: "QDialog", title: "Outer" } },
    };
    const inner = await call("qt_learn_effect", {
      name: "inner",
      opener,
      expected_popup: { dismiss: "ok_button", ...PATIENT },
    });
    expect(inner).toMatchObject({ ok: true, popup: { title: "Inner" }, dismissed: true });
    expect(await titles()).toEqual(["Outer"]);
    await sweep();
  });

  test("a new variant is appended, left open and stops a batch", async () => {
    await learn("varyButton", { class_name: "QMessageBox", dismiss: "ok_button" });
    const use = { action: "use_effect", name: "varyButton", dismiss: "ok_button" };
    expect(await stops({ ...use, timeout_ms: 0 })).toMatchObject({
      status: "new_variant",
      outcomes: [{ title: "Saved" }, { title: "Failed" }],
    });
    expect(await titles()).toEqual(["Failed"]);
    await sweep();
    expect(await call("qt_batch", { steps: [use, use] })).toMatchObject({
      results: [
        { popup: { title: "Failed" }, dismissed: true },
        { popup: { title: "Saved" }, dismissed: true },
      ],
    });
  });

  test("two popups that fit stop a batch, and a title tells one from an unrelated one", async () => {
    const step = {
      action: "learn_effect",
      name: "two",
      opener: click("twoButton"),
      expected_popup: { dismiss: "reject" },
    };
    expect(await stops(step)).toMatchObject({ status: "ambiguous", outcomes: [], others: [{}, {}] });
    await sweep();
    expect(await learn("mixedButton", { title: "Wanted", dismiss: "reject" })).toMatchObject({
      ok: true,
      others: [{ title: "Unrelated" }],
    });
    expect(await titles()).toEqual(["Unrelated"]);
    await sweep();
  });

  test.each(["reject", "ok_button"])("a failed %s stops a batch", async (dismiss) => {
    await learn("stubbornButton", {});
    await sweep();
    const step = { action: "use_effect", name: "stubbornButton", dismiss, timeout_ms: 100 };
    expect(await stops(step)).toMatchObject({ status: "dismissal_failed", dismissed: false });
    await sweep();
  });

  test("an opener with a runtime id is refused before it runs", async () => {
    const { id } = await call("qt_get_widget", { widget_id: "helpButton" });
    expect(await hub().fail("qt_learn_effect", { name: "id", opener: click(id) })).toMatchObject({
      code: "INVALID_ARGUMENT",
    });
    expect(await titles()).toEqual([]);
  });
});

test("a crash on the way is told as a crash, and does not mark the route", async () => {
  await put("crash", { steps: [click("quitButton")], arrival: visible("MainWindow") });
  expect(await hub().fail("qt_goto", { name: "crash" })).toMatchObject({ code: "APPLICATION_EXITED", exit_code: 3 });
  await call("hub_restart", { timeout_ms: 50_000 });
  expect(await call("qt_path_check", { name: "crash" })).toMatchObject({ needs_repair: false });
});
