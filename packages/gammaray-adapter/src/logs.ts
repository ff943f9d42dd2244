import { type Application, type LogEntry, MAX_WAIT_MS, type OutputLine } from "@qt-mcp-hub/protocol";
import { MessageFeed, recordsMessages } from "./probe/messages.ts";
import { fileOf } from "./probe/names.ts";
import type { Probe } from "./probe/probe.ts";

const QML_WARNING = /^(?:([\w.]+): )?((?:file|qrc|https?):\S.*?\.(?:qml|m?js)):(\d+)(?::-?\d+)?:? (.*)$/is;

/** Splits a message that starts with a place in a QML or JavaScript file. */
export function parseQmlWarning(
  text: string,
): { category?: string; file: string; line: number; what: string } | undefined {
  const [, category, url, line, what = ""] = QML_WARNING.exec(text) ?? [];
  return url === undefined ? undefined : { category, file: fileOf(url), line: Number(line), what };
}

function printedEntry({ time, stream, text }: OutputLine): LogEntry | undefined {
  if (stream !== "stderr") return undefined;
  const warning = parseQmlWarning(text);
  if (warning) {
    const { category, file, line } = warning;
    const message = category === undefined ? text : text.slice(category.length + 2);
    return { time, source: "qt", level: "warning", message, category, file, line };
  }
  // What console.log and its relatives print does not tell its level.
  const printed = /^qml: (.*)/.exec(text)?.[1];
  return printed === undefined ? undefined : { time, source: "qt", level: "info", message: printed, category: "qml" };
}

/** For a probe whose recorder of messages is turned off. */
function feedFromStderr(app: Application): void {
  if (app.logGap !== undefined) return;
  app.logGap =
    app.origin === "launched"
      ? 'The probe records no messages, so only QML warnings and console output are here. Pass source "stderr" for the rest.'
      : "The probe records no messages, so they are only in the application's own output.";
  const take = (line: OutputLine): void => {
    const entry = printedEntry(line);
    if (entry) app.log(entry);
  };
  for (const line of app.output.since()) take(line);
  app.events.on("output", take);
}

const fed = new WeakSet<Application>();

/**
 * Feeds Qt's messages into the application's log: those from before the probe started out of its stderr, and the
 * rest from the probe. Resolves when the log is up to date.
 */
export async function feedLog(app: Application, probe: Probe): Promise<void> {
  if (!recordsMessages(probe.connection)) return feedFromStderr(app);
  const background = { signal: probe.connection.closed, timeoutMs: MAX_WAIT_MS };
  let early = app.output.since().flatMap((line) => printedEntry(line) ?? []);
  // After a reconnection the probe tells everything again.
  let repeats = fed.has(app);
  fed.add(app);
  const deliver = (entries: LogEntry[]): void => {
    const known = new Set(entries.map(({ message }) => message));
    const news = [...early.filter(({ message }) => !known.has(message)), ...entries];
    const logged = new Set(repeats ? app.logs.since().map(({ message }) => message) : []);
    early = [];
    repeats = false;
    for (const entry of news) if (!logged.has(entry.message)) app.log(entry);
  };
  // A read that fails is made up for by the next.
  const flush = (): Promise<void> => feed.flush(background).catch(() => undefined);
  const warnOfFlood = (recorded: number): void =>
    app.notify({
      type: "probe_memory",
      message: `The GammaRay probe holds ${recorded} messages and never frees one. To avoid that, launch with env {"GAMMARAY_DisabledPlugins":"GammaRay::MessageHandler"}.`,
    });
  const feed = new MessageFeed(probe.connection, deliver, () => void flush(), warnOfFlood);
  probe.messages = feed;
  return flush();
}
