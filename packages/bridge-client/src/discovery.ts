import { dirname } from "node:path";
import { type Application, type Hub, isAlive, UnresponsiveError } from "@qt-mcp-hub/protocol";
import { bridges } from "./bridges.ts";
import { joinBridge } from "./join.ts";
import { BridgeClient, type Clock } from "./wire/client.ts";
import { type BridgeRecord, pidsIn, readRecord, sharedRecordFolder, sweep } from "./wire/records.ts";

const HANDSHAKE_TIMEOUT_MS = 1_000;

const wallClock: Clock = {
  state: "running",
  watchdog(timeoutMs, expire) {
    const timer = setTimeout(expire, timeoutMs);
    return () => clearTimeout(timer);
  },
};

/** A pid may have passed to another process, and a port to another server. Silence is a stopped or frozen bridge. */
export async function isCurrent(record: BridgeRecord): Promise<boolean> {
  if (!isAlive(record.pid)) return false;
  const client = new BridgeClient(record, wallClock);
  try {
    await client.connect({ signal: new AbortController().signal, timeoutMs: HANDSHAKE_TIMEOUT_MS });
    return true;
  } catch (error) {
    return error instanceof UnresponsiveError;
  } finally {
    client.close();
  }
}

/** Finds the bridges of one kind that this hub did not start itself. */
export class Discovery {
  #shared: string | undefined;
  /** By token. Each record is considered once, so that an application which was let go stays so. */
  #considered = new Map<string, Promise<void>>();

  constructor(
    private readonly hub: Hub,
    private readonly driver: BridgeRecord["driver"],
  ) {}

  async discover(nothingFits: boolean): Promise<void> {
    if (nothingFits || this.#shared === undefined) {
      this.#shared = sharedRecordFolder();
      sweep(this.#shared);
    }
    const earlier = this.#considered;
    this.#considered = new Map(
      [...this.#recordsIn(this.#shared), ...this.#recordsOfChildren()].map((record) => [
        record.token,
        earlier.get(record.token) ?? this.#consider(record),
      ]),
    );
    await Promise.all(this.#considered.values());
  }

  #recordsIn(folder: string, except?: number): BridgeRecord[] {
    return pidsIn(folder, "json")
      .flatMap((pid) => (pid === except ? [] : (readRecord(folder, pid) ?? [])))
      .filter((record) => record.driver === this.driver);
  }

  /** Further Qt processes of a launched program, which each become an application of their own. */
  #recordsOfChildren(): BridgeRecord[] {
    return this.hub.applications().flatMap((app) => {
      const record = app.exit ? undefined : bridges.get(app)?.record;
      const launched = record && app.origin === "launched" && dirname(record.folder) === app.directory;
      return launched ? this.#recordsIn(record.folder, record.pid) : [];
    });
  }

  #known(pid: number): Application | undefined {
    return this.hub.applications().find((app) => app.pid === pid && !app.exit);
  }

  async #consider(record: BridgeRecord): Promise<void> {
    if (!(await isCurrent(record))) return;
    const known = this.#known(record.pid);
    if (known && bridges.get(known)?.record.token === record.token) return;
    joinBridge(known ?? this.hub.register({ name: record.name, origin: "attached", pid: record.pid }), record);
  }
}
