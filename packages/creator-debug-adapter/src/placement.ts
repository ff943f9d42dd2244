// Which application, and which of its debuggers, a new breakpoint is for.
import { type Application, HubError, pythonHosts } from "@qt-mcp-hub/protocol";
import type { Breakpoint, NumberedRequest } from "./breakpoints.ts";
import { isFor, isOnlyFor } from "./languages.ts";
import { pythonOf } from "./python/open.ts";
import type { Session } from "./session.ts";
import type { Sessions } from "./sessions.ts";

const NEEDS_RESTART =
  "The QML debugger is off in the running application, since it slows JavaScript. hub_restart turns it on.";

/** Undefined if no running application takes it, so that it is for a native session that has ended, or the next run. */
export async function placeInScripts(
  sessions: Sessions,
  request: NumberedRequest,
  appId: string | undefined,
): Promise<Breakpoint | undefined> {
  const named = appId ? [sessions.hub.application(appId)] : undefined;
  const apps = (named ?? sessions.hub.applications()).filter(({ state }) => state !== "exited");
  if (isOnlyFor("qml", request)) return placeInQml(sessions, request, apps, named !== undefined);
  if (!isFor("python")(request)) return undefined;

  const certain = isOnlyFor("python", request);
  const natives = certain ? [] : apps.filter((app) => sessions.get(app)?.native !== undefined);
  const withPython = (app: Application): boolean => pythonHosts.get(app) !== undefined || has(sessions, app, "python");
  const withQml = (app: Application): boolean => isFor("qml")(request) && has(sessions, app, "qml");
  const app = theOnly(natives.length > 0 ? natives : apps.filter((each) => withPython(each) || withQml(each)));
  if (app !== undefined && natives.length === 0 && !withPython(app)) return sessions.get(app)?.breakpoints.add(request);
  if (app === undefined || !withPython(app)) {
    if (certain && named && apps.length > 0) {
      throw new HubError("UNSUPPORTED", `${appId} has no Python bridge on this machine. ${pythonHosts.remedy}`);
    }
    return undefined;
  }
  const { breakpoints } = pythonOf(sessions, app);
  // Together with gdb's, the session sets it in both.
  if (natives.length > 0) return undefined;
  const breakpoint = await (sessions.get(app)?.breakpoints ?? breakpoints).add(request);
  if (certain || named || !breakpoint.pending) return breakpoint;
  // Python has no such function, so the name is a native one for a session to come.
  await breakpoints.remove(request.id);
  const message = `${app.id} has loaded no such Python function, so it waits for the next debugger session. For a module that is still to be imported, pass language "python".`;
  return { ...(await sessions.waiting.add(request)), message };
}

async function placeInQml(
  sessions: Sessions,
  request: NumberedRequest,
  apps: readonly Application[],
  named: boolean,
): Promise<Breakpoint | undefined> {
  const debugged = theOnly(apps.filter((app) => has(sessions, app, "qml")));
  if (debugged !== undefined) return sessions.get(debugged)?.breakpoints.add(request);
  if (apps.some((app) => app.origin === "launched" && app.ui !== undefined)) {
    return { ...(await sessions.waiting.add(request)), message: NEEDS_RESTART };
  }
  if (!named || apps.length === 0) return undefined;
  throw new HubError(
    "UNSUPPORTED",
    "A script in QML can only be debugged from the launch on. Set the breakpoint without app, then use hub_launch with debug.",
  );
}

function has(sessions: Sessions, app: Application, language: Session["backend"]["language"]): boolean {
  return sessions.get(app)?.backends.some((backend) => backend.language === language) === true;
}

function theOnly(apps: readonly Application[]): Application | undefined {
  if (apps.length <= 1) return apps[0];
  const ids = apps.map(({ id }) => id).join(", ");
  throw new HubError("AMBIGUOUS", `The breakpoint fits several applications: ${ids}. Name one with app.`);
}
