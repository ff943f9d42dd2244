import {
  type AppCall,
  abortable,
  anyApplication,
  clockTime,
  defineAppTool,
  type Fields,
  HubError,
  LOG_LEVELS,
  maxTokensArgument,
  NO_LONGER_NEEDED,
  type Ring,
} from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { fitting } from "../paging.ts";

const DEFAULT_ENTRIES = 50;
/** A frozen application's last lines matter most, so they do not wait long for it. */
const FLUSH_PATIENCE_MS = 2_000;

export const tailArguments = {
  since: z.int().min(0).optional(),
  limit: z.int().min(1).optional(),
  max_tokens: maxTokensArgument,
};

/** The latest entries, or with `since` the next ones, and the cursor to go on from. */
export function tail<T>(
  ring: Ring<T>,
  { since, limit = DEFAULT_ENTRIES, max_tokens }: z.output<z.ZodObject<typeof tailArguments>>,
  wanted: (entry: T) => boolean,
  describe: (entry: T) => Fields,
): Fields {
  const first = Math.max(since ?? 0, ring.dropped);
  const matches = ring.since(first).flatMap((entry, index) => (wanted(entry) ? [{ entry, at: first + index }] : []));
  const ordered = since === undefined ? matches.toReversed() : matches;
  const shown = fitting(ordered.slice(0, limit), ({ entry }) => describe(entry), max_tokens);
  const left = matches.length - shown.length;
  const advice =
    since === undefined ? "earlier: pass since=0 to read from the start" : "later: pass next_since as since";
  return {
    entries: since === undefined ? shown.reverse() : shown,
    next_since: (since === undefined ? undefined : matches[shown.length]?.at) ?? ring.total,
    truncated: left > 0 ? `${left} ${advice}.` : undefined,
    dropped: first - (since ?? 0) || undefined,
  };
}

/** Says why, if the application could not be asked for its latest records. */
async function fetchLatest({ app, signal }: AppCall<unknown>): Promise<string | undefined> {
  if (!app.ui || app.exit) return undefined;
  // Its time to answer stands still during a pause, so a pause must end the wait.
  const paused = new AbortController();
  const onPause = (): void => paused.abort(NO_LONGER_NEEDED);
  app.events.on("paused", onPause);
  try {
    if (!app.pause) {
      await abortable(app.ui.flush({ signal, timeoutMs: FLUSH_PATIENCE_MS }), paused.signal);
      return undefined;
    }
  } catch (error) {
    if (!(error instanceof HubError) || signal.aborted) throw error;
  } finally {
    app.events.off("paused", onPause);
  }
  return `The application ${app.pause ? "is paused" : "does not answer"}, so its latest records may be missing.`;
}

export const getLogs = defineAppTool({
  name: "qt_get_logs",
  description: "Qt and Python log records from a level up, or a launched program's stdout or stderr.",
  profile: "diagnostics",
  effect: "read",
  needs: anyApplication,
  when: "any",
  input: z.object({
    source: z.enum(["qt", "python", "stdout", "stderr"]).optional(),
    level: z.enum(LOG_LEVELS).optional(),
    contains: z.string().optional(),
    ...tailArguments,
  }),
  async run({ source, level, contains = "", ...page }, call) {
    const { app } = call;
    const has = (text: string): boolean => text.toLowerCase().includes(contains.toLowerCase());
    const incomplete = await fetchLatest(call);
    if (source === "stdout" || source === "stderr") {
      if (app.origin !== "launched") {
        throw new HubError("UNSUPPORTED", `The hub did not launch ${app.id}, so its output goes elsewhere.`);
      }
      if (level) throw new HubError("INVALID_ARGUMENT", "Printed lines have no level. Filter them with contains.");
      const data = tail(
        app.output,
        page,
        (line) => line.stream === source && has(line.text),
        (line) => ({ time: clockTime(line.time), message: line.text }),
      );
      return { data };
    }
    const least = LOG_LEVELS.indexOf(level ?? "debug");
    const data = tail(
      app.logs,
      page,
      (entry) =>
        (source ?? entry.source) === entry.source && LOG_LEVELS.indexOf(entry.level) >= least && has(entry.message),
      (entry) => ({ ...entry, time: clockTime(entry.time) }),
    );
    const printed = source === undefined && app.output.total > 0;
    const note = printed ? `It also printed ${app.output.total} lines: pass source "stdout" or "stderr".` : undefined;
    return { data: { ...data, note, incomplete: incomplete ?? app.logGap } };
  },
});
