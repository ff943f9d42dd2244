// Profiles QML through Qt's own service, which a launch has turned on before the first engine.
// https://github.com/qt/qtdeclarative/blob/v6.7.2/src/qml/debugger/qqmldebug.cpp#L132
import { EventEmitter, once } from "node:events";
import {
  type Application,
  HubError,
  type Operation,
  qmlDebugLinks,
  reloaders,
  type Sample,
  TIMED_OUT,
  within,
} from "@qt-mcp-hub/protocol";
import { projectSources } from "../reloading/files.ts";
import { sourcesOfResources } from "../reloading/resources.ts";
import { hasOwnCode, less } from "./costs.ts";
import { QmlEvents, type QmlFrame } from "./qml-events.ts";

/** JavaScript, the scene graph, compiling, creating, bindings and handlers. */
const FEATURES = 0x3c9n;
const ALL_ENGINES = -1;
const START_MS = 3_000;
const PRECISE_MS = 50;
const LEAST_SHARED_MS = 20;
const NO_SERVICE =
  "QML functions and frames are missing, as Qt's profiler did not start. It needs Qt's qmltooling plugins (Debian: qt6-qmltooling-plugins), and in Python QtQml imported before the application object is made, and no override of its notify.";
const NOT_LAUNCHED =
  "QML functions and frames are missing: Qt can profile them only in a program that hub_launch started.";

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
  return kind === "compile" ? "compile" : `${kind} ${name.replace(/^.*\/|\.qml$/g, "")}`.trim();
}

/** Where a source is not found, the resource's URL serves. */
async function sourcesOfBuiltIn(app: Application, operation: Operation): Promise<Map<string, string> | undefined> {
  const qml = await reloaders.get(app)?.qml.sources(operation);
  try {
    return sourcesOfResources(qml?.resources ?? [], projectSources());
  } catch (error) {
    if (error instanceof HubError) return undefined;
    throw error;
  }
}

export interface QmlRecording {
  /** With times since the epoch. */
  stop(): Promise<QmlEvents>;
  abandon(): void;
}

/** Or else why QML cannot be profiled. */
export async function recordQml(app: Application, operation: Operation, tries = 3): Promise<QmlRecording | string> {
  const link = qmlDebugLinks.get(app);
  if (link?.debugging) return "QML is not profiled while it has breakpoints, which make it ten times slower.";
  const events = new QmlEvents();
  const arrivals = new EventEmitter();
  let isGarbled = false;
  const service = link?.open("CanvasFrameRate", (message) => {
    try {
      events.read(message);
    } catch {
      isGarbled = true;
    }
    if (events.isComplete) arrivals.emit("complete");
    else if (events.startedAt !== undefined) arrivals.emit("started");
  });
  if (!service) return app.origin === "launched" ? NO_SERVICE : NOT_LAUNCHED;
  const abandon = (): void => {
    if (!events.isComplete) service.send(request(false));
    service.close();
  };
  const answers = async (on: boolean, timeoutMs: number, signal: AbortSignal): Promise<boolean> => {
    service.send(request(on));
    const event = on ? "started" : "complete";
    return (await within(timeoutMs, signal, (scope) => once(arrivals, event, { signal: scope }))) !== TIMED_OUT;
  };
  const sentAt = Date.now();
  // With no engine it says nothing. The call's own signal would leave the service on.
  if (!(await answers(true, START_MS, app.closed))) {
    abandon();
    return NO_SERVICE;
  }
  // The two clocks are matched by the middle of this exchange, so a slow one would shift all samples.
  if (Date.now() - sentAt > PRECISE_MS && tries > 1 && (await answers(false, START_MS, app.closed))) {
    service.close();
    return recordQml(app, operation, tries - 1);
  }
  const offset = (sentAt + Date.now()) / 2 - (events.startedAt ?? 0);
  return {
    abandon,
    async stop() {
      if (!events.isComplete && !(await answers(false, operation.timeoutMs, operation.signal)))
        throw new HubError("TIMEOUT", "Qt's QML profiler did not deliver its data in time. Profile less at once.");
      if (isGarbled) throw new HubError("PROTOCOL_ERROR", "Qt's QML profiler sent an event that is not understood.");
      for (const each of [...events.samples, ...events.rendered, ...events.polishes]) each.time += offset;
      const frames = [...events.frames.values()];
      const isBuiltIn = frames.some(({ own, file }) => own && file?.startsWith("qrc:"));
      const sources = isBuiltIn ? await sourcesOfBuiltIn(app, operation) : undefined;
      for (const frame of frames) {
        frame.function = title(frame);
        frame.file = sources?.get(frame.file?.replace(/^qrc:\/*/, "/") ?? "") ?? frame.file;
      }
      return events;
    },
  };
}

function isInHandler({ stack }: Sample): boolean {
  return stack[0]?.function.startsWith("handler") === true;
}

/**
 * Qt counts a call from a handler into Python or C++ as the handler's time. This leaves it to the function called.
 * https://github.com/qt/qtdeclarative/blob/v6.7.2/src/qml/qml/qqmlboundsignal.cpp#L312-L314
 */
export function withoutCallsOut(qml: readonly Sample[], sampled: readonly Sample[]): Sample[] {
  return less(qml, sampled.filter(hasOwnCode), isInHandler);
}

/** Outside a handler, nothing tells whether QML called the program or the program called QML. So both keep the time. */
export function noteOnSharedTime(qml: readonly Sample[], sampled: readonly Sample[]): string | undefined {
  const total = (samples: readonly Sample[]): number => samples.reduce((sum, { ms }) => sum + ms, 0);
  const outside = qml.filter((sample) => !isInHandler(sample));
  const shared = Math.round(total(outside) - total(less(outside, sampled.filter(hasOwnCode), () => true)));
  if (shared < LEAST_SHARED_MS) return undefined;
  return `${shared} ms count for both QML and a function of the program, since one called the other.`;
}
