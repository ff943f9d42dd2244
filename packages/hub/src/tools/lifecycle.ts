import {
  type Adapter,
  anyApplication,
  CALL_DEADLINE_MS,
  type Call,
  defineAppTool,
  defineTool,
  HubError,
  isAlive,
  MAX_WAIT_MS,
  type Tool,
} from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { describeApplication, exitedError } from "../apps/describe-state.ts";
import { currentProject } from "../files/project.ts";
import { recordingOf } from "../flows/recording.ts";
import { lastingSteps, redo } from "../flows/redo.ts";
import { attach, attachAt } from "../launch/attach.ts";
import type { WaitLimits } from "../launch/deadline.ts";
import { DEFAULT_LAUNCH_TIMEOUT_MS, launchRequests } from "../launch/launcher.ts";
import { staleProgramWarning } from "../reloading/stale-program.ts";
import { discover } from "../server/choose.ts";
import type { Core } from "../server/core.ts";

const timeoutArgument = z.int().min(1).optional();

function waitingFor(call: Call, timeoutMs = DEFAULT_LAUNCH_TIMEOUT_MS): WaitLimits {
  return { timeoutMs: Math.min(timeoutMs, MAX_WAIT_MS), signal: call.signal, progress: call.progress };
}

/** `hub_status`, `hub_launch`, `hub_attach`, `hub_restart` and `hub_stop`. */
export function lifecycleTools(core: Core, adapters: readonly Adapter[]): Tool[] {
  const inspectors = adapters.filter((adapter) => adapter.prepareLaunch ?? adapter.attach).map(({ name }) => name);
  const inspect = z.enum(["auto", ...inspectors, ...(inspectors.length > 1 ? ["both"] : []), "none"]).optional();
  const restarting = new Set<string>();

  const status = defineTool({
    name: "hub_status",
    description: "List the applications, their state and their drivers.",
    profile: "core",
    effect: "read",
    input: z.object({}),
    async run(_args, { signal }) {
      const problems = await discover(core.registry.adapters, false, signal);
      return {
        data: {
          version: core.version,
          adapters: adapters.map(({ name }) => name),
          project: currentProject(),
          toolset: core.option("toolset") ?? core.settings.profile,
          tools: core.registry.listed().length,
          read_only: core.readOnly || undefined,
          apps: core.applications().map(describeApplication),
          problems: problems.length > 0 ? problems : undefined,
        },
      };
    },
  });

  const launch = defineTool({
    name: "hub_launch",
    description: "Start a Qt program, .py or .qml file, without a shell. Returns once its first window can be driven.",
    profile: "core",
    effect: "process",
    input: z.object({
      command: z.string().min(1),
      args: z.array(z.string()).optional(),
      cwd: z.string().optional(),
      env: z.object({ QT_QPA_PLATFORM: z.string().optional() }).catchall(z.string()).optional(),
      inspect,
      debug: z.boolean().optional().describe("Run it under gdb"),
      display: z.enum(["auto", "headless"]).optional(),
      fresh_home: z.boolean().optional().describe("Empty settings, as a flow needs"),
      timeout_ms: timeoutArgument,
    }),
    async run({ timeout_ms, ...request }, call) {
      const { report } = await core.launcher.launch(request, waitingFor(call, timeout_ms));
      return { data: report, covers: ["paused", "window_opened"] };
    },
  });

  const join = defineTool({
    name: "hub_attach",
    description: "Join a running Qt program by injecting through gdb. It keeps running when the hub ends.",
    profile: "automation",
    effect: "process",
    input: z.object({
      pid: z
        .int()
        .min(1)
        .max(2 ** 31 - 1)
        .optional(),
      address: z.string().optional().describe("Instead of pid: 127.0.0.1:PORT of a tunnelled bridge"),
      token_file: z.string().optional().describe("With address: a copy of its bridge.json"),
      inspect,
      timeout_ms: timeoutArgument,
    }),
    async run({ pid, address, token_file, inspect, timeout_ms }, call) {
      const { adapters } = core.registry;
      const waiting = waitingFor(call, timeout_ms);
      if (address !== undefined && token_file !== undefined && pid === undefined && (inspect ?? "auto") === "auto") {
        return { data: await attachAt(address, token_file, adapters, waiting), covers: ["window_opened"] };
      }
      if (pid === undefined || address !== undefined || token_file !== undefined) {
        throw new HubError("INVALID_ARGUMENT", "Give either pid, with inspect if you like, or address and token_file.");
      }
      await discover(adapters, false, call.signal);
      const { report } = await attach({ pid, inspect }, adapters, core.apps, waiting);
      return { data: report, covers: ["window_opened"] };
    },
  });

  const restart = defineAppTool({
    name: "hub_restart",
    description: "Launch it again with the same settings, breakpoints and app id.",
    profile: "core",
    effect: "process",
    needs: launchRequests,
    when: "any",
    input: z.object({
      route: z.string().optional().describe("Saved route to follow"),
      replay: z.boolean().optional().describe("Do the recorded steps again"),
      timeout_ms: timeoutArgument,
    }),
    async run({ route, replay, timeout_ms }, call) {
      const { id } = call.app;
      const deadline = Date.now() + CALL_DEADLINE_MS;
      if (replay && route !== undefined) throw new HubError("INVALID_ARGUMENT", "Pass either route or replay.");
      if (restarting.has(id)) throw new HubError("INVALID_STATE", `${id} is already restarting. Wait for that call.`);
      restarting.add(id);
      try {
        const previous = core.application(id);
        const debug = call.target.debug || adapters.some((adapter) => adapter.isDebugging?.(previous));
        const steps = replay ? await lastingSteps(previous, call) : undefined;
        await previous.dismiss();
        if (!core.applications().includes(previous)) throw exitedError(previous);
        const launched = await core.launcher
          .launch({ ...call.target, debug }, waitingFor(call, timeout_ms), previous)
          .finally(() => {
            // An edit that keeps it from starting must not cost the recording.
            const next = core.applications().find((each) => each.id === id);
            if (steps && next) recordingOf(next)?.adopt(steps, 0);
          });
        const report = { ...launched.report, warning: await staleProgramWarning(launched.app, call) };
        if (steps) {
          const { data, covers = [] } = await redo(core, id, steps, report.warning, { ...call, deadline });
          return { data: { ...report, ...data }, covers };
        }
        // A stop that came after the report was made rides along in `events`.
        const told = launched.report.paused ? ["paused", "window_opened"] : ["window_opened"];
        if (route === undefined) return { data: report, covers: told };
        const followed = await core.pipeline
          .execute("qt_goto", { app: id, name: route }, call)
          .catch((error: unknown) => {
            if (!(error instanceof HubError)) throw error;
            throw new HubError(error.code, `${id} was restarted, but: ${error.message}`, {
              ...error.details,
              warning: report.warning,
            });
          });
        return { data: { ...report, route: followed.data }, covers: followed.covers };
      } finally {
        restarting.delete(id);
      }
    },
  });

  const stop = defineAppTool({
    name: "hub_stop",
    description: "End a launched application, or detach from an attached one.",
    profile: "core",
    effect: "process",
    needs: anyApplication,
    when: "any",
    input: z.object({}),
    async run(_args, call) {
      // A restart may have put a new run in the place of the one that was chosen.
      const app = core.applications().find(({ id }) => id === call.app.id) ?? call.app;
      await core.remove(app);
      const running = app.pid !== undefined && isAlive(app.pid);
      const ended = app.origin === "launched" || app.pid !== undefined;
      return { data: { app: app.id, state: ended && !running ? "exited" : "detached" }, covers: ["exited"] };
    },
  });

  return [status, launch, join, restart, stop];
}
