// What the hub already knows of an application, which it can tell without asking it.
import type { Application, Pause, Ring } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { clip } from "../apps/lines.ts";
import { describeEnd } from "../apps/story.ts";
import { type AppSummary, LINES_SHOWN, type Line, type Stop } from "./messages.ts";

const frames = z
  .array(z.object({ function: z.string().optional(), file: z.string().optional(), line: z.number().optional() }))
  .catch([]);
const stopDetails = z.object({ source: z.array(z.string()).catch([]), python_frames: frames, qml_frames: frames });
const LANGUAGE_NAMES = { native: "Native", python: "Python", qml: "QML" };

function describeStop(pause: Pause): Stop {
  const { source, python_frames, qml_frames } = stopDetails.parse(pause.details ?? {});
  const stacks = [
    { language: "Python", frames: python_frames },
    { language: "QML", frames: qml_frames },
    { language: LANGUAGE_NAMES[pause.language ?? "native"], frames: frames.parse(pause.frames ?? [pause]) },
  ];
  const cause = pause.crashed ? `Crashed with ${pause.signal}` : `Stopped (${pause.signal ?? pause.reason})`;
  return {
    title: pause.function === undefined ? cause : `${cause} in ${pause.function}`,
    crashed: pause.crashed === true,
    source,
    stacks: stacks.filter((stack) => stack.frames.length > 0),
  };
}

export function summarizeApplication(app: Application): AppSummary {
  const facts = [app.pid && `pid ${app.pid}`, app.origin, ...app.drivers.map((driver) => driver.name)];
  return {
    id: app.id,
    state: app.state,
    description: app.exit ? `${app.id} ${describeEnd(app.exit)}` : facts.filter(Boolean).join(" · "),
    stop: app.pause && describeStop(app.pause),
  };
}

/** One viewer's place in an application's logs, exceptions and output. */
export class LineReader {
  readonly #positions = new Map<Ring<unknown>, number>();

  constructor(private readonly app: Application) {}

  /** What is new, or the latest of it after a line that says how much is left out. */
  read(): Line[] {
    const { logs, exceptions, output } = this.app;
    return [
      ...this.#from(logs, "log", ({ time, level, message }) => ({ time, kind: level, text: message })),
      ...this.#from(exceptions, "log", ({ time, type, message, traceback }) => ({
        time,
        kind: "exception",
        text: clip(`${type}: ${message}\n${traceback}`),
      })),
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
