import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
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
// biome-ignore lint/suspicious/noTemplateCurlyInString: the host expands it
const WORKSPACE = ["--project", "${workspaceFolder}"];
const cursor = { ...plain, args: WORKSPACE };

test.each([
  ["cursor", "project/.cursor/mcp.json", "home/.cursor/mcp.json", "mcpServers", cursor],
  ["vscode", "project/.vscode/mcp.json", "home/.config/Code/User/mcp.json", "servers", { ...typed, args: WORKSPACE }],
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
    `\t\t"${NAME}": {`,
    '\t\t\t"type": "stdio",',
    `\t\t\t"command": "${NAME}",`,
    '\t\t\t"args": [',
    '\t\t\t\t"--project",',
    `\t\t\t\t"${WORKSPACE[1]}"`,
    "\t\t\t]",
    "\t\t},",
    ...before.slice(3),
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
    qt: { ...qt, command: NAME, args: ["--read-only", ...WORKSPACE] },
  });
});

describe("what an entry allows is never widened", () => {
  const FILE = "project/.mcp.json";
  const withServers = (mcpServers) => JSON.stringify({ mcpServers });
  const WRAPPED = [
    { command: "cmd", args: ["/c", NAME, "--read-only"] },
    { command: "cmd", args: ["/c", "npx", "-y", `${NAME}@latest`, "--read-only"] },
    { command: "mise", args: ["exec", "--", NAME, "--read-only"] },
    { command: "sh", args: ["-c", `cd /src && exec /usr/bin/${NAME} --read-only`] },
    { command: "env", args: ["QT_MCP_READ_ONLY=1", NAME] },
    { command: "node", args: ["--no-addons", `C:\\Program Files\\${NAME}.cjs`, "--read-only"] },
  ];

  test.each(WRAPPED)("behind a wrapper, %j stays, under any name, and gets no freer twin", (entry) => {
    const { run, put, read } = machine();
    for (const key of [NAME, "qt"]) {
      put(FILE, withServers({ [key]: entry }));
      expect(run(["install", "claude"])).toMatchObject({ status: 0, stdout: expect.stringContaining("left as it is") });
      expect(read(FILE)).toBe(withServers({ [key]: entry }));
    }
    expect(run(["install", "claude", "--", "--inspector"]).status).toBe(1);
    expect(read(FILE)).toBe(withServers({ qt: entry }));
    const twin = run(["install", "claude", "--scope", "user"]);
    expect(twin).toMatchObject({ status: 1, stderr: expect.stringContaining("limited by --read-only") });
  });

  test("a script of the user's own is neither replaced nor overridden", () => {
    const { run, put, read } = machine();
    const content = withServers({ [NAME]: { command: "./safe.sh" } });
    put(FILE, content);
    expect([run(["install", "claude"]).status, run(["install", "claude", "--scope", "user"]).status]).toEqual([1, 1]);
    expect(read(FILE)).toBe(content);
  });

  test("new options leave the limits that they do not name", () => {
    const { run, put, load } = machine();
    put(FILE, withServers({ qt: { command: NAME, args: ["--read-only", "--toolset=core", "--inspector"] } }));
    expect(run(["install", "claude", "--"]).stdout).toContain("keeps --read-only --toolset core");
    run(["install", "claude", "--", "--toolset", "automation"]);
    expect(load(FILE).mcpServers.qt.args).toEqual(["--read-only", "--toolset", "automation"]);
  });

  test.each([
    [FILE, () => ({ mcpServers: { py: { command: "qt-mcp-pyqt", env: { QT_MCP_READ_ONLY: "1" } } } })],
    [FILE, () => ({ mcpServers: { py: { command: "python", args: ["-m", "pyqt_runtime_mcp", "--read-only"] } } })],
    ["home/.claude.json", () => ({ mcpServers: { [NAME]: { command: NAME, args: ["--read-only"] } } })],
    ["home/.claude.json", (folder) => ({ projects: { [folder]: { mcpServers: { qt: WRAPPED[0] } } } })],
  ])("a second entry needs the limits of the one in %s, and is warned of (%#)", (path, content) => {
    const { run, put, root } = machine();
    put(path, JSON.stringify(content(join(root, "project"))));
    expect(run(["install", "claude"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('"-- --read-only"'),
    });
    const limited = run(["install", "claude", "--", "--read-only"]);
    expect(limited).toMatchObject({ status: 0, stdout: expect.stringContaining("is a second entry of ours") });
  });
});

test("GEMINI_CLI_HOME moves Gemini CLI's file", () => {
  const { run, load, root } = machine();
  run(["install", "gemini", "--scope", "user"], { GEMINI_CLI_HOME: join(root, "moved") });
  expect(load("moved/.gemini/settings.json")).toEqual({ mcpServers: { [NAME]: plain } });
});

test.each([
  ["opencode", "project/opencode.json", { mcp: { [NAME]: { type: "local", command: [NAME], enabled: false } } }],
  ["gemini", "home/.gemini/settings.json", { mcp: { excluded: [NAME] } }],
  ["gemini", "home/.gemini/mcp-server-enablement.json", { [NAME]: { enabled: false } }],
  ["claude", "project/.claude/settings.local.json", { disabledMcpjsonServers: [NAME] }],
])("%s: an entry that %s turns off is pointed out", (host, path, content) => {
  const { run, put } = machine();
  expect(run(["install", host]).stdout).not.toContain("turned off");
  put(path, JSON.stringify(content));
  expect(run(["install", host]).stdout).toContain("is turned off by");
});

test.each(["claude", "gemini", "codex", "vscode"])("%s must trust the folder, and install says so", (host) => {
  expect(machine().run(["install", host, "--scope", "project"]).stdout).toMatch(/\btrust/);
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
  expect(JSON.parse(run(["install", "cursor", "--print"]).stdout)).toEqual({ mcpServers: { [NAME]: cursor } });
  expect(fs.readdirSync(join(root, "project"))).toEqual([]);
});

test.each([
  ["claude", "project/.mcp.json", '{\n"mcpServers": {"a": }', /not valid JSON \(line 2/],
  ["claude", "project/.mcp.json", "[]", /JSON object/],
  ["claude", "project/.mcp.json", '{"mcpServers": []}', /mcpServers is no object/],
  ["claude", "project/.mcp.json", `{"mcpServers": {"${NAME}": {"url": "x"}}}`, /over HTTP/],
  ["claude", "project/.mcp.json", '{"mcpServers": {}, "mcpServers": {}}', /a key twice/],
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
