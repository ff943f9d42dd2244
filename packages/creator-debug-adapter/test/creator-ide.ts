// A real Qt Creator with its MCP server on, for the tests and the benchmark.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { freePort } from "../../../tests/support/ports.ts";
import { fetchAlone } from "../src/creator/client.ts";

const POLL_MS = 5;
const PATIENCE_MS = 60_000;

export class CreatorIde {
  private constructor(
    readonly url: string,
    readonly child: ChildProcess,
    private readonly mcp: Client,
    private readonly folder: string,
  ) {}

  static async start(): Promise<CreatorIde> {
    const folder = mkdtempSync(join(tmpdir(), "qt-test-"));
    const port = await freePort();
    const url = `http://127.0.0.1:${port}/`;
    mkdirSync(join(folder, "QtProject", "qtcreator"), { recursive: true });
    const session = "<qtcreator><data><variable>Version</variable><value type='int'>22</value></data></qtcreator>";
    writeFileSync(join(folder, "QtProject", "qtcreator", "ready.qws"), session);
    writeFileSync(join(folder, "QtProject", "QtCreator.ini"), `[McpServer]\nPort=${port}\n`);
    const child = run(folder, [
      "-no-crashcheck",
      "-notour",
      "-load",
      "mcpserver",
      "-noload",
      "ClangCodeModel",
      "ready",
    ]);
    await once(child, "spawn");
    while (child.exitCode === null && child.signalCode === null) {
      const mcp = new Client({ name: "person", version: "1" });
      try {
        await mcp.connect(new StreamableHTTPClientTransport(new URL(url), { fetch: fetchAlone }));
      } catch {
        await pause(POLL_MS);
        continue;
      }
      const ide = new CreatorIde(url, child, mcp, folder);
      // It answers before it has loaded its session, which replaces the list of breakpoints.
      await ide.until("get_current_session", (answer) => answer.includes("ready"));
      return ide;
    }
    throw new Error("Qt Creator ended before it served MCP.");
  }

  /** One of the IDE's own tools, which stands for the person at the IDE. */
  async call(name: string, args: Record<string, unknown> = {}): Promise<string> {
    const result = await this.mcp.callTool({ name, arguments: args });
    return JSON.stringify(result.structuredContent ?? result.content);
  }

  async until(name: string, holds: (answer: string) => boolean): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    for (let answer = await this.call(name); !holds(answer); answer = await this.call(name)) {
      if (Date.now() > deadline) throw new Error(`Qt Creator's ${name} still answers ${answer}`);
      await pause(POLL_MS);
    }
  }

  /** Once for each IDE: a second session started this way crashes Qt Creator 20. */
  async debug(executable: string): Promise<void> {
    const client = run(this.folder, ["-client", "-debug", executable]);
    // One that does not find the running IDE becomes an IDE itself, and never ends.
    await once(client, "exit", { signal: AbortSignal.timeout(PATIENCE_MS) }).finally(() => client.kill("SIGKILL"));
    await this.until("debugger_get_status", (answer) => answer.includes('"hasSession":true'));
  }

  async close(): Promise<void> {
    await this.mcp.close();
    if (this.child.exitCode === null && this.child.signalCode === null) {
      this.child.kill("SIGKILL");
      await once(this.child, "exit");
    }
    removeSharedObjects(this.folder);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/**
 * A killed IDE leaves the System V objects by which clients find it. Their keys come from the inodes of files in its
 * folder, so an IDE that gets those inodes again takes the old objects for its own, and its client cannot find it.
 */
function removeSharedObjects(folder: string): void {
  if (!existsSync(folder)) return;
  for (const name of readdirSync(folder).filter((file) => file.startsWith("qipc_"))) {
    const { dev, ino } = statSync(join(folder, name));
    const key = ("Q".charCodeAt(0) << 24) | ((dev & 0xff) << 16) | (ino & 0xffff);
    spawnSync("ipcrm", [name.includes("sharedmemory") ? "-M" : "-S", String(key)]);
  }
}

function run(folder: string, args: string[]): ChildProcess {
  const env = { ...process.env, QT_QPA_PLATFORM: "offscreen", TMPDIR: folder };
  return spawn("qtcreator", ["-settingspath", folder, ...args], { env, stdio: "ignore" });
}
