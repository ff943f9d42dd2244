import { expect, test } from "vitest";
import { isAlive } from "../support/processes.ts";
import { button, fixture, launchTrouble, statusIs, WAIT } from "./trouble.ts";

const breakAt = (name) => ({ type: "function", function: name });

test("a click that hits a breakpoint answers with the stop, and no input is lost or doubled", async () => {
  const { hub } = await launchTrouble("cpp", { debug: true });
  await hub.call("debugger_add_breakpoint", breakAt("countPress"));
  const { data } = await hub.call("qt_click", button("Count"));
  expect(data.paused).toMatchObject({ reason: "breakpoint", function: "countPress", file: fixture("cpp"), line: 14 });
  expect(data.paused.frames.length).toBeGreaterThan(1);

  for (const [tool, args] of [["qt_list_windows"], ["qt_click", button("Count")], ["qt_capture_window"]]) {
    expect(await hub.fail(tool, args)).toMatchObject({
      code: "APPLICATION_PAUSED",
      paused: { function: "countPress" },
    });
  }
  await hub.call("debugger_continue");
  await hub.call("qt_wait_for", statusIs("1 presses, 1 clicks"));

  const batch = await hub.call("qt_batch", { steps: [1, 2].map(() => ({ action: "click", ...button("Count") })) });
  expect(batch.data.paused).toMatchObject({ function: "countPress" });
  await hub.call("debugger_continue");
  await hub.call("qt_wait_for", statusIs("2 presses, 2 clicks"));
});

test("a wait ends when the application is interrupted", async () => {
  const { hub } = await launchTrouble("cpp", { debug: true });
  const waiting = hub.fail("qt_wait_for", statusIs("never"));
  await hub.call("debugger_interrupt", WAIT);
  expect(await waiting).toMatchObject({ code: "APPLICATION_PAUSED" });
});

test("the log of a frozen application is read whole, and that of a paused one says what it may lack", async () => {
  const { hub } = await launchTrouble("cpp", { debug: true });
  const { id } = (await hub.call("qt_locate", button("Freeze"))).data;
  await hub.fail("qt_click", { widget_id: id, timeout_ms: 3000 });
  expect((await hub.call("qt_get_logs")).data).not.toHaveProperty("incomplete");
  await hub.call("debugger_interrupt", WAIT);
  expect((await hub.call("qt_get_logs")).data.incomplete).toContain("is paused");
});

test("the debugger joins an application that is being driven, and a restart keeps its breakpoints", async () => {
  const { hub, app, pid } = await launchTrouble("cpp");
  const { id } = (await hub.call("qt_click", button("Count"))).data;
  await hub.call("debugger_start", { app });
  await hub.call("debugger_add_breakpoint", breakAt("countClick"));
  expect((await hub.call("qt_click", { widget_id: id })).data.paused).toMatchObject({ function: "countClick" });

  const restarted = (await hub.call("hub_restart", { timeout_ms: 50_000 })).data;
  expect(restarted).toMatchObject({ app, windows: [expect.anything()] });
  expect([isAlive(pid), isAlive(restarted.pid)]).toEqual([false, true]);
  expect(await hub.fail("qt_click", { widget_id: id })).toMatchObject({ code: "WIDGET_NOT_FOUND" });
  expect((await hub.call("qt_click", button("Count"))).data.paused).toMatchObject({ function: "countClick" });
  await hub.call("debugger_continue");
  await hub.call("qt_wait_for", statusIs("1 presses, 1 clicks"));
});

test("a native stop in Python shows the Python frames, and the bridge goes on afterwards", async () => {
  const { hub } = await launchTrouble("py", { debug: true });
  await hub.call("debugger_add_breakpoint", breakAt("getpgrp"));
  const { paused } = (await hub.call("qt_click", button("Count"))).data;
  expect(paused.python_frames[0]).toMatchObject({ function: "count_click", file: fixture("py") });
  expect(await hub.fail("qt_list_windows")).toMatchObject({ code: "APPLICATION_PAUSED" });
  await hub.call("debugger_continue");
  await hub.call("qt_wait_for", statusIs("1 clicks"));
});

test("a native stop in QML shows the JavaScript frames", async () => {
  const { hub } = await launchTrouble("qml", { debug: true }, { args: ["--allow-inferior-calls"] });
  await hub.call("debugger_add_breakpoint", { ...breakAt("QtObject::md5"), one_shot: true });
  const { paused } = (await hub.call("qt_click", button("Count"))).data;
  expect(paused.qml_frames[0]).toMatchObject({ function: "countClick", line: 9 });
  await hub.call("debugger_continue");
  await hub.call("qt_wait_for", statusIs("1 clicks"));
});
