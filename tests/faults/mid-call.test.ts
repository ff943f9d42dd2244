// Something dies while a call of each kind is under way. The application is stopped first, so that none can finish.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { startProgram } from "../../packages/gammaray-adapter/test/support/probed.ts";
import { buildBill, TASKS, THERMOSTAT } from "../../scripts/lib/examples.ts";
import { scratchFolder, sharedHub } from "../support/hub.ts";
import { ended, eventually, startedBy } from "../support/processes.ts";

const hub = sharedHub();
const COMMANDS = { pyqt: async () => TASKS, qml: async () => THERMOSTAT, cpp: buildBill };
const button = { locator: { role: "button", nth: 0 } };
const CALLS = [
  ["qt_get_ui_snapshot", {}],
  ["qt_click", { ...button, timeout_ms: 40_000 }],
  ["qt_wait_for", { widget_id: "nothing", state: "exists", timeout_ms: 40_000 }],
  ["qt_capture_window", {}],
  ["qt_batch", { steps: [{ action: "click", ...button, timeout_ms: 40_000 }] }],
];

let bystander;
beforeAll(async () => {
  bystander = (await hub().call("hub_launch", { command: TASKS })).data.app;
});

async function launch(runtime, options = {}) {
  const before = startedBy(hub().pid).map(({ pid }) => pid);
  const { data } = await hub().call("hub_launch", {
    command: await COMMANDS[runtime](),
    timeout_ms: 50_000,
    ...options,
  });
  const processes = startedBy(hub().pid).filter(({ pid }) => !before.includes(pid));
  return { ...data, processes, named: (name) => processes.find((entry) => entry.name === name).pid };
}

/** Resolves once the hub has all the calls, to the promise of their answers. */
async function begin(app, calls = CALLS) {
  const answers = Promise.all(calls.map(([tool, args]) => hub().attempt(tool, { app, ...args })));
  await hub().call("qt_list_windows", { app: bystander });
  return { answers };
}

const codes = (answers) => [...new Set(answers.map(({ data }) => data.error?.code))];

async function recovers({ app, processes }) {
  await ended(...processes.map(({ pid }) => pid));
  await hub().call("qt_list_windows", { app: bystander });
  await hub().call("hub_restart", { app, timeout_ms: 50_000 });
  await hub().call("qt_locate", { app, ...button });
  await hub().call("hub_stop", { app });
  expect(hub().stderr).toBe("");
}

test.each(Object.keys(COMMANDS))("a killed %s application", async (runtime) => {
  const launched = await launch(runtime);
  process.kill(launched.pid, "SIGSTOP");
  const { answers } = await begin(launched.app);
  process.kill(launched.pid, "SIGKILL");
  for (const { data } of await answers)
    expect(data.error).toMatchObject({ code: "APPLICATION_EXITED", signal: "SIGKILL" });
  await recovers(launched);
});

test.each(["pyqt", "qml"])("a killed Xvfb under %s", async (runtime) => {
  const launched = await launch(runtime);
  process.kill(launched.pid, "SIGSTOP");
  const { answers } = await begin(launched.app);
  process.kill(launched.named("Xvfb"), "SIGKILL");
  await ended(launched.named("Xvfb"));
  process.kill(launched.pid, "SIGCONT");
  // The application may answer a few requests before it notices. The wait cannot succeed.
  const all = await answers;
  expect([undefined, "APPLICATION_EXITED"]).toEqual(expect.arrayContaining(codes(all)));
  expect(all[2].data.error.code).toBe("APPLICATION_EXITED");
  await recovers(launched);
});

test("a killed gdb", async () => {
  const launched = await launch("cpp", { debug: true });
  await hub().call("debugger_interrupt", { app: launched.app, wait_for_completion: true, timeout_ms: 50_000 });
  process.kill(launched.named("gdb"), "SIGSTOP");
  const { answers } = await begin(launched.app, [
    ["debugger_evaluate_expression", { expression: "1 + 1" }],
    ["debugger_get_registers", { timeout_ms: 40_000 }],
    ["debugger_add_breakpoint", { type: "function", function: "shareOf" }],
  ]);
  process.kill(launched.named("gdb"), "SIGKILL");
  for (const { isError, data } of await answers) {
    expect(isError || data.success === false, JSON.stringify(data)).toBe(true);
    expect(data.error?.code).not.toBe("INTERNAL_ERROR");
  }
  expect((await hub().fail("qt_list_windows", { app: launched.app })).code).toBe("APPLICATION_EXITED");
  await recovers(launched);
});

test.each(["pyqt", "qml"])("a %s application under SIGSTOP times out, and later goes on", async (runtime) => {
  const { app, pid } = await launch(runtime);
  process.kill(pid, "SIGSTOP");
  const impatient = CALLS.filter(([, args]) => args.timeout_ms).map(([tool, args]) => [
    tool,
    { ...args, timeout_ms: 1 },
  ]);
  const answers = await (await begin(app, impatient)).answers;
  expect(codes(answers)).toEqual(["TIMEOUT"]);
  expect(answers[0].data.error.message).toContain("SIGSTOP");
  process.kill(pid, "SIGCONT");
  await hub().call("qt_click", { app, ...button });
  await hub().call("hub_stop", { app });
});

test("a cut probe socket", async () => {
  const program = startProgram(THERMOSTAT);
  onTestFinished(program.stop);
  const sockets = [];
  const relay = createServer((near) => {
    const far = connect(program.url.slice("local://".length));
    for (const socket of [near, far]) sockets.push(socket.on("error", () => near.destroy()));
    near.pipe(far).pipe(near);
  }).listen(join(scratchFolder(), "relay"));
  onTestFinished(() => void relay.close());
  await once(relay, "listening");
  const url = `local://${relay.address()}`;
  const { app } = await eventually(async () => {
    const { data } = await hub().call("gammaray_connect_probe", { url });
    expect(data.connected).toBe(true);
    await hub().call("gammaray_list_quick_items", { app: data.app });
    return data;
  });

  program.child.kill("SIGSTOP");
  const { answers } = await begin(app, [
    ["gammaray_list_quick_items", {}],
    ["gammaray_list_scenegraph_nodes", {}],
  ]);
  for (const socket of sockets.splice(0)) socket.destroy();
  expect(codes(await answers)).toEqual(["APPLICATION_NOT_CONNECTED"]);
  program.child.kill("SIGCONT");
  await eventually(() => hub().call("gammaray_list_quick_items"));
  await hub().call("gammaray_disconnect_probe");
});

test("ten applications at once", async () => {
  const runtimes = ["pyqt", "qml", "cpp"];
  const apps = await Promise.all(Array.from({ length: 9 }, (_, index) => launch(runtimes[index % 3])));
  const ids = [bystander, ...apps.map(({ app }) => app)];
  const clicks = await Promise.all(
    ids.map((app) => hub().call("qt_click", { app, locator: { role: "button", nth: 1 } })),
  );
  expect(new Set(clicks.map(({ data }) => data.id)).size).toBe(10);
  await Promise.all(apps.map(({ app }) => hub().call("hub_stop", { app })));
  await ended(...apps.map(({ pid }) => pid));
});
