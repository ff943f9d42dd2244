import { defineAppTool, defineTool, HubError, maxTokensArgument, type Tool } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { briefBreakpoint } from "../breakpoints.ts";
import { describeCapabilities } from "../capabilities.ts";
import type { CreatorLink } from "../creator/link.ts";
import type { Sessions } from "../sessions.ts";
import { checkStart, startGdb } from "../start.ts";
import { briefFrame } from "../stop-report.ts";
import {
  appArgument,
  DATA_TIMEOUT_MS,
  fitting,
  offsetArgument,
  reportOn,
  signalsArgument,
  waitArguments,
} from "./shared.ts";

const OUTPUT_LINES = 200;

export function sessionTools(sessions: Sessions, creator: CreatorLink): Tool[] {
  const start = defineTool({
    name: "debugger_start",
    description: "Debug a program: launch executable, attach to app or pid, load a core, or connect to a GDB server.",
    profile: "core",
    effect: "process",
    input: z.object({
      executable: z.string().optional(),
      arguments: z.array(z.string()).optional(),
      working_directory: z.string().optional(),
      app: appArgument,
      pid: z
        .int()
        .min(1)
        .max(2 ** 31 - 1)
        .optional(),
      core: z.string().optional(),
      remote_channel: z.string().optional().describe("host:port"),
      extended_remote: z.boolean().optional(),
      kit: z.string().optional(),
      break_at_main: z.boolean().optional(),
      qml_debugging: z.boolean().optional(),
      native_mixed: z.boolean().optional(),
      pass_signals: signalsArgument,
      ...waitArguments,
    }),
    async run({ wait_for_completion, timeout_ms, ...request }, call) {
      checkStart(request);
      call.progress("starting the debugger");
      const inCreator = creator.configured && !(request.app || request.pid || request.core);
      const { session, operation, note } = await (inCreator
        ? creator.start(request, call.signal)
        : startGdb(sessions, request, call.signal));
      const more = { pid: session.app.pid, note };
      const reply = await reportOn(operation, { wait_for_completion, timeout_ms }, call, more);
      const known = inCreator ? [] : [...(await session.breakpoints.list()), ...(await sessions.waiting.list())];
      const unset = known.filter(({ pending, enabled }) => pending && enabled).map(briefBreakpoint);
      return { ...reply, data: { ...reply.data, pending_breakpoints: unset.length > 0 ? unset : undefined } };
    },
  });

  const stop = defineTool({
    name: "debugger_stop",
    description: "End the session. A program started under the debugger ends; one that was attached to runs on.",
    profile: "core",
    effect: "process",
    input: z.object({ app: appArgument }),
    async run({ app: appId }, { hub, signal }) {
      await creator.discover(signal);
      const session = sessions.choose(appId);
      if (session === undefined || session.ended) return { data: { message: "There is no debugger session to stop." } };
      const { app, native } = session;
      await session.close(true);
      sessions.forget(session);
      const detached = native === undefined || native.environment.start_mode === "attach";
      if (!detached || !(session.setup.guest || app.ui)) await hub.remove(app);
      const message = detached ? `Detached from ${app.id}, which runs on.` : `The session of ${app.id} has ended.`;
      return { data: { app: app.id, message }, covers: ["exited", "paused"] };
    },
  });

  const status = defineTool({
    name: "debugger_get_status",
    description: "The session's state, and where and why it is stopped.",
    profile: "automation",
    effect: "read",
    input: z.object({ app: appArgument, include_log: z.boolean().optional() }),
    async run({ app, include_log }, { signal }) {
      await creator.discover(signal);
      const session = sessions.choose(app) ?? (app ? undefined : sessions.lastEnded());
      await session?.backend.refresh();
      const log = include_log ? session?.backend.log() : undefined;
      if (session === undefined || session.ended) {
        const last_session = session && { app: session.app.id, ...session.situation };
        return { data: { has_session: false, state: "none", last_session, log } };
      }
      const position = session.paused
        ? await session
            .read(DATA_TIMEOUT_MS, signal, async ({ thread, frame }) => {
              const [current] = await session.backend.stack(thread, { offset: frame, limit: 1 });
              return { current_position: current && briefFrame(current) };
            })
            .catch(ignoreMovedOn)
        : undefined;
      const { paused, ended } = session;
      const data = {
        has_session: !ended,
        app: session.app.id,
        state: session.state,
        is_paused: paused,
        is_running: !paused && !ended,
        ...position,
        ...session.situation,
        context: session.context,
        data_ready: { stack: paused, locals: paused },
        log,
      };
      return { data, covers: paused ? ["paused"] : [] };
    },
  });

  const capabilities = defineTool({
    name: "debugger_get_capabilities",
    description: "The debugger and target, and for each operation whether it is exposed, supported and permitted.",
    profile: "diagnostics",
    effect: "read",
    input: z.object({ app: appArgument }),
    async run({ app }, { hub, signal }) {
      await creator.discover(signal);
      const session = sessions.choose(app);
      await session?.backend.refresh();
      const live = session?.ended ? undefined : session;
      return { data: describeCapabilities(live, sessions.settings.policy, (tool) => hub.exposes(tool)) };
    },
  });

  const output = defineAppTool({
    name: "debugger_get_output",
    description: "What the debugged program printed: the last lines, or those from offset on.",
    profile: "automation",
    effect: "read",
    showsDebugData: false,
    needs: sessions,
    when: "any",
    input: z.object({ offset: offsetArgument, max_tokens: maxTokensArgument }),
    async run({ offset, max_tokens }, { app, target: session }) {
      const { start_mode, remote_channel, engine } = (session.native ?? session.backend).environment;
      if (app.origin === "attached" && (start_mode === "attach" || remote_channel === undefined)) {
        const holder = engine === "Qt Creator" ? "It is in Qt Creator's Application Output" : "It was not started here";
        throw new HubError("UNSUPPORTED", `The program's output does not pass through this server. ${holder}.`);
      }
      const { total, dropped } = app.output;
      const from = Math.min(total, Math.max(offset ?? total - OUTPUT_LINES, dropped));
      const all = app.output.since(from).map(({ stream, text }) => ({ stream, text }));
      const lines = offset === undefined ? fitting(all.toReversed(), max_tokens).reverse() : fitting(all, max_tokens);
      const first = offset === undefined ? total - lines.length : from;
      const note = remote_channel && "Only what the GDB server forwards. gdbserver prints the output on the device.";
      return {
        data: { lines, offset: first, next_offset: first + lines.length, total, dropped: dropped || undefined, note },
      };
    },
  });

  return [start, stop, status, capabilities, output];
}

/** A status is still true without the position of a stop that has just ended. */
function ignoreMovedOn(error: unknown): undefined {
  if (error instanceof HubError && error.code !== "CANCELLED") return undefined;
  throw error;
}
