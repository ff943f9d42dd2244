// Drives the examples through a real MCP client. Options: --step N, --server SCRIPT, --pictures FOLDER.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "@qt-mcp-hub/protocol";
import { HubClient, PROJECT } from "../lib/client.ts";
import { Narrator } from "./narrator.ts";
import { STEPS } from "./steps.ts";

const text = { type: "string" } as const;
const { values } = parseArgs({ options: { step: text, server: text, pictures: text } });
const chosen = [...STEPS.entries()].filter(([index]) => values.step === undefined || values.step === String(index + 1));
if (chosen.length === 0) throw new Error(`--step takes 1 to ${STEPS.length}.`);

// With a temp folder of its own, the hub does not discover other applications that you have running.
const temp = mkdtempSync(join(tmpdir(), "qt-demo-"));
const hub = await HubClient.start({
  program: values.server && resolve(values.server),
  env: { TMPDIR: temp },
  cwd: temp,
});
const demo = new Narrator(hub, values.pictures ?? join(PROJECT, "build", "demo"), temp);
try {
  for (const [index, step] of chosen) {
    demo.heading(`${index + 1}. ${step.title}`);
    await step.run(demo);
  }
  demo.heading("Every outcome was right.");
} catch (error) {
  console.error(`\nThe demo failed. ${messageOf(error)}\n${hub.stderr}`);
  process.exitCode = 1;
} finally {
  await hub.close();
  rmSync(temp, { recursive: true, force: true });
}
