// In a lab of its own, since a hub without TMPDIR would find the applications of other tests too.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { PROJECT } from "./support/hub.ts";

const SCRIPT = `
  import { spawn } from "node:child_process";
  import { setTimeout } from "node:timers/promises";
  import { HubClient, programPath } from "./scripts/lib/client.ts";
  import { TASKS } from "./scripts/lib/examples.ts";
  const env = { ...process.env, TMPDIR: "/var/tmp", QT_QPA_PLATFORM: "offscreen" };
  const hub = await HubClient.start({ env: { TMPDIR: "" } });
  spawn(process.execPath, [programPath("qt-mcp-pyqt"), "exec", "--", "python3", TASKS], { env, stdio: "ignore" });
  const last = Date.now() + 60_000;
  while ((await hub.call("hub_status")).data.apps.length === 0 && Date.now() < last) await setTimeout(50);
  console.log((await hub.call("qt_get_application_info", { timeout_ms: 50_000 })).text);
  process.exit();`;

test("a hub whose host stripped TMPDIR finds a bridge in the temp folder of the user's shell", async () => {
  const command = ["node", "--import", "tsx", "--input-type=module", "--eval", SCRIPT];
  const { stdout } = await promisify(execFile)("scripts/lab", command, { cwd: PROJECT });
  expect(JSON.parse(stdout).binding).toMatch(/^Py/);
});
