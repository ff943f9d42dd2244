import { LOG_ENTRIES_KEPT, type LogEntry, type LogLevel, type Operation, Queue } from "@qt-mcp-hub/protocol";
import { Message } from "../wire/frames.ts";
import type { Connection } from "./connection.ts";
import { type Row, readRows } from "./models.ts";
import { fileOf } from "./names.ts";

const MODEL = "MessageModel";
const TYPE_ROLE = 258;
const LINE_ROLE = 260;
/** By QtMsgType. */
const LEVELS: readonly LogLevel[] = ["debug", "warning", "error", "critical", "info"];
/** What the probe's own work makes Qt print. */
export const PROBE_NOISE =
  /^(Failed to connect to launcher|QObject::installEventFilter\(\): Cannot filter)|fontInfo: item has no JS engine$/;

function entryOf({ cells: [type, message, category, , file] }: Row): LogEntry {
  return {
    time: Date.now(),
    source: "qt",
    level: LEVELS[Number(type?.roles.get(TYPE_ROLE))] ?? "info",
    message: message?.text ?? "",
    category: category?.text === "default" ? undefined : category?.text || undefined,
    file: file?.text ? fileOf(file.text) : undefined,
    line: Math.max(0, Number(file?.roles.get(LINE_ROLE) ?? 0)) || undefined,
  };
}

export function recordsMessages(connection: Connection): boolean {
  return connection.has(MODEL);
}

/** Qt's messages since the probe started, which is after the first QML file has loaded. */
export class MessageFeed {
  readonly #reads = new Queue();
  #read = 0;
  #announced = true;

  /** `onNews` is called once for any number of messages that `flush` has yet to deliver. */
  constructor(
    private readonly connection: Connection,
    private readonly deliver: (entries: LogEntry[]) => void,
    onNews: () => void,
  ) {
    connection.listen(MODEL, (type) => {
      if (type !== Message.rowsAdded || this.#announced) return;
      this.#announced = true;
      onNews();
    });
  }

  flush(operation: Operation): Promise<void> {
    return this.#reads.run(async () => {
      if (!this.#announced) return;
      this.#announced = false;
      try {
        await this.#fetch(operation);
      } catch (error) {
        this.#announced = true;
        throw error;
      }
    });
  }

  /** Reading a flood in full would block the application, and the log would drop most of it. */
  async #fetch(operation: Operation): Promise<void> {
    const { total } = await readRows(this.connection, MODEL, { columns: [], limit: 0 }, operation);
    const offset = Math.max(this.#read, total - LOG_ENTRIES_KEPT / 2);
    const query = { columns: [0, 1, 2, 4], offset, limit: total - offset };
    const { rows } = await readRows(this.connection, MODEL, query, operation);
    const entries = rows.map(entryOf).filter(({ message }) => !PROBE_NOISE.test(message));
    if (offset > this.#read) {
      const message = `(${offset - this.#read} messages came too fast to be read.)`;
      entries.unshift({ time: Date.now(), source: "qt", level: "info", message });
    }
    this.#read = total;
    this.deliver(entries);
  }
}
