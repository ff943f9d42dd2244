import { abortable, type Operation } from "@qt-mcp-hub/protocol";
import type { Connection } from "./connection.ts";
import { ObjectKeys } from "./keys.ts";
import type { MessageFeed } from "./messages.ts";
import { ObjectInspector } from "./objects.ts";
import { Properties } from "./properties.ts";
import { ITEM_MODEL, QUICK_VIEW, QuickInspector, selectById } from "./quick.ts";
import { NODE_MODEL, QUICK_INSPECTOR } from "./scene-graph-guard.ts";

/** A connected probe with its inspectors. None of them takes the connection's lock: their callers do. */
export class Probe {
  readonly properties: Properties;
  /** Set by whoever wants Qt's messages. */
  messages: MessageFeed | undefined;
  #objects: ObjectInspector | undefined;
  #quick: QuickInspector | undefined;

  private constructor(
    readonly connection: Connection,
    readonly keys: ObjectKeys,
    private readonly mayHaveRenderThread: () => boolean,
  ) {
    this.properties = new Properties(connection);
  }

  /** `mayHaveRenderThread` tells what the process shows, where its variables do not rule one out. */
  static async start(connection: Connection, operation: Operation, mayHaveRenderThread = () => true): Promise<Probe> {
    return new Probe(connection, await ObjectKeys.start(connection, operation), mayHaveRenderThread);
  }

  /** Delivers the messages that the application has printed so far. */
  async flushMessages(operation: Operation): Promise<void> {
    await this.connection.batch().send(operation);
    if (this.messages) await abortable(this.messages.flush(operation), operation.signal);
  }

  get objects(): ObjectInspector {
    this.#objects ??= new ObjectInspector(this.connection, this.keys, this.properties, {
      isSafe: (id) => !this.quick?.isRiskyToSelect(id),
      select: (batch, id) => this.quick?.selectIn(batch, id) ?? selectById(batch, id),
    });
    return this.#objects;
  }

  /** Undefined until the application has a Qt Quick window. */
  get quick(): QuickInspector | undefined {
    if (
      !this.#quick &&
      [QUICK_INSPECTOR, QUICK_VIEW, ITEM_MODEL, NODE_MODEL].every((name) => this.connection.has(name))
    ) {
      this.#quick = new QuickInspector(this.connection, this.properties, this.objects, this.mayHaveRenderThread);
    }
    return this.#quick;
  }
}
