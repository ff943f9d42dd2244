// From exploring to a replay, on all five builds of the conformance application.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { BUILDS } from "../../../../scripts/lib/builds.ts";
import { sharedHub } from "../../../../tests/support/hub.ts";
import { readJson, run, STORED_FLOW, schemaErrors, writeFlow } from "./support.ts";

const folder = mkdtempSync(join(tmpdir(), "qt-test-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
const hub = sharedHub({ cwd: folder });
const call = async (tool, args = {}) => (await hub().call(tool, args)).data;
const act = (action, args) => call("qt_perform", { action, timeout_ms: 20_000, ...args });
const status = (text) => act("wait_for", { widget_id: "status", text });

describe.each(Object.keys(BUILDS))("%s", (build) => {
  test("what was done by id is saved with locators, and replays", async ({ onTestFinished }) => {
    await call("hub_launch", { ...(await BUILDS[build]()), timeout_ms: 50_000 });
    onTestFinished(async () => void (await call("hub_stop")));
    let outline = "";
    const look = async () => {
      ({ outline } = await hub().call("qt_get_ui_snapshot"));
    };
    const idOf = (pattern) =>
      outline
        .split("\n")
        .findLast((line) => pattern.test(line))
        .split(" ")
        .at(-1);

    await look();
    const name = idOf(/label="Name:"/);
    await act("set_text", { widget_id: name, text: "Ada" });
    await act("type_text", { widget_id: idOf(/#passwordField/), text: "open sesame" });
    await act("click", { widget_id: idOf(/#submitButton/) });
    await status("submitted Ada||11|0|Norway");
    await act("click", { widget_id: idOf(/tab "More"/) });
    const [action] = (await call("qt_list_actions", { text_contains: "New" })).actions;
    await act("trigger_action", { widget_id: action.id });
    await status("new");
    const opener = { action: "click", widget_id: "askButton", timeout_ms: 20_000 };
    await call("qt_learn_effect", { name: "ask", opener, expected_popup: { dismiss: "reject", timeout_ms: 20_000 } });
    await status("rejected");
    await act("click", { widget_id: "toolsButton" });
    await act("set_current_page", { widget_id: "tabs", title: "Form" });
    await act("wait_for", { widget_id: "pinBox" });
    await look();
    await act("click", { widget_id: idOf(/#submitButton/) });
    await status("tool submitted");
    await call("qt_close_window", { window: idOf(/#ToolWindow/), confirm: true });

    const saved = await call("hub_save_flow", { path: `recorded/${build}` });
    expect(saved).toMatchObject({ steps: 16, variables: ["PASSWORD"] });
    expect(readFileSync(saved.path, "utf8")).not.toMatch(/qt:\/\/|sesame|learn_effect/);
    const flow = readJson(saved.path);
    expect(schemaErrors(flow)).toEqual([]);
    expect(flow.steps[0].locator).toEqual({ role: "textbox", label: "Name:" });
    expect(flow.steps[13].locator).toEqual({ object_name: "submitButton", window: "ToolWindow" });
    expect(saved.unverified).toBeUndefined();

    const { code, stdout, stderr } = await run(folder, [saved.path], {
      PASSWORD: "open sesame",
      QT_MCP_CATALOG_DIR: "none",
    });
    expect(code, stdout + stderr).toBe(0);
  });

  test("the stored flow of version 1 passes", async () => {
    const stored = readJson(STORED_FLOW);
    const launch = { ...(await BUILDS[build]()), timeout_ms: 60_000 };
    const file = build === "PyQt6" ? STORED_FLOW : writeFlow(folder, "stored.json", { ...stored, launch });
    const { code, stdout, stderr } = await run(folder, ["--var", "PASSWORD=nine long", file]);
    expect(code, stdout + stderr).toBe(0);
    expect(stdout.match(/^ {2}ok /gm)).toHaveLength(50);
  });
});
