import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readKits } from "../../packages/creator-debug-adapter/src/kits.ts";
import { buildBill } from "../../scripts/lib/examples.ts";
import { inProject, programPath, scratchFolder, sharedHub, startHub } from "../support/hub.ts";
import { blocks, calls, page, pages } from "./pages.ts";

const everything = sharedHub({ args: ["--toolset", "full"] });

/** Without what a page changes for its readers: spacing, JSON's escapes and the numbers of ids. */
const plain = (text) => text.replace(/(qt:\/\/\w+\/)\d+/g, "$1").replace(/[\s\\]/g, "");

test.for(pages.filter(({ text }) => calls(text).length > 0))(
  "the calls in $path do what it shows",
  async ({ text }) => {
    const cwd = scratchFolder();
    for (const folder of ["examples", "packages", "tests"]) symlinkSync(inProject(folder), join(cwd, folder));
    if (text.includes('"./bill"')) symlinkSync(await buildBill(), join(cwd, "bill"));
    const hub = await startHub({ cwd });
    const { tools } = await everything().mcp.listTools();
    for (const { tool, args, shown } of calls(text)) {
      // A busy machine can outlast the default waits.
      const waits = tools.find(({ name }) => name === tool)?.inputSchema.properties.timeout_ms;
      const answer = await hub.attempt(tool, waits ? { timeout_ms: 50_000, ...args } : args);
      if (shown === undefined)
        expect(answer.isError || answer.data.ok === false, `${tool}: ${answer.text}`).toBe(false);
      for (const part of shown?.split("…") ?? []) expect(plain(answer.text), tool).toContain(plain(part));
    }
  },
);

test("every entry for a host starts a server", async () => {
  const entries = pages
    .flatMap(({ text }) => blocks(text, "json"))
    .flatMap((block) => Object.values(JSON.parse(block).mcpServers ?? {}));
  const { bin } = JSON.parse(readFileSync(inProject("package.json"), "utf8"));
  expect(entries).not.toEqual([]);
  for (const { command, args, env } of entries) {
    const hub = await startHub({ program: inProject(bin[command]), args, env });
    const usual = command === "qt-mcp-hub" ? "standard" : "full";
    expect((await hub.call("hub_status")).data.toolset).toBe(Object.values(env ?? {})[0] ?? usual);
  }
});

test("the example of kits loads", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "kits.json"), blocks(page("embedded"), "json")[0]);
  expect(Object.fromEntries(await readKits(join(folder, "kits.json")))).toMatchObject({
    device: { sysroot: join(folder, "sdk/sysroot"), sourceMap: { "/build/app": join(folder, "src") } },
    board: { target: "bare_metal", ranges: [expect.anything()] },
  });
});

test("the example of a flow is the file that it names, and takes the example of a step", () => {
  const [flow, step] = blocks(page("flows"), "json").map((block) => JSON.parse(block));
  expect(flow).toEqual(JSON.parse(readFileSync(inProject("examples/flows/tasks.flow.json"), "utf8")));
  const folder = scratchFolder();
  cpSync(inProject("examples/qml-faults/logo.png"), join(folder, step.picture));
  const file = join(folder, "example.flow.json");
  writeFileSync(file, JSON.stringify({ ...flow, steps: [...flow.steps, step] }));
  const { status, stderr } = spawnSync(process.execPath, [programPath(), "run", "--check", file], { encoding: "utf8" });
  expect(status, stderr).toBe(0);
});
