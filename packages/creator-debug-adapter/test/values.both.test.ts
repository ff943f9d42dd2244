import { describe, expect, test } from "vitest";
import { compile, sharedHub } from "../../../tests/support/hub.ts";
import { debug, debuggerServer, fixture, mark, WAIT } from "./support.ts";

const hub = sharedHub(debuggerServer());

const READABLE = {
  text: '"Grüße, 世界 🙂"',
  withNul: '"a\\u0000b"',
  empty: '""',
  literal: '"fixed"',
  reference: '"Grüße, 世界 🙂"',
  bytes: '"caf\\\\xe9"',
  numbers: "[1, 2, 3]",
  reals: "[0.5, 1.5]",
  moods: "[Mood::Busy, Mood::Calm]",
  words: '["one", "two"]',
  ages: '{"ann": 31, "bo": 4, "cy": 58}',
  noAges: "{}",
  prices: expect.toBeOneOf(['{"tea": 3, "jam": 5}', '{"jam": 5, "tea": 3}']),
  nothing: "<invalid>",
  answer: "(int) 42",
  word: '(QString) "hi"',
  area: "(QRectF) (1, 2) 3.5x4",
  url: '"https://kim:***@example.org:8443/a/b?q=1#top"',
  point: "(3, -4)",
  pointF: "(0.5, 2)",
  size: "640x480",
  rect: "(10, 20) 30x40",
  application: "QCoreApplication",
  shop: 'Shop "corner shop"',
  timer: expect.stringMatching(/^0x\w+ QTimer "closing"$/),
  base: expect.stringMatching(/^0x\w+ Shop "corner shop"$/),
  name: '"short"',
  sentence: '"longer than the inline buffer"',
  names: '["x", "y"]',
  flags: "[true, false, true]",
  couple: "[4, 5]",
  chain: "[6, 7]",
  queue: "[1, 2, 3]",
  weights: '{"a": 0.25, "b": 4}',
  sorted: "[8, 9]",
  lookup: '{1: "uno"}',
  some: "{value = 5}",
  none: "nullopt",
  million: "[0, 0, 0, 0, 0, … 999995 more]",
};

// Debian testing has no Qt 5 headers in the lab.
describe.for(process.env.QT_MCP_LAB === "testing" ? ["Qt6Gui"] : ["Qt6Gui", "Qt5Gui"])("%s", (library) => {
  async function stoppedAt(name: string) {
    const executable = await compile(fixture("values.cpp"), { packages: [library], flags: ["-g"] });
    return debug(hub(), { executable, ...WAIT }, [mark("values.cpp", name)]);
  }

  test("values read like values, with no Qt debug information and no calls", async () => {
    const d = await stoppedAt("values");
    expect(await d.locals()).toMatchObject(READABLE);

    const variable = async (iname: string, args = {}) => (await d.call("get_variable", { iname, ...args })).variable;
    const values = async (iname: string, args = {}) =>
      Object.fromEntries((await variable(iname, args)).children.map(({ name, value }) => [name, value]));
    expect(await values("local.items.1")).toEqual({ id: "8", title: "eight" });
    expect(await values("local.ages", { offset: 1 })).toEqual({ '["bo"]': "4", '["cy"]': "58" });
    expect(Object.values(await values("local.primes")).sort()).toEqual(["2", "3", "5"]);
    expect(await values("local.settings.1")).toEqual({ "[0]": "a", "[1]": "b" });
    expect(await values("local.rect")).toEqual({ x: "10", y: "20", width: "30", height: "40" });
    expect(await values("local.owned.*")).toEqual({ id: "1", title: "own" });
    expect(await values("local.shared")).toEqual({ "*": "6" });
    expect(await values("local.base")).toMatchObject({ "[objectName]": "corner shop", "[parent]": "0x0", stock: "12" });
    expect(await values("local.shop.[children].0")).toMatchObject({ "[objectName]": "closing" });
    expect((await variable("local.timer.[parent]")).display_value).toMatch(/ Shop "corner shop"$/);
    expect(await d.value("items")).toBe("<2 items>");

    const wide = {};
    for (const offset of [0, 100, 200]) Object.assign(wide, await values("local.wide", { offset, limit: 100 }));
    expect(wide).toEqual(Object.fromEntries(Array.from({ length: 300 }, (_, key) => [`[${key}]`, String(key * 2)])));

    expect(await variable("local.huge")).toMatchObject({
      value: "x".repeat(2000),
      note: "Only the first 2000 of 100000 characters.",
    });
    expect(await values("local.million", { offset: 999_998 })).toEqual({ "[999998]": "0", "[999999]": "77" });
    const page = await d.attempt("get_variable", { iname: "local.million", limit: 1000 });
    expect(page.text.length).toBeLessThan(24_000);
    expect(page.data).toMatchObject({ truncated: true, variable: { child_count: 1_000_000 } });
    expect(page.data.next_offset).toBe(page.data.variable.children.length);

    await d.call("set_display_format", { iname: "local.bytes", format: 5 });
    expect(await d.locals()).toMatchObject({ bytes: '"café"' });
    expect(await d.call("set_variable", { iname: "local.ages.1", value: "5" })).toMatchObject({ value: "5" });
    expect(await d.fail("set_variable", { iname: "local.text", value: "1" })).toMatchObject({ code: "UNSUPPORTED" });
  });

  test("JSON, dates, views, colours and smart pointers read like values, and their operators need no call", async () => {
    const d = await stoppedAt("more");
    expect(await d.locals()).toMatchObject({
      object: '{"città": "Köln 世界", "name": "Ada", "tags": <2 items>}',
      array: '[1, "two", null, <1 item>, ""]',
      noKeys: "{}",
      text: '"plain"',
      number: "2.5",
      nested: '[1, "two", null, <1 item>, ""]',
      parsed: '{"a": "b"}',
      day: "2024-02-29",
      noDay: "<invalid>",
      time: "13:05:07.020",
      local: "2024-02-29T13:05:00",
      never: "<invalid>",
      utc: "1969-07-20T20:17:00Z",
      east: "2024-02-29T13:05:00+05:30",
      anyDay: "(QDate) 2024-02-29",
      view: '"world"',
      latin: '"café"',
      multi: '{1: "y", 1: "x"}',
      red: "#ff0010",
      faint: "#0000ff alpha 128",
      hue: "hsv(120, 255, 64)",
      noColor: "<invalid>",
      shared: expect.stringMatching(/^0x\w+ {id = 4, title = "four"}$/),
      null: "0x0",
    });
    expect((await d.call("get_variable", { iname: "local.array.3" })).variable.display_value).toBe('{"deep": -3}');

    const values = {
      "(*shared).title": "four",
      "shared->id + owned->id": "5",
      "items[1].title": "eight",
      "words[0]": "one",
      "numbers[last]": "6",
      'ages["bo"]': "4",
    };
    for (const [expression, value] of Object.entries(values)) expect(await d.value(expression), expression).toBe(value);
    for (const expression of ["null->id", "items[2]", "numbers[-1]", 'ages["cy"]']) {
      expect(await d.fail("evaluate_expression", { expression }), expression).toMatchObject({
        code: "INVALID_ARGUMENT",
        message: expect.stringMatching(/has no/),
      });
    }
    await d.call("add_breakpoint", { ...mark("values.cpp", "after"), condition: "items[0].id == shared->id + 3" });
    const { stop } = await d.run("continue");
    expect([stop.line, stop.condition_error]).toEqual([mark("values.cpp", "after").line, undefined]);
  });

  test("garbage falls back to raw fields, and says so", async () => {
    const d = await stoppedAt("garbage");
    const { variables } = await d.call("get_variables");
    const raw = variables.filter(({ note, has_children }) => note?.startsWith("Shown raw") && has_children);
    expect(raw.map(({ name }) => name)).toEqual(["text", "list", "map", "hash", "variant", "name", "tree"]);
    expect((await d.call("get_variable", { iname: "local.text" })).variable.children).toMatchObject([{ name: "d" }]);
  });

  test("locals before their declarations are marked", async () => {
    const executable = await compile(fixture("values.cpp"), { packages: [library], flags: ["-g"] });
    const d = await debug(hub(), { executable, break_at_main: true, ...WAIT });
    const { variables } = await d.call("get_variables");
    const trusted = variables.filter(({ note }) => !note?.includes("may not be initialised"));
    expect(trusted.map(({ name }) => name)).toEqual(["argc", "argv"]);
  });
});

test("a listing after each step has every change, also one made in place", async () => {
  const executable = await compile(fixture("changing.cpp"), { packages: ["Qt6Core"] });
  const d = await debug(hub(), { executable, ...WAIT }, [mark("changing.cpp", "first")]);
  await d.locals();
  for (let line = 0; line < mark("changing.cpp", "last").line; ) {
    const { stop, variables } = await d.run("step_over", { include_variables: true });
    // One variable on its own is always decoded anew.
    for (const { note: _, ...listed } of variables)
      expect((await d.call("get_variable", { iname: listed.iname, limit: 0 })).variable).toMatchObject(listed);
    line = stop.line;
  }
  expect(await d.locals()).toMatchObject({
    text: '"T-A"',
    words: '["HAM", "rye"]',
    prices: '{"tea": 4}',
    note: "(int) 2",
    owner: 'QObject "named"',
    packed: "{low = 1, high = 9}",
    chars: '"abz"',
    flags: "[true]",
  });
  await d.call("set_variable", { iname: "local.prices.0", value: "5" });
  expect((await d.locals()).prices).toBe('{"tea": 5}');
});
