// Rows of a label, a field and a button, on each kind of runtime.
import { join } from "node:path";
import { MAX_WAIT_MS } from "@qt-mcp-hub/protocol";
import { HubClient, PROJECT } from "../lib/client.ts";
import { compile } from "../lib/compile.ts";
import { residentMegabytes } from "./measure.ts";

export const RUNTIMES = ["PyQt6", "C++ widgets", "QML"] as const;
export type Runtime = (typeof RUNTIMES)[number];

export async function rowsCommand(runtime: Runtime): Promise<string> {
  const source = (name: string): string => join(PROJECT, "scripts/bench/rows", name);
  if (runtime === "C++ widgets") return compile(source("rows.cpp"), { packages: ["Qt6Widgets"] });
  return source(runtime === "QML" ? "rows.qml" : "rows.py");
}

/** In a hub of its own, whose memory before the launch is `idle`. With megabytes, an editor holds that much text. */
export async function launchRows(runtime: Runtime, rows: number, megabytes = 0) {
  const hub = await HubClient.start();
  const idle = residentMegabytes(hub.pid);
  const args = ["--", `${megabytes}`, `${rows}`];
  const launch = { command: await rowsCommand(runtime), args, display: "headless", timeout_ms: MAX_WAIT_MS };
  const pid = Number((await hub.call("hub_launch", launch)).data.pid);
  return { hub, idle, pid };
}
