import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { sendText } from "./guard.ts";

/** Few clients say goodbye. A limit bounds what they leave, and unlike a timer never ends a session during a lunch. */
const SESSIONS_KEPT = 64;

interface Session {
  transport: StreamableHTTPServerTransport;
  /** Requests and event streams that are open now. */
  connections: number;
}

/** One MCP server for each client. */
export class Sessions {
  /** From the least recently used. */
  readonly #sessions = new Map<string, Session>();

  constructor(private readonly createServer: () => Server) {}

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const id = request.headers["mcp-session-id"];
    if (typeof id !== "string") return this.#open(request, response);
    const session = this.#sessions.get(id);
    if (!session) return sendText(response, 404, "There is no such session. Start a new one with initialize.");
    this.#sessions.delete(id);
    this.#sessions.set(id, session);
    return this.#serve(session, request, response);
  }

  #serve(session: Session, request: IncomingMessage, response: ServerResponse): Promise<void> {
    session.connections++;
    response.once("close", () => session.connections--);
    return session.transport.handleRequest(request, response);
  }

  #unconnected(): Session[] {
    return [...this.#sessions.values()].filter(({ connections }) => connections === 0);
  }

  async #open(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (this.#sessions.size >= SESSIONS_KEPT && this.#unconnected().length === 0) {
      return sendText(response, 503, `${SESSIONS_KEPT} clients are connected. Close one, or start another hub.`);
    }
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: async (id) => {
        this.#sessions.set(id, session);
        const surplus = this.#unconnected().slice(0, Math.max(0, this.#sessions.size - SESSIONS_KEPT));
        await Promise.all(surplus.map((abandoned) => abandoned.transport.close()));
      },
    });
    const session: Session = { transport, connections: 0 };
    transport.onclose = () => this.#sessions.delete(transport.sessionId ?? "");
    await this.createServer().connect(transport);
    try {
      await this.#serve(session, request, response);
    } finally {
      // It was not a valid `initialize`.
      if (transport.sessionId === undefined) await transport.close();
    }
  }
}
