// What is known about one application: its routes, effects and destinations.
import { join, resolve } from "node:path";
import { type AppCall, dataDirectory, HubError, locatorSchema, type UiDriver } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { expandHome } from "../launch/command.ts";
import { didYouMean } from "../ui/locate/text.ts";
import { corrupt, type Sql, transaction } from "./database.ts";
import { hashOf } from "./hash.ts";
import { openerSchema, popupSchema, recipeSchema } from "./recipes.ts";

const outcomeSchema = z.object({ class_name: z.string(), title: z.string(), kind: z.string() });
export type Outcome = z.output<typeof outcomeSchema>;

const bodies = {
  route: z.object({
    recipe: recipeSchema,
    route_hash: z.string(),
    /** What the first successful run found at the destination. */
    learned: z.object({ arrival_hash: z.string(), controls: z.array(z.string()).optional() }).optional(),
    repair: z.object({ from: z.int(), reason: z.string() }).optional(),
  }),
  effect: z.object({
    opener: openerSchema,
    expected_popup: popupSchema,
    allow_none: z.boolean().optional(),
    outcomes: z.array(outcomeSchema),
  }),
  destination: z.object({ locator: locatorSchema }),
};
type Kind = keyof typeof bodies;
type Bodies = { [K in Kind]: z.output<(typeof bodies)[K]> };
export type Route = Bodies["route"];
export type PopupEffect = Bodies["effect"];
const SCHEMAS: { [K in Kind]: z.ZodType<Bodies[K]> } = bodies;

export const CAPACITY: Record<Kind, number> = { route: 250, effect: 250, destination: 2_000 };
const MAX_ENTRY_CHARACTERS = 32_000;

/** The entries, for the length of one transaction. */
export class Entries {
  constructor(
    private readonly sql: Sql,
    private readonly path: string,
  ) {}

  #parse<K extends Kind>(kind: K, name: unknown, body: unknown): Bodies[K] {
    try {
      return SCHEMAS[kind].parse(JSON.parse(String(body)));
    } catch {
      throw corrupt(this.path, `the ${kind} ${JSON.stringify(name)} cannot be read`);
    }
  }

  get<K extends Kind>(kind: K, name: string): Bodies[K] | undefined {
    const [row] = this.sql("SELECT body FROM entries WHERE kind = ? AND name = ?", kind, name);
    return row && this.#parse(kind, name, row[0]);
  }

  all<K extends Kind>(kind: K): [name: string, entry: Bodies[K]][] {
    const rows = this.sql("SELECT name, body FROM entries WHERE kind = ? ORDER BY name", kind);
    return rows.map(([name, body]) => [String(name), this.#parse(kind, name, body)]);
  }

  names(kind: Kind): string[] {
    return this.sql("SELECT name FROM entries WHERE kind = ? ORDER BY name", kind).map(([name]) => String(name));
  }

  /** A full catalog refuses, since dropping an old entry would lose what somebody taught. */
  checkRoom(kind: Kind, name: string): void {
    const others = this.sql("SELECT count(*) FROM entries WHERE kind = ? AND name <> ?", kind, name)[0]?.[0];
    if (Number(others) < CAPACITY[kind]) return;
    const advice = "Remove one with qt_catalog_put and remove=true.";
    throw new HubError("INVALID_STATE", `The catalog is full: it holds ${CAPACITY[kind]} ${kind}s. ${advice}`);
  }

  put<K extends Kind>(kind: K, name: string, entry: Bodies[K]): void {
    const body = JSON.stringify(entry);
    if (body.length > MAX_ENTRY_CHARACTERS) {
      const message = `The ${kind} would take ${body.length} characters, and may take ${MAX_ENTRY_CHARACTERS}. Shorten it.`;
      throw new HubError("INVALID_ARGUMENT", message);
    }
    this.checkRoom(kind, name);
    this.sql("INSERT OR REPLACE INTO entries (kind, name, body) VALUES (?, ?, ?)", kind, name, body);
  }

  remove(kind: Kind, name: string): boolean {
    return this.sql("DELETE FROM entries WHERE kind = ? AND name = ? RETURNING name", kind, name).length > 0;
  }

  notFound(kinds: readonly Kind[], name: string, advice: string): HubError {
    const names = kinds.flatMap((kind) => this.names(kind));
    const message = `The catalog has no ${kinds.join(" or ")} ${JSON.stringify(name)}.${didYouMean(name, names)}`;
    return new HubError("NOT_FOUND", `${message} ${advice}`);
  }
}

export class Catalog {
  private constructor(
    readonly path: string,
    readonly schemaVersion: string,
    private readonly call: AppCall<UiDriver>,
  ) {}

  static async of(call: AppCall<UiDriver>): Promise<Catalog> {
    const info = await call.target.info(call);
    const { name = "", organization = "", executable = "", binding } = info;
    const identity = info.applicationId ? { id: info.applicationId } : { entrypoint: info.entrypoint ?? "" };
    const namespace = hashOf({ ...identity, name, organization, executable, binding });
    const folder = resolve(expandHome(call.hub.option("catalog-dir") ?? join(dataDirectory(), "catalogs")));
    return new Catalog(join(folder, `${namespace}.sqlite3`), info.schemaVersion || info.version || "", call);
  }

  /** Runs `work` as one transaction. */
  async use<T>(work: (entries: Entries) => T): Promise<T> {
    const { path, call } = this;
    const run = (sql: Sql) => (this.#storedVersion(sql) === this.schemaVersion ? [work(new Entries(sql, path))] : []);
    for (;;) {
      for (const result of await transaction(path, call.signal, run)) return result;
      // In a transaction of its own, which holds even if the work then fails.
      const { from, removed } = await transaction(path, call.signal, (sql) => this.#adoptVersion(sql));
      if (removed > 0) call.app.notify({ type: "catalog_reset", from, to: this.schemaVersion, removed });
    }
  }

  #storedVersion(sql: Sql): unknown {
    return sql("SELECT value FROM meta WHERE key = 'schema_version'")[0]?.[0];
  }

  #adoptVersion(sql: Sql): { from: unknown; removed: number } {
    const from = this.#storedVersion(sql);
    if (from === this.schemaVersion) return { from, removed: 0 };
    sql("INSERT OR REPLACE INTO meta (key, value) VALUES ('schema_version', ?)", this.schemaVersion);
    return { from, removed: sql("DELETE FROM entries WHERE kind <> 'destination' RETURNING name").length };
  }
}
