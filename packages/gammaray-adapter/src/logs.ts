import { type Application, type LogEntry, MAX_WAIT_MS } from "@qt-mcp-hub/protocol";
import { MessageFeed, recordsMessages } from "./probe/messages.ts";
import type { Probe } from "./probe/probe.ts";

const fed = new WeakSet<Application>();

/** Feeds the probe's messages into the log of an application that has no bridge. Resolves when the log is up to date. */
export async function feedLog(app: Application, probe: Probe): Promise<void> {
  if (!recordsMessages(probe.connection)) {
    app.logGap = "The probe records no messages, so they are only in the application's own output.";
    return;
  }
  const background = { signal: probe.connection.closed, timeoutMs: MAX_WAIT_MS };
  // After a reconnection the probe tells everything again.
  let repeats = fed.has(app);
  fed.add(app);
  const deliver = (entries: LogEntry[]): void => {
    const logged = new Set(repeats ? app.logs.since().map(({ message }) => message) : []);
    repeats = false;
    // A bridge that has joined since tells the same messages.
    if (!app.ui) for (const entry of entries) if (!logged.has(entry.message)) app.log(entry);
  };
  // A read that fails is made up for by the next.
  const flush = (): Promise<void> => feed.flush(background).catch(() => undefined);
  const feed = new MessageFeed(probe.connection, deliver, () => void flush());
  probe.messages = feed;
  return flush();
}
