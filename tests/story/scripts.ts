// Shared by the tests of the Python and QML debuggers.
import { readFileSync } from "node:fs";
import { Debugger } from "../../packages/creator-debug-adapter/test/support.ts";
import { inProject, scratchFolder, startHub } from "../support/hub.ts";
import { button, statusIs } from "./trouble.ts";

export const scriptFixture = (name: string) => inProject("tests/story/fixtures", name);

/** The place of an `@name` comment. */
export function placeIn(file: string, name: string) {
  const lines = readFileSync(file, "utf8").split("\n");
  const index = lines.findIndex((text) => new RegExp(`@${name}\\b`).test(text));
  if (index < 0) throw new Error(`${file} has no @${name}`);
  return { file, line: index + 1 };
}

/** A hub with the breakpoints set, then the launch. */
export async function launchWith(request: object, breakpoints: object[] = [], args: string[] = []) {
  const hub = await startHub({ args, cwd: scratchFolder() });
  const d = new Debugger(hub);
  for (const breakpoint of breakpoints) await d.call("add_breakpoint", breakpoint);
  const launched = (await hub.call("hub_launch", { display: "headless", timeout_ms: 50_000, ...request })).data;
  return {
    hub,
    d,
    launched,
    /** Resolves to the stop that the click met. */
    click: async (text: string) => (await hub.call("qt_click", { ...button(text), timeout_ms: 50_000 })).data.paused,
    shows: (text: string) => hub.call("qt_wait_for", statusIs(text)),
  };
}
