// Profiles QML through Qt's own service, which a launch has turned on before the first engine.
import {
  type Application,
  abortable,
  HubError,
  type Operation,
  qmlDebugLinks,
  type Sample,
  TIMED_OUT,
  within,
} from "@qt-mcp-hub/protocol";
import { overlap } from "./costs.ts";
import { QmlEvents, type QmlFrame } from "./qml-events.ts";

/** JavaScript, the scene graph, compiling, creating, bindings and handlers. */
const FEATURES = 0x3c9n;
const ALL_ENGINES = -1;

function request(on: boolean): Buffer {
  const message = Buffer.alloc(on ? 18 : 5);
  message.writeInt32BE(ALL_ENGINES, 1);
  if (!on) return message;
  // On, the features, no flushing before the end, and locations by id.
  message[0] = message[17] = 1;
  message.writeBigUInt64BE(FEATURES, 5);
  return message;
}

function title({ kind, function: name, line }: QmlFrame): string {
  if (kind === "function") return name || `function at line ${line}`;
  // Two bindings of one file often have the same name.
  return kind === "compile" ? "compile" : `${kind} ${name.replace(/^.*\//, "")}`.trim();
}

export interface QmlRecording {
  /** With times since the epoch. */
  stop(operation: Operation): Promise<QmlEvents>;
  abandon(): void;
}

/** Or else why QML cannot be profiled. */
export function recordQml(app: Application): QmlRecording | string {
  const link = qmlDebugLinks.get(app);
  if (link?.debugging) return "QML is not profiled while it has breakpoints, which make it ten times slower.";
  const events = new QmlEvents();
  let complete = (): void => undefined;
  let failure: unknown;
  const completed = new Promise<void>((resolve) => {
    complete = resolve;
  });
  const service = link?.open("CanvasFrameRate", (message) => {
    try {
      events.read(message);
    } catch (error) {
      failure ??= error;
    }
    if (events.isComplete) complete();
  });
  if (!service) {
    return app.origin === "launched"
      ? "QML functions and frames are missing, as Qt's profiler did not start. It needs Qt's qmltooling plugins (Debian: qt6-qmltooling-plugins)."
      : "QML functions and frames are missing: Qt can profile them only in a program that hub_launch started.";
  }
  const sentAt = Date.now();
  service.send(request(true));
  return {
    abandon() {
      if (!events.isComplete) service.send(request(false));
      service.close();
    },
    async stop({ signal, timeoutMs }) {
      service.send(request(false));
      if ((await within(timeoutMs, signal, (scope) => abortable(completed, scope))) === TIMED_OUT)
        throw new HubError("TIMEOUT", "Qt's QML profiler did not deliver its data in time. Profile less at once.");
      if (failure) throw new HubError("PROTOCOL_ERROR", "Qt's QML profiler sent an event that is not understood.");
      for (const each of [...events.samples, ...events.rendered]) each.time += sentAt - (events.startedAt ?? 0);
      for (const frame of events.frames.values()) frame.function = title(frame);
      return events;
    },
  };
}

/** Qt counts a call from a handler into Python or C++ as the handler's time. This leaves it to the function called. */
export function withoutCallsOut(qml: readonly Sample[], sampled: readonly Sample[]): Sample[] {
  const calls = sampled.filter(({ stack }) => stack.some(({ own }) => own));
  let first = 0;
  return qml.map((sample) => {
    const start = sample.time - sample.ms;
    if (!sample.stack[0]?.function.startsWith("handler")) return sample;
    while ((calls[first]?.time ?? Infinity) <= start) first++;
    let ms = sample.ms;
    for (let index = first, call = calls[index]; call && call.time - call.ms < sample.time; call = calls[++index])
      ms -= overlap(call, start, sample.time);
    return { ...sample, ms: Math.max(ms, 0), cpuMs: Math.max(ms, 0) };
  });
}
