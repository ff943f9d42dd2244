import type { Operation } from "@qt-mcp-hub/protocol";
import type { ObjectId } from "../wire/values.ts";
import type { Connection } from "./connection.ts";
import { goneError } from "./errors.ts";
import { type KnownNode, ObjectTree, type TreeNode } from "./object-tree.ts";

const PREFIX = "gammaray:";
const KEYS_KEPT = 200_000;

/** Shared by all connections, so that a key from before a reconnection means nothing after it. */
let lastKey = 0;

export function isObjectKey(key: string): boolean {
  return key.startsWith(PREFIX);
}

function isThere(id: ObjectId | undefined): boolean {
  return id?.row?.removed === false;
}

interface Entry {
  key: string;
  id: ObjectId;
  issued: number;
}

/**
 * Gives QObjects keys that never come to mean another object. The probe knows objects by address alone, so this
 * follows its list of all objects: an object born at an address ends the key that the address had.
 */
export class ObjectKeys {
  readonly #list: ObjectTree;
  readonly #byAddress = new Map<bigint, Entry>();
  readonly #byKey = new Map<string, Entry>();
  /** Rows that were added and not read yet, with the number of the frame that announced each. */
  readonly #births = new Map<TreeNode, number>();
  readonly #bornAt = new WeakMap<TreeNode, number>();
  #pruneAt = 1024;
  #lastBirth = Number.NEGATIVE_INFINITY;
  #lastDeath = Number.NEGATIVE_INFINITY;

  private constructor(private readonly connection: Connection) {
    this.#list = new ObjectTree(connection, "ObjectList");
    this.#list.events.on("added", (nodes) => this.#noteBirths(nodes));
    this.#list.events.on("removed", () => {
      this.#lastDeath = performance.now();
    });
  }

  static async start(connection: Connection, operation: Operation): Promise<ObjectKeys> {
    const keys = new ObjectKeys(connection);
    await keys.#list.load([keys.#list.root], { children: true }, operation);
    return keys;
  }

  /** The key of each object. One that has been replaced since it was seen gets a key that is already stale. */
  async keysOf(ids: readonly ObjectId[], operation: Operation): Promise<string[]> {
    if (this.#byKey.size === 0) {
      const earliest = ids.reduce((least, id) => Math.min(least, id.seenAt), Number.POSITIVE_INFINITY);
      for (const [node, at] of this.#births) if (at < earliest && ids.length > 0) this.#births.delete(node);
    }
    const isPlain = (id: ObjectId): boolean => isThere(id) && isThere(this.#byAddress.get(id.address)?.id ?? id);
    if (!ids.every(isPlain)) await this.readBirths(operation);
    return ids.map((id) => this.#keyOf(id));
  }

  async keyOf(id: ObjectId, operation: Operation): Promise<string> {
    const [key = ""] = await this.keysOf([id], operation);
    return key;
  }

  /**
   * The object that a key means, or `WIDGET_NOT_FOUND` if another has taken its address. Whether it still exists
   * shows when it is looked up. Call this again after a selection, to be sure of what was selected.
   */
  async resolve(key: string, operation: Operation): Promise<ObjectId> {
    if (!isThere(this.#byKey.get(key)?.id)) await this.readBirths(operation);
    const entry = this.#byKey.get(key);
    if (!entry) throw goneError();
    return entry.id;
  }

  /** For each key, whether no other object has taken its address. */
  async areCurrent(keys: readonly string[], operation: Operation): Promise<boolean[]> {
    if (!keys.every((key) => isThere(this.#byKey.get(key)?.id))) await this.readBirths(operation);
    return keys.map((key) => this.#byKey.has(key) && this.#byKey.get(key)?.id.row?.removed !== true);
  }

  /** Any live object's class, name and parent. */
  async find(address: bigint, operation: Operation): Promise<KnownNode | undefined> {
    const known = this.#list.known(address);
    if (known) await this.#list.load([known], { info: "fresh" }, operation);
    return this.#list.findChild(this.#list.root, address, operation);
  }

  /** The number of the frame that announced an object, as of `readBirths`; 0 if it is older than the first key. */
  bornAt(address: bigint): number {
    const occupant = this.#list.known(address);
    return (occupant && this.#bornAt.get(occupant)) ?? 0;
  }

  /** When an object was last destroyed, by `performance.now()`. */
  get lastDeath(): number {
    return this.#lastDeath;
  }

  /** How much longer the object must live to be `ageMs` old. It is 0 unless objects have just come and gone. */
  probation(key: string, ageMs: number): number {
    const since = Math.min(this.#lastBirth, this.#lastDeath);
    if (performance.now() - since > ageMs) return 0;
    return Math.max(0, (this.#byKey.get(key)?.issued ?? 0) + ageMs - performance.now());
  }

  #keyOf(id: ObjectId): string {
    const replaced = this.bornAt(id.address) > id.seenAt;
    const existing = this.#byAddress.get(id.address);
    if (existing && !replaced) {
      if (isThere(id)) existing.id = id;
      return existing.key;
    }
    const entry = { key: `${PREFIX}${++lastKey}`, id, issued: performance.now() };
    if (replaced) return entry.key;
    this.#byAddress.set(id.address, entry);
    this.#byKey.set(entry.key, entry);
    if (this.#byKey.size > KEYS_KEPT) {
      const [oldest = entry] = this.#byKey.values();
      this.#retire(oldest);
    }
    return entry.key;
  }

  #retire(entry: Entry): void {
    this.#byAddress.delete(entry.id.address);
    this.#byKey.delete(entry.key);
  }

  #noteBirths(nodes: readonly TreeNode[]): void {
    this.#lastBirth = performance.now();
    for (const node of nodes) this.#births.set(node, this.connection.sequence);
    if (this.#births.size < this.#pruneAt) return;
    for (const node of this.#births.keys()) if (node.removed) this.#births.delete(node);
    this.#pruneAt = 1024 + this.#births.size * 2;
  }

  /** Catches up with the objects born so far. It costs a read of each, so it is put off while rows tell enough. */
  async readBirths(operation: Operation): Promise<void> {
    if (this.#births.size === 0) return;
    const births = [...this.#births];
    const nodes = births.map(([node]) => node);
    await this.#list.load(nodes, { info: true }, operation);
    // A row that stays unread is an object that died on another thread, and whose removal is yet to be announced.
    for (const [node, at] of births) {
      if (!node.info && !node.removed) continue;
      this.#births.delete(node);
      this.#bornAt.set(node, at);
      const entry = node.info && this.#byAddress.get(node.info.id.address);
      if (entry && entry.id.seenAt < at) this.#retire(entry);
    }
  }
}
