import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { HubError, type Notice } from "@qt-mcp-hub/protocol";
import { Inbox } from "../apps/notices.ts";
import type { Core } from "../core.ts";
import { instructionsFor } from "./instructions.ts";
import { listTools } from "./tool-list.ts";

const PROGRESS_INTERVAL_MS = 1_000;
const CANCELLED = new HubError("CANCELLED", "The caller cancelled the call.");

/** The MCP side of one client. All clients share the applications, and each is told the news once. */
export function createMcpServer(core: Core): Server {
  const { name, version } = core.settings;
  const tools = core.registry.listed();
  const server = new Server(
    { name, version },
    { capabilities: { tools: {} }, instructions: instructionsFor(core.registry) },
  );

  const inbox = new Inbox();
  const tell = (app: string, notice: Notice): void => inbox.add(app, notice);
  core.apps.events.on("notice", tell);
  server.onclose = () => core.apps.events.off("notice", tell);
  server.onerror = (error) => core.logger.warn({ err: error }, "MCP error");

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listTools(tools) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
    const cancellation = new AbortController();
    const cancel = (): void => cancellation.abort(CANCELLED);
    if (extra.signal.aborted) cancel();
    else extra.signal.addEventListener("abort", cancel);

    let message = `${params.name} is waiting`;
    let progress = 0;
    const progressToken = params._meta?.progressToken;
    const heartbeat =
      progressToken === undefined
        ? undefined
        : setInterval(() => {
            const update = { progressToken, progress: ++progress, message };
            extra.sendNotification({ method: "notifications/progress", params: update }).catch(() => undefined);
          }, PROGRESS_INTERVAL_MS);
    const report = (text: string): void => {
      message = text;
    };
    try {
      const caller = { signal: cancellation.signal, progress: report };
      return await core.pipeline.answer(params.name, params.arguments ?? {}, caller, inbox);
    } finally {
      clearInterval(heartbeat);
    }
  });
  return server;
}
