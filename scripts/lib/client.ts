// A real MCP client of the built programs, for the demo, the benchmarks and the tests.
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { getDefaultEnvironment, StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));

/** Outlasts the lab's home folder, and is the same in both of its roots, so that one build of the bridge serves all. */
export const BRIDGE_CACHE = process.env.QT_MCP_BRIDGE_CACHE ?? `/tmp/qt-mcp-hub-test-bridges-${process.getuid?.()}`;

export function programPath(name = "qt-mcp-hub"): string {
  return join(PROJECT, "dist", `${name}.cjs`);
}

export interface ServerOptions {
  /** The script of the server; the built `qt-mcp-hub` by default. */
  program?: string;
  /** What runs the script; this Node by default. */
  runner?: readonly [string, ...string[]];
  args?: readonly string[];
  /** Added to the few variables that hosts pass on. */
  env?: Record<string, string>;
  cwd?: string;
}

export interface Answer {
  isError: boolean;
  data: Record<string, unknown>;
  outline: string;
  images: Buffer[];
  /** All text blocks, as a model would be charged for them. */
  text: string;
}

export class HubClient {
  stderr = "";

  private constructor(
    readonly mcp: Client,
    readonly transport: StdioClientTransport,
  ) {}

  static async start({
    runner = [process.execPath],
    program = programPath(),
    args = [],
    env,
    cwd,
  }: ServerOptions = {}): Promise<HubClient> {
    const transport = new StdioClientTransport({
      command: runner[0],
      args: [...runner.slice(1), program, ...args],
      // A hub without TMPDIR would also find the applications in other temp folders.
      env: { ...getDefaultEnvironment(), TMPDIR: tmpdir(), QT_MCP_BRIDGE_CACHE: BRIDGE_CACHE, ...env },
      cwd,
      stderr: "pipe",
    });
    const hub = new HubClient(new Client({ name: "qt-mcp-hub-client", version: "1" }), transport);
    transport.stderr?.on("data", (chunk: Buffer) => {
      hub.stderr += chunk.toString();
    });
    await hub.mcp.connect(transport).catch((error: unknown) => {
      throw new Error(`The server did not start:\n${hub.stderr}`, { cause: error });
    });
    return hub;
  }

  get pid(): number {
    const { pid } = this.transport;
    if (pid === null) throw new Error("The server has ended.");
    return pid;
  }

  /** The answer, whether or not it is an error. */
  async attempt(name: string, args: object = {}, options?: RequestOptions): Promise<Answer> {
    const request = { method: "tools/call", params: { name, arguments: { ...args } } };
    const { content, isError = false } = await this.mcp.request(request, CallToolResultSchema, options);
    const texts = content.flatMap((block) => (block.type === "text" ? [block.text] : []));
    const images = content.flatMap((block) => (block.type === "image" ? [Buffer.from(block.data, "base64")] : []));
    return { isError, data: JSON.parse(texts[0] ?? ""), outline: texts[1] ?? "", images, text: texts.join("\n") };
  }

  /** The answer of a call that must succeed. */
  async call(name: string, args: object = {}, options?: RequestOptions): Promise<Answer> {
    const answer = await this.attempt(name, args, options);
    if (answer.isError) throw new Error(`${name} ${JSON.stringify(args)} failed: ${answer.text}`);
    return answer;
  }

  /** The `error` of a call that must fail. */
  async fail(name: string, args: object = {}, options?: RequestOptions): Promise<unknown> {
    const answer = await this.attempt(name, args, options);
    if (!answer.isError) throw new Error(`${name} ${JSON.stringify(args)} should have failed: ${answer.text}`);
    return answer.data.error;
  }

  close(): Promise<void> {
    return this.mcp.close();
  }
}
