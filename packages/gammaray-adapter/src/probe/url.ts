import type { NetConnectOpts } from "node:net";
import { HubError } from "@qt-mcp-hub/protocol";

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 11732;

export function tcpUrl(host: string, port: number): string {
  return `tcp://${host.includes(":") && !host.startsWith("[") ? `[${host}]` : host}:${port}`;
}

/** One spelling for each probe address. `tcp://` and the port may be left out. */
export function normalizeUrl(text: string): string {
  const address = socketAddress(text);
  return "path" in address ? `local://${address.path}` : tcpUrl(address.host ?? DEFAULT_HOST, address.port);
}

export function socketAddress(text: string): NetConnectOpts {
  const trimmed = text.trim();
  // GammaRay's launcher prints a local address with a port, which means nothing.
  const path = /^local:\/\/(?::\d+)?(\/[^\0]+)$/i.exec(trimmed)?.[1];
  if (path !== undefined) return { path };
  const full = trimmed.includes("://") ? trimmed : `tcp://${trimmed}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  if (url?.protocol !== "tcp:" || url.hostname === "" || url.port === "0") {
    throw new HubError(
      "INVALID_ARGUMENT",
      `${JSON.stringify(text)} is not a probe address. Write tcp://HOST:PORT or local:///ABSOLUTE/PATH.`,
    );
  }
  return { host: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port || DEFAULT_PORT), noDelay: true };
}
