// What a model pays to read the replies while it fills five fields, submits and verifies.
import { BUILDS } from "../lib/builds.ts";
import { HubClient } from "../lib/client.ts";
import { report, tokens } from "./measure.ts";

const STEPS = [
  { action: "set_text", locator: { label: "Name" }, text: "Ada" },
  { action: "set_text", locator: { label: "Email" }, text: "ada@example.org" },
  { action: "set_text", locator: { label: "Password" }, text: "secret" },
  { action: "set_value", locator: { label: "Age" }, value: 36 },
  { action: "select_combobox", locator: { label: "Country" }, text: "Japan" },
  { action: "click", locator: { role: "button", text: "Submit" } },
  { action: "wait_for", widget_id: "status", state: "text", text: "submitted Ada|ada@example.org|6|36|Japan" },
];

const hub = await HubClient.start();
for (const [name, launch] of Object.entries(BUILDS)) {
  await hub.call("hub_launch", { ...(await launch()), display: "headless" });
  const looking = tokens((await hub.call("qt_get_ui_snapshot")).text);
  let single = 0;
  for (const { action, ...args } of STEPS) single += tokens((await hub.call(`qt_${action}`, args)).text);
  await hub.call("hub_restart");
  const batched = tokens((await hub.call("qt_batch", { steps: STEPS })).text);
  await hub.call("hub_stop");
  report({
    name: `Replies to look, fill five fields, submit and verify: ${name}`,
    value: looking + single,
    unit: " tokens",
    goal: { atMost: 600 },
    detail: `snapshot ${looking}, seven calls ${single}; as one batch ${batched}`,
  });
}
await hub.close();
