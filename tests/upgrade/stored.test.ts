// Catalogs and flows that release 0.1 stored while it drove C++ and QML through GammaRay.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { beforeAll, describe, expect, test } from "vitest";
import { compile, inProject, programPath, scratchFolder, startHub } from "../support/hub.ts";

/** A catalog's file is named after the program's path. In the lab, this folder is private. */
const FOLDER = "/var/tmp/qt-mcp-upgrade";
const FIXTURES = inProject("tests/upgrade/fixtures");
const PATIENT = { timeout_ms: 50_000 };

beforeAll(async () => {
  mkdirSync(FOLDER);
  cpSync(FIXTURES, FOLDER, { recursive: true });
  cpSync(await compile(join(FIXTURES, "library.cpp"), { packages: ["Qt6Widgets"] }), join(FOLDER, "library"));
  return () => rmSync(FOLDER, { recursive: true });
});

/** The fixture is a dump, whose first line names the file. */
function restoreCatalog(name) {
  const dump = readFileSync(join(FIXTURES, `${name}.catalog.sql`), "utf8");
  const folder = scratchFolder();
  const database = new Database(join(folder, /\S+\.sqlite3/.exec(dump)[0]));
  database.exec(dump);
  database.close();
  return { folder, destinations: [...dump.matchAll(/'destination','(.*?)'/g)].map(([, destination]) => destination) };
}

describe.each([
  ["cpp", "./library"],
  ["qml", "library.qml"],
])("%s", (name, command) => {
  test("a stored catalog opens, its routes arrive at the same controls, and its effects and destinations hold", async () => {
    const { folder, destinations } = restoreCatalog(name);
    const hub = await startHub({ cwd: FOLDER, args: ["--catalog-dir", folder] });
    const call = async (tool, args) => (await hub.call(tool, args)).data;
    await call("hub_launch", { command, ...PATIENT });
    for (const route of ["book", "settings"]) {
      expect(await call("qt_goto", { name: route, ...PATIENT })).toMatchObject({ ok: true, fingerprint: "matched" });
    }
    expect(destinations).toHaveLength(10);
    for (const destination of destinations) {
      expect((await call("qt_path_check", { name: destination })).status, destination).toBe("resolved");
    }
    expect(await call("qt_use_effect", { name: "about", dismiss: "ok_button", ...PATIENT })).toMatchObject({
      status: "observed",
      dismissed: true,
    });
  });

  test("a stored flow passes", () => {
    const options = { cwd: FOLDER, encoding: "utf8", env: { ...process.env, TMPDIR: scratchFolder() } };
    const { status, stdout, stderr } = spawnSync("node", [programPath(), "run", `${name}.flow.json`], options);
    expect(status, stdout + stderr).toBe(0);
    expect(stdout).toContain("Remind me");
  });
});
