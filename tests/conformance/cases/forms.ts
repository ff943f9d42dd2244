import { expect, test } from "vitest";
import { tokens } from "../../../scripts/bench/measure.ts";
import type { Session } from "../session.ts";

const field = (label: string) => ({ locator: { label } });

export function forms(ui: Session) {
  test("fills five fields, submits and verifies in at most 600 tokens of replies", async () => {
    await ui.tab("Form");
    const answers = [
      await ui.call("qt_set_text", { ...field("Name"), text: "Ada Lovelace" }),
      await ui.call("qt_set_text", { ...field("Email"), text: "ada@example.org" }),
      await ui.call("qt_set_text", { ...field("Password"), text: "hunter2" }),
      await ui.call("qt_set_value", { ...field("Age"), value: "36" }),
      await ui.call("qt_select_combobox", { ...field("Country"), text: "Japan" }),
      await ui.call("qt_click", { locator: { role: "button", text: "Submit" } }),
      await ui.status("submitted Ada Lovelace|ada@example.org|7|36|Japan"),
    ];
    expect(answers.slice(0, 5).map(({ data }) => data.text ?? data.value)).toEqual([
      "Ada Lovelace",
      "ada@example.org",
      "********",
      36,
      "Japan",
    ]);
    expect(tokens(answers.map(({ text }) => text).join("\n"))).toBeLessThanOrEqual(600);
  });

  test("a password shows nowhere, and cannot be guessed at", async () => {
    const target = { widget_id: "passwordField" };
    await ui.call("qt_watch_signal", { ...target, signal: "textChanged" });
    const answers = [
      await ui.call("qt_set_text", { ...target, text: "s3cret-word" }),
      await ui.call("qt_type_text", { text: "!" }),
      await ui.call("qt_key_press", { ...target, key: "Ctrl+A" }),
      await ui.call("qt_get_widget", { ...target, compact: false }),
      await ui.call("qt_list_properties", target),
      await ui.call("qt_get_property", { ...target, name: "selectedText" }),
      await ui.call("qt_get_ui_snapshot"),
      await ui.call("qt_get_widget_tree"),
      await ui.call("qt_get_event_log"),
    ];
    await ui.call("qt_watch_signal", { ...target, signal: "textChanged", enabled: false });
    for (const { text } of answers) expect(text).not.toContain("s3cret");
    expect(await ui.find({ text_contains: "s3cret" })).toEqual([]);
    expect(await ui.fail("qt_wait_for", { ...target, text: "s3cret-word!" })).toMatchObject({
      code: "PERMISSION_DENIED",
    });
  });

  test("text is typed as a person would: any Unicode, replacing what was there", async () => {
    await ui.call("qt_set_text", { ...field("Name"), text: "Zoë 日本語 🙂" });
    await ui.status("name edited Zoë 日本語 🙂");
    expect(await ui.data("qt_type_text", { ...field("Name"), text: " <b>&x" })).toMatchObject({
      text: "Zoë 日本語 🙂 <b>&x",
    });
    expect(await ui.data("qt_set_text", { ...field("Name"), text: "" })).toMatchObject({ text: "" });
  });

  test("text with line breaks is kept as it is", async () => {
    await ui.tab("Controls");
    await ui.call("qt_set_text", { widget_id: "notesField", text: "one\r\n\ttwo" });
    const name = ui.qml ? "text" : "plainText";
    expect(await ui.data("qt_get_property", { widget_id: "notesField", name })).toMatchObject({ value: "one\n\ttwo" });
  });

  test("a read-only field and a label take no text", async () => {
    await ui.tab("Controls");
    const refusal = await ui.fail("qt_set_text", { ...field("Serial"), text: "B", timeout_ms: 0 });
    expect(refusal).toMatchObject({ code: "NOT_ACTIONABLE", reason: "read_only" });
    expect(await ui.fail("qt_set_text", { locator: { text: "Serial" }, text: "B" })).toMatchObject({
      code: "INVALID_ARGUMENT",
      message: expect.stringContaining('{"label":"Serial"}'),
    });
    expect(await ui.data("qt_get_widget", field("Serial"))).toMatchObject({ text: "A-1" });
  });

  test("a value is set within its range", async () => {
    await ui.tab("Controls");
    expect(await ui.data("qt_set_value", { ...field("Volume"), value: 40 })).toMatchObject({ value: 40 });
    await ui.status("volume 40");
    expect((await ui.fail("qt_set_value", { ...field("Volume"), value: 101 })).message).toContain("from 0 to 100");
    expect((await ui.fail("qt_set_value", { ...field("Volume"), value: "loud" })).code).toBe("INVALID_ARGUMENT");
    expect(await ui.data("qt_get_widget", field("Volume"))).toMatchObject({ value: 40 });
  });

  test("boxes are checked by a click, and only if needed", async () => {
    await ui.tab("Controls");
    const box = { locator: { role: "checkbox", text: "Unlock" } };
    expect(await ui.data("qt_set_checked", box)).toMatchObject({ checked: true });
    await ui.status("unlock on");
    expect(await ui.data("qt_set_checked", { ...box, checked: true })).toMatchObject({ checked: true, changed: false });
    await ui.call("qt_set_checked", { ...box, checked: false });
    await ui.status("unlock off");

    await ui.call("qt_set_checked", { widget_id: "largeRadio" });
    await ui.call("qt_wait_for", { widget_id: "smallRadio", state: "unchecked" });
    const { data } = await ui.hub().call("qt_set_checked", { widget_id: "largeRadio", checked: false });
    expect(data).toMatchObject({ ok: false, checked: true });
  });

  test("a combo box is chosen from as a person would", async () => {
    await ui.tab("Form");
    expect(await ui.data("qt_select_combobox", { ...field("Country"), index: 2 })).toMatchObject({ text: "Brazil" });
    await ui.status("country Brazil");
    expect(await ui.fail("qt_select_combobox", { ...field("Country"), text: "Japon", timeout_ms: 0 })).toMatchObject({
      code: "NOT_FOUND",
      message: expect.stringContaining('Did you mean "Japan"'),
      choices: ["Norway", "Japan", "Brazil"],
    });
  });

  test("a combo box's list can be opened and clicked", async () => {
    await ui.tab("Form");
    await ui.call("qt_click", field("Country"));
    await ui.call("qt_click", { locator: { role: "row", text: "Norway" } });
    await ui.status("country Norway");
  });

  test("pages turn by title, index, page and a click on the tab", async () => {
    await ui.call("qt_click", { locator: { role: "tab", text: "More" } });
    await ui.call("qt_wait_for", { widget_id: "morePage", state: "active_page" });
    expect(await ui.data("qt_set_current_page", { widget_id: "stack", index: 2 })).toMatchObject({ page: "thirdPage" });
    await ui.call("qt_wait_for", { locator: { text: "Page three" } });
    expect(await ui.data("qt_set_current_page", { page: "secondPage" })).toMatchObject({ index: 1 });
    expect(await ui.fail("qt_set_current_page", { widget_id: "stack", index: 3, timeout_ms: 0 })).toMatchObject({
      code: "NOT_FOUND",
      count: 3,
    });
    expect(await ui.data("qt_set_current_page", { widget_id: "tabs", title: "form" })).toMatchObject({ index: 0 });
  });
}
