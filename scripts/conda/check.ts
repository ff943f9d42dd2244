// Shows that a build of the conformance application runs on the Qt in a folder, and that its bridge starts quietly.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { BUILDS } from "../lib/builds.ts";
import { HubClient } from "../lib/client.ts";

const [name, prefix = ""] = process.argv.slice(2);
const launch = Object.entries(BUILDS).find(([build]) => build === name)?.[1];
assert.ok(launch, `There is no build ${name}.`);
const hub = await HubClient.start();
try {
  const { pid } = (await hub.call("hub_launch", { ...(await launch()), timeout_ms: 50_000 })).data;
  const core = /\/\S*libQt6Core\.so\S*/.exec(readFileSync(`/proc/${pid}/maps`, "utf8"))?.[0] ?? "";
  assert.ok(core.startsWith(prefix), `${name} runs on ${core}.`);
  assert.doesNotMatch((await hub.call("qt_get_logs", { source: "stderr" })).text, /RuntimeWarning/);
  console.log(`${name} runs on ${core}.`);
} finally {
  await hub.close();
}
