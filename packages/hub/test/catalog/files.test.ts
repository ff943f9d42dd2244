// Where catalogs are, whose they are, and what they survive.
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { findProgram } from "@qt-mcp-hub/protocol";
import Database from "libsql";
import { beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { inProject, PROJECT, scratchFolder, sharedHub, startHub } from "../../../../tests/support/hub.ts";
import { callerOf, SETTINGS_APP, visible } from "./support.ts";

const hub = sharedHub();
const { call, put, go, launch } = callerOf(hub);
const ROUTE = { steps: [{ action: "click", widget_id: "settingsButton" }], arrival: visible("settingsPage") };

async function inRun(env, work, more = {}) {
  const { app } = await launch(env, more);
  try {
    return await work(app);
  } finally {
    await call("hub_stop", { app });
  }
}

function execute(path, sql) {
  const database = new Database(path);
  database.exec(sql);
  database.close();
}

describe("namespaces", () => {
  const pathOf = (env, more = {}) => inRun(env, async () => (await call("qt_path_check")).path, more);
  const copy = () => {
    const command = join(scratchFolder(), "settings.py");
    copyFileSync(SETTINGS_APP, command);
    return { command };
  };

  test("entry point, name, organization, interpreter and binding each make another catalog", async () => {
    const command = join(scratchFolder(), "python3");
    symlinkSync(findProgram("python3"), command);
    const paths = [
      await pathOf({}),
      await pathOf({}, copy()),
      await pathOf({ NAME: "other" }),
      await pathOf({ ORGANIZATION: "other" }),
      await pathOf({}, { command, args: [SETTINGS_APP] }),
      await pathOf({ BINDING: "PyQt5" }),
    ];
    expect(new Set(paths).size).toBe(paths.length);
    expect(dirname(paths[0])).toBe(join(hub().temp, "data/qt-mcp-hub/catalogs"));
    expect(paths[0]).toMatch(/\/[0-9a-f]+\.sqlite3$/);
  });

  test("an application_id replaces the entry point, and its schema_version the version", async () => {
    const identity = { APPLICATION_ID: "my-app", SCHEMA: "2" };
    await inRun(identity, () => put("settings", ROUTE));
    const listing = await inRun({ ...identity, VERSION: "9" }, () => call("qt_path_check"), copy());
    expect(listing).toMatchObject({ schema_version: "2", routes: ["settings"] });
  });

  test("another version's routes and effects are set aside, can be taken over, and come back with it", async () => {
    await inRun({ UI_SCHEMA: "a" }, async () => {
      await call("qt_catalog_scan");
      await put("settings", ROUTE);
      await call("qt_learn_effect", { name: "help", opener: { action: "click", widget_id: "helpButton" } });
    });
    const kept = await inRun({ UI_SCHEMA: "a", VERSION: "2" }, () => call("qt_path_check"));
    expect(kept).toMatchObject({ schema_version: "a", routes: ["settings"], effects: ["help"] });
    await inRun({ VERSION: "2" }, async () => {
      expect(await call("qt_path_check")).toMatchObject({
        schema_version: "2",
        routes: [],
        effects: [],
        destinations: kept.destinations,
        set_aside: { a: ["help", "settings"] },
        events: [{ type: "catalog_reset", from: "a", to: "2", set_aside: 2, restored: 0 }],
      });
      expect(await go("homeButton")).toMatchObject({ ok: true });
      expect(await hub().fail("qt_goto", { name: "settings" })).toMatchObject({
        message: expect.stringContaining('from_version="a"'),
      });
      expect(await call("qt_catalog_put", { from_version: "a", name: "settings" })).toMatchObject({
        taken: ["settings"],
      });
      expect(await go("settings")).toMatchObject({ ok: true });
      expect(await call("qt_catalog_put", { from_version: "a" })).toMatchObject({
        taken: ["help"],
        kept: ["settings"],
      });
      expect(await hub().fail("qt_catalog_put", { from_version: "b" })).toMatchObject({ versions: ["a"] });
      await call("qt_catalog_put", { name: "help", remove: true });
    });
    expect(await inRun({ UI_SCHEMA: "a" }, () => call("qt_path_check"))).toMatchObject({
      routes: ["settings"],
      effects: ["help"],
      set_aside: { 2: ["settings"] },
    });
  });

  test("a catalog that an earlier release left in the temp folder is taken over", async () => {
    await inRun({ NAME: "moved" }, async () => {
      const { path } = await call("qt_path_check");
      rmSync(path);
      const old = join(hub().temp, "pyqt-runtime-mcp/catalogs");
      cpSync(inProject("packages/hub/test/catalog/fixtures/version-1.sqlite3"), join(old, basename(path)));
      expect(await call("qt_path_check")).toMatchObject({ path, routes: ["settings"], effects: ["settings/help"] });
      rmSync(old, { recursive: true });
      expect(await go("settings")).toMatchObject({ ok: true, fingerprint: "matched" });
    });
  });

  test("a .qml file keeps its routes when Qt is upgraded", async () => {
    const command = join(scratchFolder(), "plain.qml");
    writeFileSync(command, "import QtQuick\nWindow { visible: true }");
    const work = async () => {
      await put("settings", ROUTE);
      const { path } = await call("qt_path_check");
      execute(path, "UPDATE meta SET value = '6.2.4'");
      expect(await call("qt_path_check")).toMatchObject({ schema_version: "", routes: ["settings"] });
    };
    await inRun({ QT_QPA_PLATFORM: "xcb" }, work, { command, inspect: "auto", display: "headless" });
  });
});

describe("one file", () => {
  let path;
  beforeAll(async () => {
    await launch();
    ({ path } = await call("qt_path_check"));
  });
  beforeEach(async () => {
    rmSync(path);
    await put("settings", ROUTE);
  });

  /** Another hub, with its own run of the application, that keeps its catalogs in the same folder. */
  async function otherHub() {
    const other = await startHub({ env: { QT_MCP_CATALOG_DIR: dirname(path) } });
    const caller = callerOf(() => other);
    await caller.launch();
    return { ...caller, pid: other.pid };
  }

  /** A process that has begun a write too large for its cache, so that part of it is in the file. */
  async function writerInMidWrite() {
    const script = `
      const database = new (require("libsql"))(process.argv[1]);
      database.exec("PRAGMA cache_size = 1; BEGIN; DELETE FROM entries; INSERT INTO entries VALUES ('route', 'half', hex(zeroblob(400000)))");
      console.log("writing");
      process.stdin.on("data", () => database.exec("ROLLBACK"));`;
    const writer = spawn(process.execPath, ["-e", script, path], { cwd: PROJECT });
    onTestFinished(() => void writer.kill("SIGKILL"));
    await once(writer.stdout, "data");
    return writer;
  }

  test("after its folder was removed, routes can be taught again", async () => {
    rmSync(dirname(path), { recursive: true });
    expect(await hub().fail("qt_goto", { name: "settings" })).toMatchObject({ code: "NOT_FOUND" });
    await put("settings", ROUTE);
    expect(await go("settings")).toMatchObject({ ok: true });
    expect(existsSync(path)).toBe(true);
  });

  test("a catalog of format 1 keeps opening", async () => {
    rmSync(path);
    copyFileSync(inProject("packages/hub/test/catalog/fixtures/version-1.sqlite3"), path);
    expect(await go("settings")).toMatchObject({ ok: true, fingerprint: "matched" });
    expect(await call("qt_use_effect", { name: "settings/help", dismiss: "ok_button" })).toMatchObject({
      dismissed: true,
    });
    expect(await go("deepButton")).toMatchObject({ ok: true });
  });

  test("two hubs write at once, and one that is killed loses nothing that it had confirmed", async () => {
    const other = await otherHub();
    const names = (prefix) => Array.from({ length: 20 }, (_, index) => `${prefix}${index}`);
    await Promise.all([
      ...names("a").map((name) => put(name, ROUTE)),
      ...names("b").map((name) => other.put(name, ROUTE)),
    ]);
    expect(await other.go("a7")).toMatchObject({ ok: true });

    const confirmed = [];
    const writes = names("c").map(async (name) => {
      await other.put(name, ROUTE);
      if (confirmed.push(name) === 3) process.kill(other.pid, "SIGKILL");
    });
    await Promise.allSettled(writes);
    expect((await call("qt_path_check")).routes).toEqual(
      expect.arrayContaining([...names("a"), ...names("b"), ...confirmed]),
    );
  });

  test("a write that was cut off is undone", async () => {
    const { size } = statSync(path);
    const writer = await writerInMidWrite();
    writer.kill("SIGKILL");
    await once(writer, "exit");
    expect(statSync(path).size).toBeGreaterThan(size);
    expect((await call("qt_path_check")).routes).toEqual(["settings"]);
  });

  test("a lock holds up only the catalog, and not for ever", async () => {
    const writer = await writerInMidWrite();
    expect(await hub().fail("qt_path_check")).toMatchObject({
      code: "CACHE_ERROR",
      message: expect.stringContaining("locked"),
    });
    const waiting = put("later", ROUTE);
    await call("qt_list_windows");
    writer.stdin.write("\n");
    expect(await waiting).toMatchObject({ ok: true });
  });

  test.each([
    ["text", () => writeFileSync(path, "not a database\n".repeat(100)), /corrupt/],
    ["one byte", () => writeFileSync(path, "x"), /corrupt/],
    ["cut short", () => writeFileSync(path, readFileSync(path).subarray(0, 5_000)), /corrupt/],
    ["overwritten in part", () => writeFileSync(path, readFileSync(path).fill(0xff, 8_192, 8_300)), /corrupt/],
    ["another program's", () => execute(path, "PRAGMA application_id = 0"), /not a catalog/],
    ["newer", () => execute(path, "PRAGMA user_version = 2"), /format 2.*upgrade/],
  ])("a file that is %s is an error, and stays untouched", async (_kind, damage, message) => {
    damage();
    const bytes = readFileSync(path);
    const files = readdirSync(dirname(path));
    for (const [tool, args] of [
      ["qt_catalog_put", { name: "new", entry: ROUTE }],
      ["qt_catalog_scan", {}],
      ["qt_goto", { name: "settings" }],
      ["qt_learn_effect", { name: "help", opener: { action: "click", widget_id: "helpButton" } }],
    ]) {
      expect(await hub().fail(tool, args)).toMatchObject({
        code: "CACHE_ERROR",
        path,
        message: expect.stringMatching(message),
      });
    }
    expect((await call("qt_list_windows")).windows).toHaveLength(1);
    expect(readFileSync(path).equals(bytes)).toBe(true);
    expect(readdirSync(dirname(path))).toEqual(files);
  });

  test("an entry that cannot be read is an error", async () => {
    execute(path, `UPDATE entries SET body = '{"recipe":'`);
    expect(await hub().fail("qt_goto", { name: "settings" })).toMatchObject({ code: "CACHE_ERROR" });
  });

  test("a full catalog refuses a new route, and still takes a change to an old one", async () => {
    execute(
      path,
      `WITH RECURSIVE counter(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 249)
       INSERT INTO entries SELECT kind, n, body FROM counter, (SELECT * FROM entries)`,
    );
    expect(await hub().fail("qt_catalog_put", { name: "more", entry: ROUTE })).toMatchObject({ code: "INVALID_STATE" });
    expect(await put("settings", ROUTE)).toMatchObject({ ok: true });
    expect((await call("qt_path_check")).routes).toHaveLength(250);
  });

  test("calls leave no file open", async () => {
    const open = () => readdirSync(`/proc/${hub().pid}/fd`).length;
    const before = open();
    for (let count = 0; count < 30; count++) await call("qt_path_check");
    expect(open()).toBeLessThanOrEqual(before);
  });
});
