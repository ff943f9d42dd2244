import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { type Application, type DebuggerEndpoint, pythonHosts } from "@qt-mcp-hub/protocol";
import type { Sessions } from "../sessions.ts";
import { PythonBackend } from "./backend.ts";
import { PythonPeer } from "./peer.ts";

const HELLO_TIMEOUT_MS = 10_000;

const ports = new WeakMap<Application, Promise<DebuggerEndpoint>>();

/** The loopback port to which the application's Python connects its debugger. It is open until the run ends. */
export function pythonPortOf(sessions: Sessions, app: Application): Promise<DebuggerEndpoint> {
  const endpoint = ports.get(app) ?? listen(sessions, app);
  ports.set(app, endpoint);
  return endpoint;
}

/** The application's Python back end, which joins its session or begins one. */
export function pythonOf(sessions: Sessions, app: Application): PythonBackend {
  const known = sessions.get(app)?.backends.find((backend) => backend instanceof PythonBackend);
  if (known !== undefined) return known;
  const backend = new PythonBackend(app, () => pythonPortOf(sessions, app), sessions.settings.allowCalls);
  sessions.addScript(app, backend);
  return backend;
}

async function listen(sessions: Sessions, app: Application): Promise<DebuggerEndpoint> {
  const token = randomBytes(32).toString("hex");
  const isToken = (given: string): boolean =>
    Buffer.byteLength(given) === token.length && timingSafeEqual(Buffer.from(given), Buffer.from(token));
  const server = createServer({ noDelay: true }, (socket) => {
    const peer = new PythonPeer(socket.setTimeout(HELLO_TIMEOUT_MS, () => peer.close()));
    peer.once("hello", (given) => {
      socket.setTimeout(0);
      // The program's child processes inherit the port.
      const isApplication = peer.pid === (pythonHosts.get(app)?.pid ?? peer.pid);
      if (isToken(given) && isApplication && app.state !== "exited") pythonOf(sessions, app).accept(peer);
      else peer.close();
    });
  });
  await once(server.unref().listen(0, "127.0.0.1"), "listening");
  app.onClose(() => void server.close());
  const address = server.address();
  return { port: typeof address === "object" ? (address?.port ?? 0) : 0, token };
}
