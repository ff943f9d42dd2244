import type { Operation } from "@qt-mcp-hub/protocol";
import type { Connection } from "./connection.ts";
import { ObjectKeys } from "./keys.ts";
import { ObjectInspector } from "./objects.ts";
import { Properties } from "./properties.ts";
import { ITEM_MODEL, NODE_MODEL, QUICK_INSPECTOR, QUICK_VIEW, QuickInspector } from "./quick.ts";

/** A connected probe with its inspectors. None of them takes the connection's lock: their callers do. */
export class Probe {
  readonly properties: Properties;
  #objects: ObjectInspector | undefined;
  #quick: QuickInspector | undefined;

  private constructor(
    readonly connection: Connection,
    readonly keys: ObjectKeys,
  ) {
    this.properties = new Properties(connection);
  }

  static async start(connection: Connection, operation: Operation): Promise<Probe> {
    return new Probe(connection, await ObjectKeys.start(connection, operation));
  }

  get objects(): ObjectInspector {
    this.#objects ??= new ObjectInspector(this.connection, this.keys);
    return this.#objects;
  }

  /** Undefined until the application has a Qt Quick window. */
  get quick(): QuickInspector | undefined {
    if (
      !this.#quick &&
      [QUICK_INSPECTOR, QUICK_VIEW, ITEM_MODEL, NODE_MODEL].every((name) => this.connection.has(name))
    ) {
      this.#quick = new QuickInspector(this.connection, this.properties, this.objects);
    }
    return this.#quick;
  }
}
