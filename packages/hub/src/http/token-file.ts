// The HTTP token outlives the hub, so that a host's configuration keeps working.
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { messageOf, systemCodeOf } from "@qt-mcp-hub/protocol";
import { newToken } from "./guard.ts";

const SHORTEST_TOKEN = 16;

export function defaultTokenFile(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "qt-mcp-hub", "http-token");
}

/** The file's token, which is made if there is no file. */
export function tokenFrom(path: string): string {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, `${newToken()}\n`, { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (systemCodeOf(error) !== "EEXIST") {
      throw new Error(`The token cannot be kept in ${path} (${messageOf(error)}). Name a file with --http-token-file.`);
    }
  }
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error(`${path} is not a file. Name one for the token with --http-token-file.`);
  const user = process.getuid?.();
  if (user !== undefined && (stats.uid !== user || (stats.mode & 0o077) !== 0)) {
    throw new Error(`Other users can reach the token in ${path}. Delete it to get a new one, or own it and chmod 600.`);
  }
  const token = readFileSync(path, "utf8").trim();
  if (token.length >= SHORTEST_TOKEN && /^[!-~]+$/.test(token)) return token;
  throw new Error(`${path} must hold one word of ${SHORTEST_TOKEN} or more ASCII characters. Delete it to get one.`);
}
