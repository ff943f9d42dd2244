// What is known about one application: its routes, effects and destinations.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type AppCall, dataDirectory, type Fields, HubError, locatorSchema, type UiDriver } from "@qt-mcp-hub/protocol";
import envPaths from "env-paths";
import { z } from "zod";
import { expandHome } from "../launch/command.ts";
import { groupBy } from "../ui/locate/order.ts";
import { didYouMean } from "../ui/locate/text.ts";
import { corrupt, type Sql, transaction } from "./database.ts";
import { hashOf } from "./hash.ts";
import { openerSchema, popupSchema, recipeSchema } from "./recipes.ts";
import { allSetAside, setAsideFor, storedVersion, storeVersion, switchVersion } from "./versions.ts";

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

  /** The names of other versions' routes and effects, by version. */
  setAside(): Record<string, string[]> | undefined {
    const groups = groupBy(allSetAside(this.sql), ({ version }) => version);
    const names = [...groups].map(([version, entries]) => [version, entries.map(({ name }) => name)] as const);
    return names.length > 0 ? Object.fromEntries(names) : undefined;
  }

  /** Copies another version's entries. One of this version with the same name stays. */
  takeOver(version: string, only: string | undefined): { taken: string[]; kept: string[] } {
    const [taken, kept]: [string[], string[]] = [[], []];
    for (const { kind, name, body } of setAsideFor(this.sql, version, only)) {
      const present = this.get(kind, name) !== undefined;
      if (!present) this.put(kind, name, this.#parse(kind, name, body));
      (present ? kept : taken).push(name);
    }
    return { taken, kept };
  }

  notFound(kinds: readonly Kind[], name: string, advice: string): HubError {
    const names = kinds.flatMap((kind) => this.names(kind));
    const message = `The catalog has no ${kinds.join(" or ")} ${JSON.stringify(name)}.`;
    const other = allSetAside(this.sql).findLast((each) => each.name === name && kinds.includes(each.kind));
    if (!other) return new HubError("NOT_FOUND", `${message}${didYouMean(name, names)} ${advice}`);
    const version = JSON.stringify(other.version);
    const offer = `Version ${version} of the application has one: qt_catalog_put with from_version=${version} takes it over.`;
    return new HubError("NOT_FOUND", `${message} ${offer}`);
  }
}

const QT_VERSION = /^[56]\.\d+\.\d+$/;

export class Catalog {
  private constructor(
    readonly path: string,
    readonly schemaVersion: string,
    /** It is a `.qml` file. Its runtime gives Qt's version as the application's, which says nothing of its UI. */
    private readonly versionless: boolean,
    private readonly call: AppCall<UiDriver>,
  ) {}

  static async of(call: AppCall<UiDriver>): Promise<Catalog> {
    const info = await call.target.info(call);
    const { name = "", organization = "", executable = "", entrypoint = "", binding } = info;
    const identity = info.applicationId ? { id: info.applicationId } : { entrypoint };
    const namespace = hashOf({ ...identity, name, organization, executable, binding });
    const chosen = call.hub.option("catalog-dir");
    const folder = resolve(expandHome(chosen ?? join(envPaths("qt-mcp-hub", { suffix: "" }).data, "catalogs")));
    const version = info.schemaVersion || info.version || "";
    const versionless = /\.qml$/i.test(entrypoint) && version === info.qtVersion;
    const catalog = new Catalog(join(folder, `${namespace}.sqlite3`), versionless ? "" : version, versionless, call);
    if (chosen === undefined) await catalog.#takeOverFile(join(dataDirectory(), "catalogs", `${namespace}.sqlite3`));
    return catalog;
  }

  /** Earlier releases kept catalogs in the temp folder. */
  async #takeOverFile(old: string): Promise<void> {
    const { signal } = this.call;
    if (!existsSync(old) || (await transaction(this.path, signal, storedVersion)) !== undefined) return;
    const read = (sql: Sql) => ({ version: storedVersion(sql), rows: sql("SELECT kind, name, body FROM entries") });
    const { version = "", rows } = await transaction(old, signal, read);
    await transaction(this.path, signal, (sql) => {
      if (storedVersion(sql) !== undefined) return;
      for (const row of rows) sql("INSERT INTO entries (kind, name, body) VALUES (?, ?, ?)", ...row.map(String));
      storeVersion(sql, version);
    });
  }

  /** Runs `work` as one transaction. */
  async use<T>(work: (entries: Entries) => T): Promise<T> {
    const { path, call, schemaVersion } = this;
    const run = (sql: Sql) => (storedVersion(sql) === schemaVersion ? [work(new Entries(sql, path))] : []);
    for (;;) {
      for (const result of await transaction(path, call.signal, run)) return result;
      // In a transaction of its own, which holds even if the work then fails.
      const change = await transaction(path, call.signal, (sql) => this.#adoptVersion(sql));
      if (change) call.app.notify({ type: "catalog_reset", ...change });
    }
  }

  #adoptVersion(sql: Sql): Fields | undefined {
    const [from, to] = [storedVersion(sql), this.schemaVersion];
    if (from === undefined || from === to || (this.versionless && QT_VERSION.test(from))) {
      return void storeVersion(sql, to);
    }
    const moved = switchVersion(sql, from, to);
    return moved.set_aside + moved.restored > 0 ? { from, to, ...moved } : undefined;
  }
}
