import { expect, test } from "vitest";
import { startHub } from "../../../../tests/support/hub.ts";
import { Debugger, EVENTUALLY, fixture, mark } from "../support.ts";
import { type Configuration, validate } from "./checks.ts";

/** Without gdb, so that every answer is the script debugger's. */
function configuration(language: string, source: string): Configuration {
  return {
    name: language,
    script: { language, source },
    async open() {
      const hub = await startHub();
      const { app } = (await hub.call("hub_launch", { command: fixture(source), timeout_ms: 50_000 })).data;
      const d = new Debugger(hub, String(app));
      await d.call("add_breakpoint", { ...mark(source, "scale"), one_shot: true });
      if (language === "qml") await hub.call("hub_restart", { timeout_ms: 50_000 });
      await expect.poll(async () => (await d.call("get_status")).is_paused, EVENTUALLY).toBe(true);
      return { d, afterStop: async () => void (await hub.call("qt_list_windows")) };
    },
  };
}

test.for([configuration("python", "counter.py"), configuration("qml", "counter.qml")])(
  "every operation on $name",
  validate,
);
