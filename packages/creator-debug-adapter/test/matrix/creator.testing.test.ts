import { expect, onTestFinished, test } from "vitest";
import { startHub } from "../../../../tests/support/hub.ts";
import { CreatorIde } from "../creator-ide.ts";
import { counterProgram, Debugger, debuggerServer, mark } from "../support.ts";
import { validate } from "./checks.ts";

test("every operation in Qt Creator", () =>
  validate({
    name: "creator",
    async open() {
      const ide = await CreatorIde.start();
      onTestFinished(() => ide.close());
      const d = new Debugger(await startHub(debuggerServer(["--creator-url", ide.url])));
      const { id } = await d.call("add_breakpoint", mark("counter.c", "scale"));
      await ide.debug(await counterProgram());
      await d.run("start");
      await d.call("delete_breakpoint", { id });
      return {
        d,
        afterStop: async () => expect(await ide.call("debugger_get_status")).toContain('"hasSession":false'),
      };
    },
  }));
