// Who may talk to the hub's two web servers: a program on this machine that has the token, and no other site's page.
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { type Logger, messageOf, systemCodeOf } from "@qt-mcp-hub/protocol";

const LOOPBACK = "127.0.0.1";
/** With any port, so that a forwarded one works. A site whose name was rebound to this address sends that name. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

export interface Site {
  token: string;
  /** A browser can set no header on a page or a socket, so it sends `?token=`. */
  tokenIn: "header" | "query";
  /** How to get the token, as a sentence. */
  remedy: string;
  respond(request: IncomingMessage, response: ServerResponse, path: string): void | Promise<void>;
  upgrade?(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

interface Refusal {
  status: 401 | 403;
  message: string;
}

export function newToken(): string {
  return randomBytes(24).toString("base64url");
}

/** Digests have one length, so the time tells nothing of the token's length either. */
function sameToken(given: string, token: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(token));
}

function targetOf({ url = "" }: IncomingMessage): { path: string; query: URLSearchParams } {
  const [path = "", ...query] = url.split("?");
  return { path, query: new URLSearchParams(query.join("?")) };
}

function refusalOf(request: IncomingMessage, site: Site): Refusal | undefined {
  const { host = "", origin, authorization = "" } = request.headers;
  if (!LOOPBACK_HOST.test(host)) return { status: 403, message: `The Host must be ${LOOPBACK} or localhost.` };
  if (origin !== undefined && origin.toLowerCase() !== `http://${host.toLowerCase()}`) {
    return { status: 403, message: "Requests from another Origin are refused." };
  }
  const given =
    site.tokenIn === "query" ? targetOf(request).query.get("token") : /^Bearer +(\S+)$/i.exec(authorization)?.[1];
  if (given && sameToken(given, site.token)) return undefined;
  return { status: 401, message: `The token is ${given ? "wrong" : "missing"}. ${site.remedy}` };
}

export function sendText(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "Content-Type": "text/plain; charset=utf-8", "X-Content-Type-Options": "nosniff" });
  response.end(`${message}\n`);
}

async function bind(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    const problem = systemCodeOf(error) === "EADDRINUSE" ? "is in use" : `cannot be opened (${messageOf(error)})`;
    throw new Error(`Port ${port} ${problem}. Choose another, or 0 for any free one.`);
  }
  const address = server.address();
  return typeof address === "object" && address !== null ? address.port : port;
}

/** Serves a site on loopback until the program ends, and returns its origin. Only requests that pass reach it. */
export async function listen(port: number, site: Site, logger: Logger): Promise<string> {
  const server = createServer(async (request, response) => {
    const refusal = refusalOf(request, site);
    if (refusal?.status === 401) response.setHeader("WWW-Authenticate", "Bearer");
    if (refusal) return sendText(response, refusal.status, refusal.message);
    try {
      await site.respond(request, response, targetOf(request).path);
    } catch (error) {
      logger.warn({ err: error }, "could not answer an HTTP request");
      if (response.headersSent) response.destroy();
      else sendText(response, 500, "This is a bug; the server's stderr has the stack.");
    }
  });
  const { upgrade } = site;
  if (upgrade) {
    server.on("upgrade", (request, socket, head) => {
      socket.on("error", () => socket.destroy());
      const refusal = refusalOf(request, site);
      if (!refusal) return upgrade(request, socket, head);
      const { status, message } = refusal;
      socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${message}\n`, () =>
        socket.destroy(),
      );
    });
  }
  return `http://${LOOPBACK}:${await bind(server, port)}`;
}
