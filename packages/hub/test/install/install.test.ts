import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { HubClient, programPath, scratchFolder } from "../../../../tests/support/hub.ts";

const NAME = "qt-mcp-hub";

/** A home and a project, with the program installed on the path as npm would. */
function machine() {
  const root = fs.realpathSync(scratchFolder());
  const [home, project, bin] = ["home", "project", "bin"].map((name) => join(root, name));
  for (const folder of [home, project, bin]) fs.mkdirSync(folder);
  fs.symlinkSync(programPath(), join(bin, NAME));
  const run = (args, env = {}) =>
    spawnSync(process.execPath, [programPath(), ...args], {
      cwd: project,
      env: { HOME: home, PATH: bin, ...env },
      encoding: "utf8",
    });
  const put = (path, content) => {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), content);
    return join(root, path);
  };
  const read = (path) => fs.readFileSync(join(root, path), "utf8");
  const load = (path) => (path.endsWith(".toml") ? parseToml(read(path)) : JSON.parse(read(path)));
  return { root, run, put, read, load };
}

const plain = { command: NAME, args: [] };
const typed = { type: "stdio", ...plain };

test.each([
  ["cursor", "project/.cursor/mcp.json", "home/.cursor/mcp.json", "mcpServers", plain],
  ["vscode", "project/.vscode/mcp.json", "home/.config/Code/User/mcp.json", "servers", typed],
  ["claude", "project/.mcp.json", "home/.claude.json", "mcpServers", typed],
  ["codex", "home/.codex/config.toml", "project/.codex/config.toml", "mcp_servers", plain],
  ["gemini", "project/.gemini/settings.json", "home/.gemini/settings.json", "mcpServers", plain],
  [
    "opencode",
    "project/opencode.json",
    "home/.config/opencode/opencode.json",
    "mcp",
    { type: "local", command: [NAME] },
  ],
])("%s gets its own shape of entry, in either scope", (host, usual, other, key, entry) => {
  const { run, load, root } = machine();
  expect(run(["install", host])).toMatchObject({ status: 0, stdout: expect.stringContaining(join(root, usual)) });
  run(["install", host.toUpperCase(), "--scope", other.startsWith("home") ? "user" : "project"]);
  for (const file of [usual, other]) expect(load(file)).toEqual({ [key]: { [NAME]: entry } });
});

test("a JSON file keeps its comments, mark, line ends, mode and link, and a second run changes nothing", () => {
  const { run, put, read, root } = machine();
  const before = ["\uFEFF// mine", "{", '\t"servers": {', '\t\t"other": {"command":"é"} // keep', "\t},", "}", ""];
  const real = put("dotfiles/mcp.json", before.join("\r\n"));
  fs.chmodSync(real, 0o640);
  fs.mkdirSync(join(root, "project/.vscode"));
  fs.symlinkSync("../../dotfiles/mcp.json", join(root, "project/.vscode/mcp.json"));
  const inode = fs.statSync(real).ino;

  expect(run(["install", "vscode"]).status).toBe(0);
  expect(read("dotfiles/mcp.json").split("\r\n")).toEqual([
    ...before.slice(0, 3),
    '\t\t"other": {"command":"é"}, // keep',
    `\t\t"${NAME}": {`,
    '\t\t\t"type": "stdio",',
    `\t\t\t"command": "${NAME}",`,
    '\t\t\t"args": []',
    "\t\t}",
    ...before.slice(4),
  ]);
  const written = fs.statSync(real);
  expect(written.mode & 0o777).toBe(0o640);
  expect(written.ino, "replaced in one step, not rewritten").not.toBe(inode);
  expect(fs.readdirSync(dirname(real))).toEqual(["mcp.json"]);
  expect(fs.lstatSync(join(root, "project/.vscode/mcp.json")).isSymbolicLink()).toBe(true);

  expect(run(["install", "vscode"]).stdout).toContain("already");
  expect(fs.statSync(real).ino).toBe(written.ino);
});

test("Codex's file changes only in the entry's own table, which keeps its options and environment", () => {
  const { run, put, read } = machine();
  const lines = (command, args) => [
    'notes = """',
    `[mcp_servers.${NAME}]`,
    '"""',
    `[ mcp_servers."${NAME}" ] # Qt`,
    `  command = ${command} # how it starts`,
    ...args,
    "tool_timeout_sec = 90",
    `[mcp_servers.${NAME}.env]`,
    'command = "#1"',
    "",
  ];
  put(
    "own/config.toml",
    lines('"npx"', ["args = [", `  "-y", "${NAME}@latest", "--toolset", "core",`, "]"]).join("\r\n"),
  );
  const folder = dirname(put("own/other", ""));
  expect(run(["install", "codex"], { CODEX_HOME: folder }).stdout).toContain("Updated");
  expect(read("own/config.toml").split("\r\n")).toEqual(lines(`"${NAME}"`, ['args = [ "--toolset", "core" ]']));
});

test("opencode's commented file and its newer layout are used where they exist", () => {
  const { run, put, load } = machine();
  put("project/opencode.jsonc", '{"mcp": {"servers": {}}}');
  run(["install", "opencode"]);
  expect(load("project/opencode.jsonc")).toEqual({ mcp: { servers: { [NAME]: { type: "local", command: [NAME] } } } });
});

test("an entry under another name is the one that is updated, and a server that merely names the folder is not", () => {
  const { run, put, load } = machine();
  const files = { command: "npx", args: ["-y", "file-server", `/src/${NAME}`] };
  const qt = { command: "node", args: [`/old/${NAME}.js`, "--read-only"], env: { A: "b" } };
  put("project/.cursor/mcp.json", JSON.stringify({ mcpServers: { files, qt } }));
  run(["install", "cursor"]);
  expect(load("project/.cursor/mcp.json").mcpServers).toEqual({
    files,
    qt: { ...qt, command: NAME, args: ["--read-only"] },
  });
  run(["install", "cursor", "--"]);
  expect(load("project/.cursor/mcp.json").mcpServers.qt.args).toEqual([]);
});

test("off the path, the entry names Node and the script, and starts a server with the options", async () => {
  const { run, load } = machine();
  expect(run(["--read-only", "install", "cursor", "--", "--toolset", "core"], { PATH: "" }).status).toBe(0);
  const { command, args } = load("project/.cursor/mcp.json").mcpServers[NAME];
  expect(command).toBe(process.execPath);
  const hub = await HubClient.start({ program: args[0], args: args.slice(1) });
  const { data } = await hub.call("hub_status").finally(() => hub.close());
  expect(data).toMatchObject({ toolset: "core", read_only: true });
});

test("--print writes nothing", () => {
  const { run, root } = machine();
  expect(JSON.parse(run(["install", "cursor", "--print"]).stdout)).toEqual({ mcpServers: { [NAME]: plain } });
  expect(fs.readdirSync(join(root, "project"))).toEqual([]);
});

test.each([
  ["claude", "project/.mcp.json", '{\n"mcpServers": {"a": }', /not valid JSON \(line 2/],
  ["claude", "project/.mcp.json", "[]", /JSON object/],
  ["claude", "project/.mcp.json", '{"mcpServers": []}', /mcpServers is no object/],
  ["claude", "project/.mcp.json", `{"mcpServers": {"${NAME}": {"url": "x"}}}`, /over HTTP/],
  ["claude", "project/.mcp.json", Buffer.from("\uFEFF{}", "utf16le"), /UTF-8/],
  ["codex", "home/.codex/config.toml", "a = 1\nb = ", /not valid TOML \(line 2/],
  ["codex", "home/.codex/config.toml", 'mcp_servers = { a = { command = "a" } }', /form other than/],
])("%s: a file that cannot be edited safely is left alone (%#)", (host, path, content, cause) => {
  const { run, put } = machine();
  const file = put(path, content);
  const { status, stderr } = run(["install", host]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(cause) });
  expect(stderr, "the entry to add by hand").toContain(`"${NAME}"`);
  expect(fs.readFileSync(file)).toEqual(Buffer.from(content));
});

test.each([
  [[], /needs a host.*cursor, vscode/],
  [["emacs"], /no host "emacs"/],
  [["cursor", "--scope", "world"], /project or user/],
  [["cursor", "--", "--toolset", "huge"], /does not start.*huge/],
  [["cursor", "--", "--http", "0"], /stdio/],
])("install %j is refused", (args, cause) => {
  const { run, root } = machine();
  expect(run(["install", ...args])).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
  expect(fs.readdirSync(join(root, "project"))).toEqual([]);
});
