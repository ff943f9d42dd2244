import { once } from "node:events";
import { createServer } from "node:net";
import { systemCodeOf } from "@qt-mcp-hub/protocol";

/** Each worker has its own, below those that the kernel hands out, so that nothing takes one before it is used. */
let nextPort = 20_000 + Number(process.env.VITEST_POOL_ID ?? 0) * 100;

export async function freePort(): Promise<number> {
  for (;;) {
    const port = nextPort++;
    const server = createServer().listen(port, "127.0.0.1");
    try {
      await once(server, "listening");
      await once(server.close(), "close");
      return port;
    } catch (error) {
      if (systemCodeOf(error) !== "EADDRINUSE") throw error;
    }
  }
}
