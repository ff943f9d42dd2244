// Debian records the first release of its Qt that had each symbol. Its record of Qml and Quick begins at 6.6, so a
// symbol also counts as old if Qt 5.15 has it.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { programPath } from "../../../tests/support/hub.ts";
import { fixture } from "./support.ts";

const PACKAGES = "/var/lib/dpkg/info";
const run = (program: string, args: string[], input?: string) =>
  execFileSync(program, args, { encoding: "utf8", input, maxBuffer: 1 << 26 }).trim();
const symbols = (kind: string, libraries: string[]) => run("nm", ["-Dj", kind, ...libraries]).split("\n");
const withoutVersion = (symbol: string) => symbol.split("@")[0];

test("the bridge imports only Qt's public API, and nothing newer than Qt 6.2's", () => {
  const folder = run(process.execPath, [programPath(), "build-bridge", "6"]).split(": ")[1];
  const libraries = ["core", "widgets", "quick"].map((unit) => join(folder, `libqtmcp-${unit}.so`));
  const imported = [...new Set(symbols("--undefined-only", libraries))].filter((symbol) => symbol.includes("@Qt_6"));
  expect(imported.length).toBeGreaterThan(500);
  expect(imported.filter((symbol) => !symbol.endsWith("@Qt_6"))).toEqual([]);

  const lists = readdirSync(PACKAGES).filter((name) => /^libqt6(core|gui|widgets|qml|quick)6.*\.symbols$/.test(name));
  const dated = lists.map((name) => readFileSync(join(PACKAGES, name), "utf8")).join("");
  const qt5 = run("pkg-config", ["--variable=libdir", "Qt5Core"]);
  const qt5Libraries = ["Core", "Gui", "Widgets", "Qml", "Quick"].map((name) => join(qt5, `libQt5${name}.so.5`));
  const old = new Set([
    ...dated.match(/(?<=^ )\S+(?=@Qt_6 6\.[012]\b)/gm),
    ...symbols("--defined-only", qt5Libraries).map(withoutVersion),
  ]);
  const newer = imported.map(withoutVersion).filter((symbol) => !old.has(symbol));
  const explained = readFileSync(fixture("newer-overloads.txt"), "utf8").split("\n");
  const unexplained = run("c++filt", [], newer.join("\n"))
    .split("\n")
    .filter((name) => !explained.includes(name));
  expect(unexplained).toEqual([]);
});
