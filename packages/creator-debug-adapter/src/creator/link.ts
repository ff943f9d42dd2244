import { setTimeout as pause } from "node:timers/promises";
import {
  abortable,
  type Finding,
  HubError,
  launchFailed,
  messageOf,
  Queue,
  TIMED_OUT,
  within,
} from "@qt-mcp-hub/protocol";
import type { TargetEnvironment } from "../backend.ts";
import type { Breakpoints } from "../breakpoints.ts";
import { NO_KIT } from "../kits.ts";
import type { Session } from "../session.ts";
import type { Sessions } from "../sessions.ts";
import type { Started, StartRequest } from "../start.ts";
import { checkChannel } from "../untrusted.ts";
import { CreatorBackend } from "./backend.ts";
import { CreatorBreakpoints } from "./breakpoints.ts";
import { CreatorClient, CreatorRefusal } from "./client.ts";
import { Anything, Capabilities, Status } from "./shapes.ts";
import { CreatorGuard, checkPlain } from "./untrusted.ts";

/** The IDE builds the project first. */
const START_TIMEOUT_MS = 40_000;
const START_POLL_MS = 100;

/** The way to the IDE that `--creator-url` names. It connects on first use, and again after the IDE restarts. */
export class CreatorLink {
  readonly #queue = new Queue();
  #client: CreatorClient | undefined;
  #session: Session | undefined;

  constructor(private readonly sessions: Sessions) {}

  get configured(): boolean {
    return this.sessions.settings.creatorUrl !== undefined;
  }

  /** Joins the IDE's session, if it has one and there is no other to talk about. */
  async discover(signal: AbortSignal): Promise<void> {
    if (this.configured && this.sessions.live.length === 0) await abortable(this.#join(), signal);
  }

  async start(request: StartRequest, signal: AbortSignal): Promise<Started> {
    if (request.pass_signals?.length) throw new HubError("UNSUPPORTED", "Qt Creator's MCP server cannot pass signals.");
    let session = await abortable(this.#join(), signal);
    const { break_at_main, ...choices } = request;
    if (session !== undefined && Object.values(request).some(Boolean)) {
      throw new HubError("INVALID_STATE", "Qt Creator already has a session. Join it with no arguments, or stop it.");
    }
    if (session === undefined) {
      const { client } = await this.#reach();
      if (!client.newer && Object.values(choices).some(Boolean)) {
        throw new HubError(
          "UNSUPPORTED",
          `${client.description} can only debug its startup project: pass no arguments, or start the session in the IDE. hub_launch with debug uses gdb directly.`,
        );
      }
      await this.#launch(client, request);
      session = await this.#awaitSession(signal);
    }
    return { session, operation: session.nextStop("start") };
  }

  async breakpoints(signal: AbortSignal): Promise<Breakpoints> {
    const { client } = await abortable(this.#reach(), signal);
    return new CreatorBreakpoints(client, new CreatorGuard(this.sessions.settings));
  }

  async diagnose(): Promise<Finding[]> {
    if (!this.configured) return [];
    try {
      const { client } = await this.#reach();
      return [{ subject: "Qt Creator", status: "ok", detail: `${client.description} offers its debugger.` }];
    } catch (error) {
      return [{ subject: "Qt Creator", status: "missing", detail: messageOf(error), fix: "Check --creator-url." }];
    }
  }

  async dispose(): Promise<void> {
    await this.#client?.close();
    this.#client = undefined;
  }

  async #launch(client: CreatorClient, request: StartRequest): Promise<void> {
    const { executable, working_directory, kit, arguments: args = [], remote_channel } = request;
    for (const text of [executable, working_directory, kit, ...args]) checkPlain(text?.replaceAll("\\", "/"));
    const forwarded = { ...request, remote_channel: remote_channel && checkChannel(remote_channel) };
    const breakpoints = new CreatorBreakpoints(client, new CreatorGuard(this.sessions.settings));
    const atMain =
      request.break_at_main &&
      !client.newer &&
      (await breakpoints.add({ type: "main", enabled: true, one_shot: true }));
    try {
      await client.call("start", client.newer ? forwarded : {}, Anything);
    } catch (error) {
      if (!(error instanceof CreatorRefusal)) throw error;
      if (atMain) await breakpoints.remove(atMain.id);
      const message = `${error.message} Open and configure a project in the IDE, or start debugging there.`;
      throw launchFailed("start", message);
    }
  }

  async #awaitSession(signal: AbortSignal): Promise<Session> {
    const session = await within(START_TIMEOUT_MS, signal, async (scope) => {
      for (;;) {
        const joined = await this.#join();
        if (joined !== undefined) return joined;
        await pause(START_POLL_MS, undefined, { signal: scope });
      }
    });
    if (session !== TIMED_OUT) return session;
    throw new HubError(
      "TIMEOUT",
      `Qt Creator has no session after ${START_TIMEOUT_MS} ms: it is still building, or the build failed. debugger_get_status joins it once it is there.`,
    );
  }

  /** A connection that has just answered. The one from before may be to an IDE that has since been restarted. */
  async #reach(): Promise<{ client: CreatorClient; hasSession: boolean; state: string }> {
    const { hub, settings } = this.sessions;
    if (settings.creatorUrl === undefined) throw new Error("There is no --creator-url.");
    let status = await this.#client?.call("get_status", {}, Status).catch(() => undefined);
    if (this.#client === undefined || status === undefined) {
      await this.dispose();
      this.#client = await CreatorClient.connect(settings.creatorUrl, hub.version);
      status = await this.#client.call("get_status", {}, Status);
    }
    return { client: this.#client, hasSession: status.has_session, state: status.state };
  }

  #join(): Promise<Session | undefined> {
    return this.#queue.run(async () => {
      if (this.#session?.ended === false) return this.#session;
      const { client, hasSession, state } = await this.#reach();
      if (!hasSession || /Shutdown|Finished/.test(state)) return undefined;
      if (state === "InferiorUnrunnable") {
        throw new HubError(
          "UNSUPPORTED",
          "Qt Creator gives no data of a core file over MCP. Pass core to debugger_start.",
        );
      }
      const { hub, settings } = this.sessions;
      const backend = new CreatorBackend(client, await environmentOf(client), settings);
      const app = hub.register({ name: "creator", origin: "attached" });
      this.#session = this.sessions.add({ app, backend, kit: NO_KIT, guest: false, policy: settings.policy });
      await backend.begin();
      return this.#session;
    });
  }
}

async function environmentOf(client: CreatorClient): Promise<TargetEnvironment> {
  const told = client.has("get_capabilities")
    ? (await client.call("get_capabilities", {}, Capabilities)).environment
    : {};
  const target_kind = told.connection_type === "local" || /linux/i.test(told.target_os ?? "") ? "process" : "unknown";
  return { ...told, debugger: client.description, engine: "Qt Creator", target_kind };
}
