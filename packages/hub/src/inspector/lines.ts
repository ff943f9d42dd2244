// An application's logs, exceptions and output, as the page shows them.
import type { Application, ExceptionRecord, Ring } from "@qt-mcp-hub/protocol";
import { clip } from "../apps/lines.ts";
import { LINES_SHOWN, type Line, type Raised } from "./messages.ts";

/** The QML engine has no other way to tell of an uncaught exception than a warning. */
const SCRIPT_ERROR = /^\S.*?\.(?:qml|m?js):\d+(?::\d+)?: (\w*Error: .*)/;

function raisedOf({ type, message, traceback }: ExceptionRecord): Raised {
  return { title: clip(`${type}: ${message}`), traceback: clip(traceback.trimEnd()) };
}

/** The uncaught Python and QML exceptions from that time on. */
export function raisedSince(app: Application, since: number): Raised[] {
  const isNew = ({ time }: { time: number }): boolean => time >= since;
  const inScripts = app.logs
    .since()
    .filter(isNew)
    .flatMap(({ message }) => {
      const title = SCRIPT_ERROR.exec(message)?.[1];
      return title === undefined ? [] : [{ title, traceback: message }];
    });
  return [...app.exceptions.since().filter(isNew).map(raisedOf), ...inScripts];
}

/** One viewer's place in them. */
export class LineReader {
  readonly #positions = new Map<Ring<unknown>, number>();

  constructor(private readonly app: Application) {}

  /** What is new, or the latest of it after a line that says how much is left out. */
  read(): Line[] {
    const { logs, exceptions, output } = this.app;
    return [
      ...this.#from(logs, "log", ({ time, level, message }) => ({ time, kind: level, text: message })),
      ...this.#from(exceptions, "log", (exception) => {
        const { title, traceback } = raisedOf(exception);
        return { time: exception.time, kind: "exception", text: title, traceback };
      }),
      ...this.#from(output, "output", ({ time, stream, text }) => ({ time, kind: stream, text })),
    ].sort((a, b) => a.time - b.time);
  }

  #from<T>(ring: Ring<T>, pane: Line["pane"], describe: (entry: T) => Omit<Line, "pane">): Line[] {
    const fresh = ring.total - (this.#positions.get(ring) ?? 0);
    this.#positions.set(ring, ring.total);
    const lines = ring.last(Math.min(fresh, LINES_SHOWN - 1)).map((entry) => ({ pane, ...describe(entry) }));
    const [first] = lines;
    if (!first || lines.length === fresh) return lines;
    return [{ pane, time: first.time, kind: "skipped", text: `${fresh - lines.length} earlier lines` }, ...lines];
  }
}
