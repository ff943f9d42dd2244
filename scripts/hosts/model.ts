// A model that makes a fixed list of calls, and keeps what the host showed it.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { DIALECTS, type OfferedTool } from "./dialects.ts";

export interface MockModel {
  url: string;
  /** As of the last request that offered our tools. */
  seen: { tools: OfferedTool[]; results: unknown[] };
  close(): void;
}

export async function startModel(calls: readonly { tool: string; args: object }[]): Promise<MockModel> {
  const seen: MockModel["seen"] = { tools: [], results: [] };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const dialect = DIALECTS.find(({ path }) => path.test(request.url?.split("?")[0] ?? ""));
    if (!dialect) return void response.writeHead(404).end();
    const tools = dialect.tools(JSON.parse(body));
    const results = dialect.results(JSON.parse(body));
    // Hosts also ask for titles and summaries, with no tools.
    if (tools.length > 0) Object.assign(seen, { tools, results });
    const call = calls[results.length];
    const tool = call && tools.find(({ name }) => name.endsWith(call.tool));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of dialect.answer({ id: `call_${results.length}`, tool, args: call?.args })) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = server.address();
  const port = typeof address === "object" ? address?.port : undefined;
  return { url: `http://127.0.0.1:${port}`, seen, close: () => server.close().closeAllConnections() };
}
