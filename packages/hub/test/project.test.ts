import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { TASKS } from "../../../scripts/lib/examples.ts";
import { programPath, scratchFolder, startHub } from "../../../tests/support/hub.ts";

const LAUNCH = { command: "tasks.py", env: { QT_QPA_PLATFORM: "offscreen" } };
const WAIT = { locator: { role: "window" } };

function folders() {
  const [home, project] = [scratchFolder(), scratchFolder()].map((folder) => realpathSync(folder));
  cpSync(TASKS, join(project, "tasks.py"));
  return { home, project };
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: as a host without a folder leaves it
test.each([[[]], [["--project", "${workspaceFolder}"]]])("the home folder is no project, with %j", async (args) => {
  const { home, project } = folders();
  const hub = await startHub({ cwd: home, env: { HOME: home }, args });
  const advice = expect.stringMatching(/no project is known.*--project FOLDER/);
  expect((await hub.call("hub_status")).data).not.toHaveProperty("project");
  for (const launch of [LAUNCH, { command: "python3", args: ["tasks.py"] }, { command: "true", cwd: "src" }]) {
    expect(await hub.fail("hub_launch", launch)).toMatchObject({ code: "LAUNCH_FAILED", message: advice });
  }
  await hub.call("hub_launch", { ...LAUNCH, cwd: project });
  await hub.call("qt_wait_for", WAIT);
  expect(await hub.fail("hub_save_flow", { path: "tests/one" })).toMatchObject({ message: advice });
  expect(readdirSync(home)).not.toContain("tests");
});

test("--project is where programs are found and flows are saved", async () => {
  const { home, project } = folders();
  const hub = await startHub({ cwd: home, env: { HOME: home }, args: ["--project", project] });
  await hub.call("hub_launch", LAUNCH);
  await hub.call("qt_wait_for", WAIT);
  await hub.call("hub_save_flow", { path: "tests/one" });
  expect(existsSync(join(project, "tests/one.flow.json"))).toBe(true);
});

test("a project that does not exist stops start-up", () => {
  const { status, stderr } = spawnSync(process.execPath, [programPath()], { env: { QT_MCP_PROJECT: "/no/such" } });
  expect(`${status} ${stderr}`).toMatch(/^2 .*project \/no\/such is not a folder/);
});

describe.each([
  ["2025-11-25", "legacy"],
  ["2026-07-28", { pin: "2026-07-28" }],
])("a client of revision %s", (revision, mode) => {
  async function connect(home, cwd, roots, args = []) {
    const options = { capabilities: { roots: { listChanged: true } }, versionNegotiation: { mode } };
    const client = new Client({ name: "test", version: "1" }, options);
    client.setRequestHandler("roots/list", () => ({ roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) }));
    const env = { HOME: home, TMPDIR: scratchFolder(), PATH: process.env.PATH };
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [programPath(), ...args], cwd, env }),
    );
    onTestFinished(() => client.close());
    const call = async (name, given = {}) =>
      JSON.parse((await client.callTool({ name, arguments: given })).content[0].text);
    return { client, call };
  }

  test("lists the tools, and launches in its root", async () => {
    const { home, project } = folders();
    const { client, call } = await connect(home, home, [home, join(home, "gone"), project]);
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect(client.getInstructions()).toContain("hub_launch");
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("hub_call");
    expect(await call("hub_launch", LAUNCH)).toMatchObject({ app: "tasks-1" });
  });

  test("does not move a server that is inside a root, or that was given --project", async () => {
    const [{ home, project }, other] = [folders(), scratchFolder()];
    for (const server of [
      await connect(home, project, [other, project]),
      await connect(home, home, [other], ["--project", project]),
    ]) {
      expect(await server.call("hub_status")).toMatchObject({ project });
    }
  });

  // The newer revision has no notice of a change.
  if (mode !== "legacy") return;
  test("is followed to another root", async () => {
    const { home, project } = folders();
    const roots = [];
    const { client, call } = await connect(home, home, roots);
    expect(await call("hub_status")).not.toHaveProperty("project");
    roots.push(project);
    await client.sendRootsListChanged();
    expect(await call("hub_status")).toMatchObject({ project });
  });
});
