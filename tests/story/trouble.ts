import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compile, inProject, scratchFolder, startHub } from "../support/hub.ts";

export const fixture = (extension) => inProject(`tests/story/fixtures/trouble.${extension}`);
export const button = (text) => ({ locator: { role: "button", text } });
export const statusIs = (text) => ({ widget_id: "status", state: "text", text, timeout_ms: 50_000 });
export const WAIT = { wait_for_completion: true, timeout_ms: 50_000 };

/** Launches the build in that language. `thaw` ends a freeze. */
export async function launchTrouble(extension, options = {}, hubOptions = {}) {
  const pipe = join(scratchFolder(), "pipe");
  execFileSync("mkfifo", [pipe]);
  const hub = await startHub(hubOptions);
  const command =
    extension === "cpp" ? await compile(fixture("cpp"), { packages: ["Qt6Widgets"] }) : fixture(extension);
  const args = extension === "qml" ? [] : [pipe];
  const { data } = await hub.call("hub_launch", { command, args, timeout_ms: 50_000, ...options });
  return { hub, app: data.app, pid: data.pid, thaw: () => writeFile(pipe, "") };
}
