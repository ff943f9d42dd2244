import { expect, test } from "vitest";
import { redact, redactMessage } from "../../src/inspector/redact.ts";

test.each([
  ["qt_type_text", { app: "a-1", widget_id: "pin", text: "4711" }, 'widget_id: "pin", text: •••'],
  ["qt_set_value", { value: 4711, timeout_ms: 5 }, "value: •••, timeout_ms: 5"],
  ["qt_set_property", { name: "text", value: { name: "4711" } }, 'name: "text", value: •••'],
  ["qt_key_press", { key: "Shift+X" }, "key: •••"],
  ["qt_batch", { steps: [{ action: "set_text", text: "4711" }] }, 'steps: [{action: "set_text", text: •••}]'],
  ["qt_type_text", { action: "open_menu", text: "4711" }, 'action: "open_menu", text: •••'],
  ["qt_batch", { steps: '[{"text":"4711"}]' }, "steps: •••"],
  ["hub_launch", { command: "app", args: ["4711"], env: { name: "4711" } }, 'command: "app", args: •••, env: •••'],
  ["own_tool", { secret: "4711", pin: 4711 }, "secret: •••, pin: •••"],
])("%s hides what was typed or set in %j", (tool, args, summary) => {
  expect(redact(tool, args)).toEqual({ summary, withheld: true });
});

test.each([
  [
    "qt_click",
    { locator: { role: "button", text: "Save", nth: 1 } },
    'locator: {role: "button", text: "Save", nth: 1}',
  ],
  ["qt_find_widgets", { text: "Save", visible: true }, 'text: "Save", visible: true'],
  ["qt_open_menu", { text: "File > Recent" }, 'text: "File > Recent"'],
  ["qt_perform", { action: "trigger_action", text: "Save" }, 'action: "trigger_action", text: "Save"'],
  ["qt_batch", { steps: [{ action: "open_menu", text: "File" }] }, 'steps: [{action: "open_menu", text: "File"}]'],
  ["qt_key_press", { key: "Ctrl+S" }, 'key: "Ctrl+S"'],
  ["qt_key_press", { key: "Enter" }, 'key: "Enter"'],
])("%s shows what only names something in %j", (tool, args, summary) => {
  expect(redact(tool, args)).toEqual({ summary, withheld: false });
});

test.each([
  ['It is now: textbox "47\\"11" #pin', "It is now: textbox ••• #pin"],
  ["It is now: spinbox #pin value=4711 focused", "It is now: spinbox #pin value=••• focused"],
  [
    "The button is covered because of QLabel '4711'. It's in the way.",
    "The button is covered because of QLabel •••. It's in the way.",
  ],
  ['No element matches {"text":"Save"}.', 'No element matches {"text":"Save"}.'],
])("an error quotes only what its own call shows: %s", (message, shown) => {
  expect(redactMessage(message, redact("qt_click", { locator: { text: "Save" } }))).toBe(shown);
});
