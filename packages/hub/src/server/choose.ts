// Which application a call is about.
import { type Adapter, HubError, isAlive, messageOf, type Need, within } from "@qt-mcp-hub/protocol";
import type { Applications } from "../apps/applications.ts";
import type { Run } from "../apps/run.ts";

/** A connection drops a little before its process is known to have ended. */
const EXIT_DELAY_MS = 3_000;

/** Waits for the exit that a dropped connection probably announces. */
export async function awaitExit(app: Run, signal: AbortSignal): Promise<void> {
  if (app.exit || app.pid === undefined) return;
  if (app.origin === "attached" && !isAlive(app.pid)) return app.markExited({});
  await within(EXIT_DELAY_MS, signal, (scope) => {
    return new Promise((resolve) => app.closed.addEventListener("abort", resolve, { signal: scope }));
  });
}

/** Lets each adapter look for applications, and returns what went wrong. */
export async function discover(
  adapters: readonly Adapter[],
  nothingFits: boolean,
  signal: AbortSignal,
): Promise<string[]> {
  const outcomes = await Promise.allSettled(adapters.map(async (adapter) => adapter.discover?.(nothingFits, signal)));
  signal.throwIfAborted();
  return outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [messageOf(outcome.reason)] : []));
}

export async function chooseApplication(
  need: Need<unknown>,
  id: string | undefined,
  world: { applications: Applications; adapters: readonly Adapter[] },
  signal: AbortSignal,
): Promise<Run> {
  const { applications, adapters } = world;
  const fits = (app: Run): boolean => need.get(app) !== undefined;
  const candidates = (): Run[] => (id === undefined ? applications.all() : [applications.get(id)]);
  const somethingFits = candidates().some((app) => !app.exit && fits(app));
  if (id !== undefined && (somethingFits || applications.get(id).exit)) return applications.get(id);

  const problems = await discover(adapters, !somethingFits, signal);
  const live = id === undefined ? applications.onlyFitting(need) : candidates().find(fits);
  if (live) return live;

  const dying = candidates().filter(
    (app) => app.lostUi && (app.origin === "launched" || !isAlive(app.pid ?? process.pid)),
  );
  await Promise.all(dying.map((app) => awaitExit(app, signal)));
  const ended = candidates().findLast((app) => app.exit && fits(app));
  if (ended) return ended;

  const running = candidates().filter((app) => !app.exit);
  const seen =
    running.length === 0
      ? "No application is running."
      : `${running.map((app) => app.id).join(", ")} ${running.length === 1 ? "has" : "have"} no ${need.what}.`;
  throw new HubError("APPLICATION_NOT_CONNECTED", [seen, ...problems, need.remedy].join(" "));
}
