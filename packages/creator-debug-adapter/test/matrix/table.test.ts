// The other tests here keep results/ true. This one keeps the table in the docs equal to it.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inProject } from "../../../../tests/support/hub.ts";

const RESULTS = inProject("packages/creator-debug-adapter/test/matrix/results");
const PAGE = inProject("docs/debugging.md");
const COLUMNS = {
  local: "Local process",
  attach: "Attached",
  core: "Core file",
  gdbserver: "gdbserver",
  "gdbserver-extended": "gdbserver, extended",
  "qemu-user": "ARM Linux on qemu-user",
  "cortex-m": "Cortex-M3 on QEMU",
  python: "Python",
  qml: "QML",
  creator: "Qt Creator 20",
};

function table() {
  const results: Record<string, string>[] = Object.keys(COLUMNS).map((name) =>
    JSON.parse(readFileSync(`${RESULTS}/${name}.json`, "utf8")),
  );
  const notes: string[] = [];
  const cell = (verdict = "not validated") => {
    const [kind, note] = verdict.split(/: (.*)/);
    if (note !== undefined && !notes.includes(note)) notes.push(note);
    return note === undefined ? kind : `${kind} (${notes.indexOf(note) + 1})`;
  };
  const header = ["Operation", ...Object.values(COLUMNS), "Later Qt Creator"];
  const rows = Object.keys(results[0]).map((name) => [name, ...[...results, {}].map((result) => cell(result[name]))]);
  return [
    ...[header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`),
    "",
    ...notes.map((note, index) => `${index + 1}. ${note[0].toUpperCase()}${note.slice(1)}.`),
  ].join("\n");
}

test("the docs show the results of the validation", async () => {
  expect(readdirSync(RESULTS).sort()).toEqual(
    Object.keys(COLUMNS)
      .map((name) => `${name}.json`)
      .sort(),
  );
  const [before, , after] = readFileSync(PAGE, "utf8").split(/<!-- \/?matrix -->/);
  await expect(`${before}<!-- matrix -->\n${table()}\n<!-- /matrix -->${after}`).toMatchFileSnapshot(PAGE);
});
