import { INVALID_REQUEST, type Transport } from "@modelcontextprotocol/server";
import { serveStdio as serveEitherRevision } from "@modelcontextprotocol/server/stdio";
import { messageOf } from "@qt-mcp-hub/protocol";
import type { Core } from "../core.ts";
import { createMcpServer, openInbox } from "./mcp.ts";
import { rootsByRequest, rootsByRetry } from "./roots.ts";

const MAX_REQUEST_BYTES = 10 * 1024 * 1024;
const NEWLINE = 0x0a;
const EDGE_BYTES = 256;
/** Clients write a request's id either before its parameters or after them. */
const ID_AT_HEAD = /^\s*\{[^{[]*?"id"\s*:\s*(\d+|"[^"\\]*")/;
const ID_AT_TAIL = /"id"\s*:\s*(\d+|"[^"\\]*")[^}\]]*\}\s*$/;

/** Cuts a stream into lines. Of one that is too long only the two ends are kept, and go to `refuse`. */
function lineCutter(accept: (line: Buffer) => void, refuse: (head: string, tail: string) => void) {
  let parts: Buffer[] = [];
  let length = 0;
  let head: string | undefined;
  return (chunk: Buffer): void => {
    for (let start = 0, end = 0; start < chunk.length; start = end) {
      end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
      parts.push(chunk.subarray(start, end));
      length += end - start;
      if (length > MAX_REQUEST_BYTES) {
        const kept = Buffer.concat(parts);
        head ??= kept.toString("utf8", 0, EDGE_BYTES);
        parts = [kept.subarray(-EDGE_BYTES)];
      }
      if (chunk[end - 1] !== NEWLINE) return;
      const line = Buffer.concat(parts);
      if (head === undefined) accept(line);
      else refuse(head, line.toString());
      [parts, length, head] = [[], 0, undefined];
    }
  };
}

/** Resolves when the host has gone. The SDK's own transport would close at a long request. */
export async function serveStdio(core: Core): Promise<void> {
  const gone = new Promise<void>((resolve) => {
    process.stdin
      .once("end", resolve)
      .once("close", resolve)
      .on("error", () => resolve());
    process.stdout.on("error", () => resolve());
  });
  const transport: Transport = {
    start: async () => undefined,
    close: async () => transport.onclose?.(),
    send: async (message) => void process.stdout.write(`${JSON.stringify(message)}\n`),
  };
  // The server checks each message's shape itself.
  const accept = (line: Buffer): void => {
    try {
      transport.onmessage?.(JSON.parse(line.toString()));
    } catch (error) {
      transport.onerror?.(new Error(messageOf(error)));
    }
  };
  const { inbox } = openInbox(core);
  serveEitherRevision(
    ({ era }) =>
      createMcpServer(core, inbox, (server) =>
        era === "modern" ? rootsByRetry() : rootsByRequest(server, core.logger),
      ),
    { transport, onerror: (error) => core.logger.warn({ err: error }, "MCP error") },
  );
  const refuse = (head: string, tail: string): void => {
    const id = (ID_AT_HEAD.exec(head) ?? ID_AT_TAIL.exec(tail))?.[1];
    const message = `The request is longer than ${MAX_REQUEST_BYTES} bytes, and was not carried out. Send less.`;
    void transport.send({
      jsonrpc: "2.0",
      id: id?.startsWith('"') ? id.slice(1, -1) : id && Number(id),
      error: { code: INVALID_REQUEST, message },
    });
  };
  process.stdin.on("data", lineCutter(accept, refuse));
  return gone;
}
