import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { button, launchTrouble } from "../../../tests/story/trouble.ts";
import { inProject, scratchFolder, sharedHub } from "../../../tests/support/hub.ts";

const hub = sharedHub({ args: ["--adapter", inProject("packages/hub/test/fixtures/echo-adapter.js")] });
const echo = async (args) => (await hub().call("echo_arguments", args)).data;

describe("arguments", () => {
  test("strings are converted by the declared type, at every depth", async () => {
    expect(await echo({ count: "3", flag: "False", list: '[{"size":"1.5"}]', mode: "FAST" })).toEqual({
      count: 3,
      flag: false,
      list: [{ size: 1.5 }],
      mode: "fast",
    });
  });

  test("text stays text, a number becomes text, and null means not given", async () => {
    expect(await echo({ text: "[1]", value: "true", count: null })).toEqual({ text: "[1]", value: "true" });
    expect(await echo({ text: 42, value: { x: 1 } })).toEqual({ text: "42", value: { x: 1 } });
  });

  test.each([
    [{ count: "" }, /count: expected number/],
    [{ count: "1.5" }, /count: expected int/],
    [{ flag: "yes" }, /flag: expected boolean/],
    [{ mode: "medium" }, /mode: .*"fast"\|"slow"/],
    [{ cuont: 1 }, /Unknown argument "cuont"\. Accepted: count, flag, text, mode, list, value\./],
    [{ list: [{ sise: 1 }] }, /list\[0\]\.size is required.*Unknown field in list\[0\]: "sise"\. Accepted: size\./],
  ])("%j is refused with its cause", async (args, message) => {
    expect(await hub().fail("echo_arguments", args)).toEqual({
      code: "INVALID_ARGUMENT",
      message: expect.stringMatching(message),
    });
  });
});

test("an unknown tool is answered with the nearest name", async () => {
  expect(await hub().fail("hub_lanch")).toMatchObject({
    code: "NOT_FOUND",
    message: expect.stringContaining("hub_launch"),
  });
});

test.each(["qt_list_windows", "gammaray_list_quick_items", "debugger_get_call_stack", "hub_stop"])(
  "with nothing running, %s says how to start",
  async (tool) => {
    expect(await hub().fail(tool)).toMatchObject({
      code: "APPLICATION_NOT_CONNECTED",
      message: expect.stringMatching(/hub_launch|debugger_start/),
    });
  },
);

test("a long reply is cut, says so, and comes whole on request", async () => {
  const cut = await hub().call("echo_flood");
  expect(cut.text.length).toBeLessThan(25_000);
  expect(cut.data.total).toBe(20_000);
  expect(cut.data.cut).toContain(`rows has ${cut.data.rows.length} of 20000`);
  expect(cut.data.cut).toMatch(/the outline has \d+ of 20001 lines.*max_tokens/);
  const whole = await hub().call("echo_flood", { max_tokens: 200_000 });
  expect(whole.data.rows).toHaveLength(20_000);
  expect(whole.data.cut).toBeUndefined();
});

describe("the reply cutter", () => {
  const cut = (reply) => hub().call("echo_reply", { reply });

  test("keeps the tool's own note on what it left out", async () => {
    const { data } = await cut({ data: { cut: "Use offset 5.", text: "x".repeat(50_000) } });
    expect(data.cut).toMatch(/^Use offset 5\. To fit the reply limit, text has/);
  });

  test("keeps the start of the first item when no item fits", async () => {
    const { data, text } = await cut({ data: { rows: ["a", "b", "c"].map((letter) => letter.repeat(50_000)) } });
    expect(data.rows).toEqual([expect.stringMatching(/^a{1000}/)]);
    expect(text.length).toBeLessThan(25_000);
  });

  test.each(["", "x"])("splits no character of an outline that starts with %j", async (start) => {
    const { text } = await cut({ data: {}, outline: start + "😀".repeat(50_000) });
    expect(text).toMatch(/😀$/u);
  });
});

test("a flood of events stays within the reply limit, and hides no exit", async () => {
  const { data, text } = await hub().call("echo_trouble");
  expect(text.length).toBeLessThan(24_000);
  expect(data.events[0]).toMatchObject({ type: "exited", exit_code: 3 });
  expect(data.events[1]).toMatchObject({ type: "exception", message: "Error: 0" });
  const told = data.events.length - 2;
  expect(data.events.at(-1)).toEqual({
    type: "omitted",
    count: 200 - told,
    message: expect.stringContaining("qt_get_exceptions"),
  });
});

test("a tool that returns no reply fails like any other", async () => {
  expect(await hub().fail("echo_reply")).toMatchObject({
    code: "INTERNAL_ERROR",
    message: expect.stringContaining("{data}"),
  });
});

test("a bug in a tool or its callback is an error, and the hub lives on", async () => {
  expect(await hub().fail("echo_throw")).toMatchObject({
    code: "INTERNAL_ERROR",
    message: expect.stringContaining("a bug"),
  });
  await expect.poll(() => hub().stderr, { timeout: 60_000 }).toContain("from a callback");
  expect(await echo({ count: 1 })).toEqual({ count: 1 });
  expect(hub().stderr).toContain("must not reach stdout");
});

test("a wait reports progress, holds up no other call, and can be cancelled", async () => {
  const cancel = new AbortController();
  let waiting;
  const progress = await new Promise((onprogress) => {
    waiting = hub().call("echo_wait", {}, { signal: cancel.signal, onprogress });
  });
  expect(progress).toMatchObject({ message: "waiting for ever" });
  expect((await hub().call("echo_cancelled")).data).toEqual({ cancelled: 0 });
  cancel.abort();
  await expect(waiting).rejects.toThrow();
  await hub().mcp.ping();
  expect((await hub().call("echo_cancelled")).data).toEqual({ cancelled: 1 });
});

describe("the screenshot sandbox", () => {
  const sandbox = () => join(hub().temp, "pyqt-runtime-mcp", "screenshots");

  test("a picture is a file and an image block, at most 2000 px a side", async () => {
    const { data, images } = await hub().call("echo_picture", { width: 4000 });
    expect(data).toMatchObject({ width: 2000, scale: 0.5 });
    expect(dirname(data.path)).toBe(sandbox());
    expect(images).toEqual([readFileSync(data.path)]);
  });

  test("a path inside it may be relative or absolute", async () => {
    expect((await hub().call("echo_picture", { path: "a/b" })).data.path).toBe(join(sandbox(), "a/b.png"));
    await hub().call("echo_picture", { path: join(sandbox(), "c.PNG") });
    expect(existsSync(join(sandbox(), "c.PNG"))).toBe(true);
  });

  test("no path or link leads out of it", async () => {
    const outside = scratchFolder();
    await hub().call("echo_picture");
    symlinkSync(outside, join(sandbox(), "folder"));
    symlinkSync(join(outside, "target.png"), join(sandbox(), "file.png"));
    for (const path of [
      "../x.png",
      "a/../../x.png",
      join(outside, "x.png"),
      "folder/x.png",
      "folder/new/x.png",
      "file.png",
    ]) {
      expect(await hub().fail("echo_picture", { path }), path).toMatchObject({ code: "PERMISSION_DENIED" });
    }
    expect(readdirSync(outside)).toEqual([]);
    expect(await hub().fail("echo_picture", { path: "a\0b" })).toMatchObject({ code: "INVALID_ARGUMENT" });
  });
});

test("a batch that crashes the application says in which step", async () => {
  const { hub } = await launchTrouble("cpp");
  const steps = [
    { action: "wait_for", ...button("Abort") },
    { action: "click", ...button("Abort") },
  ];
  expect(await hub.fail("qt_batch", { steps })).toMatchObject({
    code: "APPLICATION_EXITED",
    stopped_in_step: 1,
    results: [{ ok: true }],
  });
});

test("a fatal Python exception's traceback is told once", async () => {
  const { hub } = await launchTrouble("py");
  const { data, text } = await hub.attempt("qt_click", button("Raise"));
  expect(text.match(/in raise_error/g), text).toHaveLength(1);
  expect(data.error.last_lines).toContain("ValueError: out of cheese");
});
