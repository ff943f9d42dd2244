import { type Application, type Hub, HubError, type Need } from "@qt-mcp-hub/protocol";
import type { Backend } from "./backend.ts";
import { NO_KIT } from "./kits.ts";
import { OperationLog } from "./operations.ts";
import { Session, type SessionSetup } from "./session.ts";
import { readSettings, type Settings } from "./settings.ts";
import { WaitingBreakpoints } from "./waiting-breakpoints.ts";

/** The adapter's state: its sessions, and what they share. As a `Need` it gives a tool its session. */
export class Sessions implements Need<Session> {
  readonly what = "debugger session";
  readonly remedy =
    "A Python breakpoint begins one. For native code, call debugger_start, which adds the debugger to a running application if given its app, or hub_launch with debug.";
  readonly operations = new OperationLog();
  readonly waiting = new WaitingBreakpoints();
  /** By application id, so that a restart finds the last session even after a run that failed to start. */
  readonly #latest = new Map<string, Session>();
  #configured: { hub: Hub; settings: Settings } | undefined;

  configure(hub: Hub): void {
    this.#configured = { hub, settings: readSettings(hub) };
  }

  get hub(): Hub {
    return this.#context.hub;
  }

  get settings(): Settings {
    return this.#context.settings;
  }

  /** Also asked before start-up, to list the tools. */
  get allowsCalls(): boolean {
    return this.#configured?.settings.allowCalls ?? false;
  }

  get #context(): { hub: Hub; settings: Settings } {
    if (this.#configured === undefined) throw new Error("The debugger adapter was not configured.");
    return this.#configured;
  }

  get live(): Session[] {
    return [...this.#latest.values()].filter((session) => !session.ended && session.app.state !== "exited");
  }

  /** An ended session fits only an ended application, which it can tell about. */
  get(app: Application): Session | undefined {
    const session = this.latest(app.id);
    return session?.app === app && (!session.ended || app.state === "exited") ? session : undefined;
  }

  latest(appId: string): Session | undefined {
    return this.#latest.get(appId);
  }

  addScript(app: Application, backend: Backend): void {
    const known = this.get(app);
    known?.join(backend);
    if (known !== undefined) return;
    this.add({ app, backend, kit: NO_KIT, policy: this.settings.policy, guest: true });
    void backend.begin();
  }

  /** A native back end joins the session that the script debuggers have begun. */
  add(setup: Omit<SessionSetup, "operations">): Session {
    const begun = this.get(setup.app);
    if (begun !== undefined) {
      begun.setup = { ...begun.setup, ...setup };
      begun.join(setup.backend);
      return begun;
    }
    const known = new Set(this.hub.applications().map(({ id }) => id));
    for (const id of this.#latest.keys()) if (!known.has(id)) this.#latest.delete(id);
    const session = new Session({ ...setup, operations: this.operations });
    this.#latest.delete(setup.app.id);
    this.#latest.set(setup.app.id, session);
    return session;
  }

  forget(session: Session): void {
    if (this.latest(session.app.id) === session) this.#latest.delete(session.app.id);
  }

  /** For tools that also work with no session: the named application's latest one, or the only live one. */
  choose(appId: string | undefined, fits: (session: Session) => boolean = () => true): Session | undefined {
    if (appId) return this.latest(this.hub.application(appId).id);
    const live = this.live.filter(fits);
    if (live.length <= 1) return live[0];
    const ids = live.map(({ app }) => app.id);
    throw new HubError("AMBIGUOUS", `Several applications are being debugged: ${ids.join(", ")}. Name one with app.`);
  }

  /** The session that ended last, of an application that the hub still knows. */
  lastEnded(): Session | undefined {
    return this.hub
      .applications()
      .map(({ id }) => this.latest(id))
      .findLast((session) => session?.ended);
  }
}
