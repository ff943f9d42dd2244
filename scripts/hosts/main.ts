// Gives each host the entry that `install` writes, and has it drive the task list. Start it with scripts/hosts/run.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { messageOf } from "@qt-mcp-hub/protocol";
import { programPath } from "../lib/client.ts";
import { TASKS } from "../lib/examples.ts";
import { startModel } from "./model.ts";

const PROMPT = "Add a task.";
const HOST_DEADLINE_MS = 300_000;
/** Of OpenAI-style APIs. */
const MOST_TOOLS = 128;
const PATIENT = { timeout_ms: 50_000 };

const CALLS = [
  {
    tool: "hub_launch",
    args: { command: "tasks.py", env: { TASKS_NOTE: "any name" }, ...PATIENT },
    reply: '"app":"tasks-1"',
  },
  { tool: "qt_set_text", args: { locator: { placeholder: "New task" }, text: "Fête ✓" }, reply: '"ok":true' },
  { tool: "qt_click", args: { locator: { role: "button", text: "Add" } }, reply: '"ok":true' },
  { tool: "qt_wait_for", args: { locator: { role: "checkbox", text: "Fête ✓" }, ...PATIENT }, reply: '"ok":true' },
  // A number as `value`, the arguments of a step that is no tool, and a tool that is not listed.
  { tool: "qt_wait_for", args: { locator: { role: "progressbar" }, name: "maximum", value: 5 }, reply: '"ok":true' },
  {
    tool: "qt_perform",
    args: { action: "wheel", widget_id: "card", direction: "down", notches: 1 },
    reply: '"ok":true',
  },
  {
    tool: "hub_call",
    args: { name: "qt_get_property", arguments: { widget_id: "status", name: "text" } },
    reply: '"Not synced"',
  },
];

/** Claude Code shows the model only the names of a server's tools, until it asks for them. */
const LOAD_TOOLS = {
  tool: "ToolSearch",
  args: { query: `select:${[...new Set(CALLS.map(({ tool }) => `mcp__qt-mcp-hub__${tool}`))].join(",")}` },
  reply: "hub_launch",
};

interface Setup {
  args: string[];
  env?: Record<string, string>;
  /** By path from the home folder. */
  files?: Record<string, object>;
}

/** How each host is pointed at the mock, and told to run our tools without asking. The keys are placeholders. */
const HOSTS: Record<string, (url: string) => Setup> = {
  claude: (url) => ({
    args: ["--print", PROMPT, "--allowedTools", "mcp__qt-mcp-hub"],
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "mock", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  }),
  gemini: (url) => ({
    args: ["--prompt", PROMPT, "--model", "gemini-2.5-pro", "--yolo"],
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "mock", GEMINI_CLI_TRUST_WORKSPACE: "true" },
    files: {
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      },
    },
  }),
  opencode: (url) => ({
    args: ["run", "--model", "mock/mock", PROMPT],
    env: {
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    },
    files: {
      ".config/opencode/opencode.json": {
        provider: {
          mock: { npm: "@ai-sdk/openai-compatible", options: { baseURL: url, apiKey: "mock" }, models: { mock: {} } },
        },
      },
    },
  }),
  codex: (url) => ({
    args: [
      ...["exec", "--skip-git-repo-check", "--model", "mock", "--config", 'model_provider="mock"'],
      ...["--config", `model_providers.mock={name="mock",base_url="${url}",wire_api="responses"}`],
      ...["--config", 'mcp_servers.qt-mcp-hub.default_tools_approval_mode="approve"', PROMPT],
    ],
  }),
};

/** Returns the table's row. Throws if the host fails at any step. */
async function tryHost(name: string, setUp: (url: string) => Setup): Promise<string> {
  const home = mkdtempSync(join(tmpdir(), "qt-host-"));
  const calls = name === "claude" ? [LOAD_TOOLS, ...CALLS] : CALLS;
  const model = await startModel(calls);
  try {
    const cwd = join(home, "project");
    cpSync(TASKS, join(cwd, "tasks.py"));
    const { args, env, files = {} } = setUp(model.url);
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), JSON.stringify(content));
    }
    const run = async (program: string, ...words: string[]): Promise<string> => {
      const own = { PATH: process.env.PATH, LANG: "C.UTF-8", HOME: home, PWD: cwd, ...env };
      const running = promisify(execFile)(program, words, { cwd, env: own, timeout: HOST_DEADLINE_MS });
      running.child.stdin?.end();
      const { stdout, stderr } = await running;
      return stdout + stderr;
    };
    const host = resolve("node_modules/.bin", name);
    await run(process.execPath, programPath(), "install", name);
    const output = await run(host, ...args);
    const { tools, results } = model.seen;
    if (tools.length > MOST_TOOLS) throw new Error(`it offered ${tools.length} tools`);
    const names = tools.map((tool) => tool.name).join(" ");
    if (!names.includes("hub_launch")) throw new Error(`it offered only: ${names}. It printed:\n${output}`);
    for (const [index, { tool, reply }] of calls.entries()) {
      const result = JSON.stringify(results[index])?.replaceAll("\\", "");
      if (!result?.includes(reply))
        throw new Error(`${tool} gave ${result ?? `nothing. The host printed:\n${output}`}`);
    }
    const version = /\d+\.\d+\.\d+/.exec(await run(host, "--version"))?.[0];
    return `| ${name} | ${version} | ${tools.length} | all ${CALLS.length} calls succeeded |`;
  } finally {
    model.close();
    rmSync(home, { recursive: true, force: true });
  }
}

if (!process.env.QT_MCP_LAB) throw new Error("The hosts must have no network. Start this with scripts/hosts/run.");
console.log("| Host | Version | Tools that the model was offered | Outcome |\n|---|---|---|---|");
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(HOSTS)) {
  try {
    const setUp = HOSTS[name];
    if (!setUp) throw new Error(`there is no such host. Use ${Object.keys(HOSTS).join(", ")}.`);
    console.log(await tryHost(name, setUp));
  } catch (error) {
    console.log(`| ${name} | | | FAILED: ${messageOf(error)} |`);
    process.exitCode = 1;
  }
}
