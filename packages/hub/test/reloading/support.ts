import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { scratchFolder, startHub } from "../../../../tests/support/hub.ts";

export const OFFSCREEN = { QT_QPA_PLATFORM: "offscreen", QT_QUICK_BACKEND: "software" };

/** A project with these files, and a hub that works in it. */
export async function project(files: Record<string, string>) {
  const folder = realpathSync(scratchFolder());
  const write = (name: string, text: string) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  const hub = await startHub({ cwd: folder });
  const call = async (tool, args = {}) => (await hub.call(tool, args)).data;
  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  return {
    folder,
    hub,
    call,
    read,
    write,
    launch: (command, more = {}) =>
      call("hub_launch", {
        command,
        env: OFFSCREEN,
        timeout_ms: 50_000,
        ...more,
      }),
    click: (text) => call("qt_click", { locator: { text }, timeout_ms: 20_000 }),
    shows: (text) => call("qt_wait_for", { widget_id: "status", text, timeout_ms: 20_000 }),
    reload: () => call("hub_reload", { timeout_ms: 50_000 }),
    refusal: () => hub.fail("hub_reload", { timeout_ms: 50_000 }),
    edit(name: string, from: string, to: string) {
      expect(read(name)).toContain(from);
      write(name, read(name).replace(from, to));
    },
  };
}
