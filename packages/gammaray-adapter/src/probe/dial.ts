import { setTimeout as delay } from "node:timers/promises";
import { abortable } from "@qt-mcp-hub/protocol";
import { Connection, NoListenerError } from "./connection.ts";

const FIRST_RETRY_MS = 10;
const SLOWEST_RETRY_MS = 100;

/** Connects as soon as a probe listens. Nothing announces that, so it asks, ever less often, until `signal` aborts. */
export async function dial(url: string, signal: AbortSignal, slowestRetryMs = SLOWEST_RETRY_MS): Promise<Connection> {
  for (let pause = FIRST_RETRY_MS; ; pause = Math.min(slowestRetryMs, pause * 1.2)) {
    try {
      return await Connection.open(url, signal);
    } catch (error) {
      if (!(error instanceof NoListenerError)) throw error;
    }
    await abortable(delay(pause, undefined, { ref: false }), signal);
  }
}
