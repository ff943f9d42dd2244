// Routes and effects belong to one version of the application's UI. Those of other versions wait in a table of their own.
import { HubError } from "@qt-mcp-hub/protocol";
import type { Sql } from "./database.ts";

const VERSIONED = "kind <> 'destination'";

export function storedVersion(sql: Sql): string | undefined {
  const [row] = sql("SELECT value FROM meta WHERE key = 'schema_version'");
  return row && String(row[0]);
}

export function storeVersion(sql: Sql, version: string): void {
  sql("INSERT OR REPLACE INTO meta (key, value) VALUES ('schema_version', ?)", version);
}

function hasSetAside(sql: Sql): boolean {
  return sql("SELECT 1 FROM sqlite_master WHERE name = 'set_aside'").length > 0;
}

/** Sets the present entries aside, and brings back those of `to`. */
export function switchVersion(sql: Sql, from: string, to: string): { set_aside: number; restored: number } {
  sql(`CREATE TABLE IF NOT EXISTS set_aside (
    version TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (version, kind, name))`);
  sql(`INSERT OR REPLACE INTO set_aside SELECT ?, kind, name, body FROM entries WHERE ${VERSIONED}`, from);
  const away = sql(`DELETE FROM entries WHERE ${VERSIONED} RETURNING name`);
  sql("INSERT INTO entries SELECT kind, name, body FROM set_aside WHERE version = ?", to);
  const back = sql("DELETE FROM set_aside WHERE version = ? RETURNING name", to);
  storeVersion(sql, to);
  return { set_aside: away.length, restored: back.length };
}

export interface SetAside {
  version: string;
  kind: "route" | "effect";
  name: string;
  body: string;
}

export function allSetAside(sql: Sql): SetAside[] {
  const rows = hasSetAside(sql) ? sql("SELECT version, kind, name, body FROM set_aside ORDER BY version, name") : [];
  return rows.map(([version, kind, name, body]) => ({
    version: String(version),
    kind: kind === "route" ? "route" : "effect",
    name: String(name),
    body: String(body),
  }));
}

/** The entries of a version, or the one with that name. */
export function setAsideFor(sql: Sql, version: string, name: string | undefined): SetAside[] {
  const all = allSetAside(sql);
  const found = all.filter((each) => each.version === version && (name ?? each.name) === each.name);
  if (found.length > 0) return found;
  const what = name === undefined ? "Nothing" : `No route or effect ${JSON.stringify(name)}`;
  const versions = [...new Set(all.map((each) => each.version))];
  throw new HubError("NOT_FOUND", `${what} is set aside for version ${JSON.stringify(version)}.`, { versions });
}
