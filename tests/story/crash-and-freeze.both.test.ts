import { describe, expect, test } from "vitest";
import { isAlive } from "../support/processes.ts";
import { button, launchTrouble, statusIs, WAIT } from "./trouble.ts";

describe("a crash", () => {
  test("is told by the action that caused it and by every later call, until a restart", async () => {
    const { hub, app } = await launchTrouble("cpp");
    const error = await hub.fail("qt_click", button("Abort"));
    expect(error).toMatchObject({ code: "APPLICATION_EXITED", signal: "SIGABRT" });
    expect(error.last_lines.join("\n")).toContain("out of cheese");
    expect(await hub.fail("qt_list_windows")).toEqual(error);
    expect(await hub.fail("qt_list_windows", { app })).toEqual(error);
    expect((await hub.call("hub_status")).data.apps).toMatchObject([{ app, state: "exited", signal: "SIGABRT" }]);

    expect((await hub.call("hub_restart")).data.app).toBe(app);
    await hub.call("qt_wait_for", statusIs("ready"));
  });

  test("from a Python exception carries the traceback", async () => {
    const { hub } = await launchTrouble("py");
    const { data } = await hub.attempt("qt_click", button("Raise"));
    expect(data.error).toMatchObject({ code: "APPLICATION_EXITED", signal: "SIGABRT" });
    expect(data.events).toContainEqual(
      expect.objectContaining({
        type: "exception",
        message: "ValueError: out of cheese",
        traceback: expect.stringContaining("raise_error"),
      }),
    );
  });

  test("under the debugger has the stack, and the process is held until it is let go", async () => {
    const { hub, pid } = await launchTrouble("py", { debug: true });
    const error = await hub.fail("qt_click", button("Crash"));
    expect(error).toMatchObject({ code: "APPLICATION_PAUSED", paused: { crashed: true, signal: "SIGSEGV" } });
    expect(error.paused.python_frames.map((frame) => frame.function)).toContain("read_null");
    expect(isAlive(pid)).toBe(true);
    expect((await hub.call("debugger_get_call_stack")).data.frames.length).toBeGreaterThan(5);
    await hub.call("debugger_continue", WAIT);
    expect(await hub.fail("qt_list_windows")).toMatchObject({ code: "APPLICATION_EXITED", signal: "SIGSEGV" });
  });
});

test("a click that quits the application succeeds, and says so", async () => {
  const { hub } = await launchTrouble("cpp");
  expect((await hub.call("qt_click", button("Quit"))).data).toMatchObject({ exited: { exit_code: 0 } });
});

test.each([
  ["py", {}, "python_stack", "wait_for_pipe"],
  ["cpp", {}, "native_stack", "waitForPipe"],
  ["cpp", { debug: true }, "native_stack", "waitForPipe"],
])("a freeze in %s %j says where it is, and the application goes on", async (language, options, field, frame) => {
  const { hub, thaw } = await launchTrouble(language, options);
  const { id } = (await hub.call("qt_locate", button("Freeze"))).data;
  const { data } = await hub.attempt("qt_click", { widget_id: id, timeout_ms: 3000 });
  expect(data.error.code).toBe("TIMEOUT");
  expect(JSON.stringify(data.error[field])).toContain(frame);
  expect(data.events).toBeUndefined();
  await thaw();
  await hub.call("qt_wait_for", statusIs("thawed"));
});
