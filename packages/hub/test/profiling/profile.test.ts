import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { compile, inProject, PROJECT, sharedHub } from "../../../../tests/support/hub.ts";

const hub = sharedHub({ cwd: PROJECT });
const call = async (tool, args = {}) => (await hub().call(tool, { timeout_ms: 50_000, ...args })).data;
const click = (text) => ({ action: "click", locator: { text } });
const example = (name) => inProject("examples/stutters", name);
const OFFSCREEN = { QT_QPA_PLATFORM: "offscreen" };

function placeOf(name: string, code: string) {
  const line = readFileSync(example(name), "utf8")
    .split("\n")
    .findIndex((each) => each.includes(code));
  return `examples/stutters/${name}:${line + 1}`;
}

async function profile(...steps) {
  const { data, text } = await hub().call("qt_profile", { steps, timeout_ms: 50_000 });
  const { events: _events, ...report } = JSON.parse(text);
  expect(JSON.stringify(report).length).toBeLessThan(3_000);
  return data;
}

const RUNTIMES = {
  Python: {
    file: "stutters.py",
    command: async () => example("stutters.py"),
    stutters: [
      ["Loop", "busy", "add_squares", /stutters.py:1[34]$/],
      ["Match", "busy", "match_badly", "re.fullmatch"],
      ["Sleep", "wait", "wait_for_server", "time.sleep"],
    ],
  },
  "C++": {
    file: "stutters.cpp",
    command: () => compile(example("stutters.cpp"), { packages: ["Qt6Widgets"] }),
    stutters: [
      ["Loop", "busy", "addSquares", /stutters.cpp:1[67]$/],
      ["Sleep", "wait", "waitForServer", "usleep(400"],
      ["Join", "wait", "waitForWorker", "worker.join"],
    ],
  },
};

test("a stripped program's time is not given to the exported function before it", async () => {
  // Exports `_start`, which lies before all of the program's own code.
  const flags = ["-s", "-Wl,--export-dynamic-symbol=_start"];
  const command = await compile(example("stutters.cpp"), { packages: ["Qt6Widgets"], flags });
  await call("hub_launch", { command, env: OFFSCREEN });
  const { functions, note } = await profile(click("Loop"));
  await hub().call("hub_stop");
  expect(functions).toMatchObject([{ function: "(stutters)" }]);
  expect(note).toContain("stutters is stripped");
});

describe.each(Object.entries(RUNTIMES))("%s", (language, { file, command, stutters }) => {
  beforeAll(async () => {
    await call("hub_launch", {
      command: await command(),
      env: OFFSCREEN,
    });
    // The first input loads fonts and code.
    await call("qt_perform", click("Clean"));
  });
  afterAll(() => hub().call("hub_stop"));

  test("an action tells how long it blocked, and a quick one does not", async () => {
    expect((await call("qt_perform", click("Sleep"))).blocked_ms).toBeGreaterThanOrEqual(400);
    expect(await call("qt_perform", click("Clean"))).not.toHaveProperty("blocked_ms");
  });

  test("time in a dialog's own loop is no stall", async () => {
    await call("qt_perform", click("Ask"));
    expect(await call("qt_profile", { duration_ms: 300 })).toMatchObject({ stall_count: 0 });
    expect(await call("qt_perform", click("Yes"))).not.toHaveProperty("blocked_ms");
  });

  test.each(stutters)("%s is told as %s in %s", async (button, kind, name, code) => {
    const at = typeof code === "string" ? placeOf(file, code) : expect.stringMatching(code);
    const { stalls, functions } = await profile(click("Clean"), click(button));
    expect(stalls).toMatchObject([{ step: 1, action: "click", kind, function: name, at }]);
    expect(functions[0]).toMatchObject({ function: name, at });
    expect(functions[0].own_ms).toBeGreaterThan(stalls[0].ms / 2);
    expect(functions[0].total_ms).toBeGreaterThanOrEqual(functions[0].own_ms);
    if (name === "waitForServer") expect(stalls[0].waited_in).toMatch(/sleep|libc/);
    // Sampling cuts no sleep short.
    const { text } = await call("qt_wait_for", { widget_id: "status", text_contains: "took" });
    if (kind === "wait") expect(Number(/\d+/.exec(text)[0])).toBeGreaterThanOrEqual(400);
  });

  test("a debugger's stop is no stall", async () => {
    const { pid } = await call("hub_restart");
    if (language === "C++") await call("debugger_start", { pid });
    const [source, line] = placeOf(file, language === "C++" ? "usleep(400" : "time.sleep").split(":");
    const { id } = (await hub().call("debugger_add_breakpoint", { file: inProject(source), line: Number(line) })).data;
    // The handler sleeps after the stop, so that it ends during the wait below.
    expect(await call("qt_perform", click("Sleep"))).toHaveProperty("paused");
    await hub().call("debugger_delete_breakpoint", { id });
    await hub().call("debugger_continue");
    expect(await call("qt_wait_for", { widget_id: "status", text_contains: "took" })).not.toHaveProperty("blocked_ms");
    // gdb would hold the thread at each of the next tests' samples.
    await hub().call("debugger_stop");
  });

  test("a clean click has no stall", async () => {
    expect(await profile(click("Clean"))).toMatchObject({ ok: true, stall_count: 0, stalls: [] });
  });

  test("a step that fails ends the steps, and the profile and its trace are still there", async () => {
    const never = { action: "wait_for", widget_id: "status", text: "never", timeout_ms: 0 };
    const reply = await profile(click("Sleep"), never, click("Sleep"));
    expect(reply).toMatchObject({ ok: false, failed_step: 1, failure: { code: "TIMEOUT" }, stall_count: 1 });
    const { traceEvents } = JSON.parse(readFileSync(reply.trace, "utf8"));
    const tracks = traceEvents.filter(({ name }) => name === "thread_name").map(({ args }) => args.name);
    expect(tracks).toEqual(["Steps", "Stalls", language]);
    const bars = traceEvents.filter(({ name }) => name === reply.functions[0].function);
    expect(bars[0]).toMatchObject({ ph: "X", cat: "application" });
    expect(bars.reduce((sum, { dur }) => sum + dur, 0)).toBeGreaterThan(200_000);
  });

  test("wrong arguments are refused, and a cancelled profile leaves room for the next", async () => {
    expect(await hub().fail("qt_profile")).toMatchObject({ code: "INVALID_ARGUMENT" });
    expect(await hub().fail("qt_profile", { steps: [{ action: "clik" }] })).toMatchObject({ failed_step: 0 });
    const cancel = new AbortController();
    const steps = [{ action: "wait_for", widget_id: "status", text: "never", timeout_ms: 30_000 }];
    const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
    await expect(hub().call("qt_profile", { steps }, options)).rejects.toThrow();
    await call("qt_list_windows");
    expect(await call("qt_profile", { duration_ms: 1 })).toMatchObject({ ok: true });
  });
});
