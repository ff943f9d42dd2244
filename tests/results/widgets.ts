// The hub_* and qt_* tools, on Python, where they are quickest.
import { BUILDS } from "../../scripts/lib/builds.ts";
import { inProject } from "../support/hub.ts";

const on = (widget_id, args = {}) => ({ widget_id, ...args });
const REGION = { x: 30, y: 50, width: 40, height: 40 };

async function looking(call) {
  await call("qt_get_application_info");
  await call("qt_list_windows");
  await call("qt_get_widget_tree", { max_tokens: 100 });
  await call("qt_get_ui_snapshot");
  for (const compact of [true, false]) {
    await call("qt_find_widgets", { role: "textbox", limit: 2, compact });
    await call("qt_locate", on("submitButton", { compact }));
    await call("qt_get_widget", on("submitButton", { compact }));
  }
  await call("qt_find_widgets", { text: "Submt" });
  await call("qt_get_layout", on("formPage"));
  await call("qt_get_geometry", on("submitButton"));
  await call("qt_list_properties", on("status", { contains: "text" }));
  await call("qt_get_property", on("status", { name: "text" }));
  await call("qt_list_signals", on("submitButton"));
  await call("qt_list_actions");
  await call("qt_capture_window");
  await call("qt_capture_widget", on("status"));
  await call("qt_capture_region", REGION);
  await call("qt_capture_screen_region", REGION);
  await call("qt_capture_sections", { sections: [on("status", { label: "status" })] });
  await call("qt_visual_snapshot");
  await call("qt_show_debug_overlay");
  await call("qt_hide_debug_overlay");
}

async function acting(call) {
  await call("qt_set_text", { locator: { label: "Name" }, text: "Ada" });
  await call("qt_set_focus", on("passwordField"));
  await call("qt_type_text", { locator: { label: "Email" }, text: "a" });
  await call("qt_key_press", { locator: { label: "Email" }, key: "Backspace" });
  await call("qt_set_value", { locator: { label: "Age" }, value: 36 });
  await call("qt_select_combobox", { locator: { label: "Country" }, text: "Japan" });
  await call("qt_watch_signal", on("submitButton", { signal: "pressed" }));
  await call("qt_click", on("submitButton"));
  await call("qt_wait_for", on("status", { text_contains: "submitted" }));
  await call("qt_wait_for", on("nothing", { state: "destroyed" }));
  await call("qt_get_event_log");
  await call("qt_get_ui_changes");
  await call("qt_set_current_page", on("tabs", { title: "Controls" }));
  await call("qt_set_checked", on("unlockBox"));
  await call("qt_move_mouse", on("pad"));
  await call("qt_double_click", on("pad"));
  await call("qt_perform", on("pad", { action: "wheel" }));
  await call("qt_batch", { steps: [on("countButton", { action: "click" })], compact: false });
  await call("qt_batch", { steps: [on("nothing", { action: "click", timeout_ms: 0 })], stop_on_error: false });
  await call("qt_set_property", on("countButton", { name: "text", value: "Tally" }));
  await call("qt_set_stylesheet", on("status", { stylesheet: "color: red" }));
  await call("qt_get_stylesheet", on("status"));
  await call("qt_trigger_action", on("wrapAction"));
  await call("qt_open_menu", { text: "File" });
  await call("qt_click", { locator: { role: "menuitem", text: "New" } });
}

async function models(call) {
  await call("qt_set_current_page", on("tabs", { title: "Data" }));
  await call("qt_query_model", on("itemList", { limit: 2 }));
  await call("qt_select_model_item", on("itemList", { row: 1 }));
  await call("qt_scroll_to_model_item", on("itemList", { row: 100 }));
  await call("qt_set_model_item", on("planetTable", { row: 0, column: 1, value: "5" }));
  await call("qt_expand_model_item", on("foodTree", { row: 0 }));
  await call("qt_query_model", on("foodTree"));
  await call("qt_query_model", on("foodTree", { parent: [0] }));
}

async function windows(call) {
  await call("qt_set_current_page", on("tabs", { title: "More" }));
  await call("qt_click", on("warnButton"));
  await call("qt_get_logs", { contains: "conformance w" });
  await call("qt_set_property", on("status", { name: "maximumWidth", value: 5 }));
  await call("qt_analyze_layout", on("status"));
  await call("qt_move_window", { x: 30, y: 50 });
  await call("qt_resize_window", { width: 800, height: 600 });
  await call("qt_activate_window");
  for (const close of ["qt_close_window", "qt_close_windows"]) {
    await call("qt_click", on("toolsButton"));
    await call("qt_wait_for", { window: "Tools" });
    await call(close, { confirm: true, ...(close === "qt_close_window" && { window: "Tools" }) });
  }
}

async function catalog(call) {
  await call("hub_launch", { command: inProject("packages/hub/test/catalog/fixtures/settings.py") });
  const page = on("settingsPage");
  const entry = { steps: [on("settingsButton", { action: "click", skip_if: page })], arrival: page, fingerprint: page };
  await call("qt_catalog_put", { name: "settings", entry });
  await call("qt_goto", { name: "settings" });
  await call("qt_goto", { name: "settings" });
  await call("qt_catalog_scan");
  await call("qt_path_check");
  await call("qt_path_check", { name: "settings" });
  const opener = on("helpButton", { action: "click" });
  await call("qt_learn_effect", { name: "help", opener, expected_popup: { dismiss: "ok_button", timeout_ms: 50_000 } });
  await call("qt_use_effect", { name: "help", dismiss: "ok_button" });
  const nowhere = on("nothing", { action: "click", timeout_ms: 0 });
  await call("qt_catalog_put", { name: "broken", entry: { steps: [nowhere], arrival: page } });
  await call("qt_goto", { name: "broken", timeout_ms: undefined });
  await call("hub_restart", { route: "settings" });
  await call("hub_stop");
}

export async function widgetsTour(call) {
  await call("hub_launch", await BUILDS.PyQt6());
  await call("hub_status");
  for (const part of [looking, acting, models, windows]) await part(call);
  await call("hub_save_flow", { path: "tour" });
  await call("hub_stop");
  await catalog(call);

  await call("hub_launch", { command: inProject("tests/results/fixtures/raising.py") });
  await call("qt_click", { locator: { text: "Raise" } });
  await call("qt_get_exceptions");
  await call("hub_stop");

  await call("hub_launch", { command: inProject("examples/stutters/stutters.py") });
  await call("qt_profile", { steps: [{ action: "click", locator: { text: "Sleep" } }] });
  await call("hub_reload");
  await call("hub_stop");
  await call("hub_open_inspector");
}
