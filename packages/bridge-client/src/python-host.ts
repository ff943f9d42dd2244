import { type Application, pythonHosts } from "@qt-mcp-hub/protocol";
import { BridgeClient } from "./wire/client.ts";
import type { BridgeRecord } from "./wire/records.ts";

/** Lets the Python debugger reach the process of this bridge, if it runs Python and shares the hub's loopback. */
export function offerPythonHost(app: Application, record: BridgeRecord): void {
  if (record.driver !== "pyqt" || record.remote) return;
  pythonHosts.set(app, {
    pid: record.pid,
    async connectDebugger(endpoint, operation) {
      // A connection of its own, since the usual one may be waiting for a busy GUI thread.
      const client = new BridgeClient(record, app);
      await client.read("connect_debugger", endpoint, operation).finally(() => client.close());
    },
  });
}
