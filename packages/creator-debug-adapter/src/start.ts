// Starting gdb sessions: from debugger_start, and for the hub's own launches.
import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { PassThrough } from "node:stream";
import { type Application, HubError, type LaunchPlan, readProcessFile } from "@qt-mcp-hub/protocol";
import { briefBreakpoint, forNextRun, NOT_SET, type NumberedRequest, numbered } from "./breakpoints.ts";
import { openGdb, startFailure } from "./gdb/open.ts";
import { checkSignals } from "./gdb/signals.ts";
import { attachTarget, coreTarget, launchTarget, remoteTarget, type Target } from "./gdb/targets.ts";
import { findKit, type Kit, localPath, NO_KIT } from "./kits.ts";
import { isFor } from "./languages.ts";
import type { MemoryPolicy } from "./memory-policy.ts";
import type { DebugOperation } from "./operations.ts";
import type { Session } from "./session.ts";
import type { Sessions } from "./sessions.ts";
import { checkChannel } from "./untrusted.ts";

export interface StartRequest {
  executable?: string;
  arguments?: string[];
  working_directory?: string;
  kit?: string;
  remote_channel?: string;
  extended_remote?: boolean;
  pid?: number;
  core?: string;
  app?: string;
  break_at_main?: boolean;
  qml_debugging?: boolean;
  native_mixed?: boolean;
  pass_signals?: string[];
}

export interface Started {
  session: Session;
  operation: DebugOperation;
  note?: string;
}

interface Opening {
  app: Application;
  target: Target;
  kit: Kit;
  guest?: boolean;
  signals?: readonly string[];
  breakpoints?: readonly NumberedRequest[];
}

function invalid(message: string): never {
  throw new HubError("INVALID_ARGUMENT", message);
}

export function checkStart(request: StartRequest): void {
  const given = (...names: (keyof StartRequest)[]): string[] => names.filter((name) => request[name]);
  const ways = given("app", "pid", "core", "remote_channel");
  if (ways.length > 1) invalid(`Pass only one of ${ways.join(" and ")}.`);
  const [way] = ways;
  const launchOnly = given("arguments", "working_directory", "break_at_main");
  const stray = {
    app: [...given("executable"), ...launchOnly],
    pid: launchOnly,
    core: launchOnly,
    remote_channel: given("qml_debugging", "working_directory"),
  }[way ?? ""];
  if (stray?.length) invalid(`${stray.join(" and ")} cannot be used with ${way}.`);
  if ((request.core || request.remote_channel) && !request.executable) {
    invalid(`${way} needs executable: this machine's copy of the program, with its debug information.`);
  }
  if (request.extended_remote && !request.remote_channel) invalid("extended_remote needs remote_channel.");
  if (request.native_mixed && !request.qml_debugging) invalid("native_mixed needs qml_debugging.");
  if (request.arguments?.some((text) => text.includes("\0"))) invalid("An argument cannot hold a NUL character.");
}

function policyWith(sessions: Sessions, kit: Kit): MemoryPolicy {
  const { policy } = sessions.settings;
  return { ...policy, ranges: [...policy.ranges, ...kit.ranges] };
}

export async function startGdb(sessions: Sessions, request: StartRequest, signal: AbortSignal): Promise<Started> {
  const { hub, settings } = sessions;
  if (request.qml_debugging) {
    throw new HubError(
      "UNSUPPORTED",
      "For QML, set its breakpoints and use hub_launch with debug. Without that, a native stop has the QML frames anyway.",
    );
  }
  const signals = checkSignals(request.pass_signals ?? []);
  const kit = await findKit(settings.kitFile, request.kit);
  const known = request.app
    ? hub.application(request.app)
    : hub.applications().find((app) => request.pid && app.pid === request.pid && app.state !== "exited");
  if (known !== undefined) return join(sessions, { app: known, kit, signals }, signal);

  const { pid, core, remote_channel, arguments: args = [] } = request;
  const command = request.executable ?? "";
  if (!command && !pid) invalid("Pass executable to launch a program, or pid or app to attach to a running one.");
  const executable = localPath(command);
  const name = basename(command) || (readProcessFile(pid ?? 0, "comm")?.trim() ?? "process");
  const app = hub.register({ name, pid, origin: pid || core || remote_channel ? "attached" : "launched" });

  async function chooseTarget(): Promise<Target> {
    if (pid) return attachTarget(pid);
    if (core) return coreTarget(localPath(core), executable);
    if (remote_channel) {
      const channel = checkChannel(remote_channel);
      const extended = request.extended_remote ?? false;
      return remoteTarget({ executable, args, channel, extended, kit, policy: policyWith(sessions, kit) });
    }
    const isFile = existsSync(executable);
    const cwd = request.working_directory ?? (isFile ? dirname(executable) : undefined);
    const launch = { command: isFile ? executable : command, args, cwd, debug: true, inspect: "none" };
    return launchTarget(await hub.planLaunch(launch, app), app);
  }

  try {
    const breakpoints = request.break_at_main ? [numbered({ type: "main", enabled: true, one_shot: true })] : [];
    return await open(sessions, { app, target: await chooseTarget(), kit, breakpoints, signals }, signal);
  } catch (error) {
    await hub.remove(app);
    throw error;
  }
}

/** Adds the debugger to an application that the hub already has. */
async function join(sessions: Sessions, opening: Omit<Opening, "target">, signal: AbortSignal): Promise<Started> {
  const { app } = opening;
  if (app.state === "exited") throw new HubError("APPLICATION_EXITED", `${app.id} has ended. Start it again first.`);
  if (sessions.get(app)?.native !== undefined) {
    throw new HubError("INVALID_STATE", `${app.id} is already being debugged. debugger_stop ends that session.`);
  }
  if (app.pid === undefined) {
    throw new HubError("UNSUPPORTED", `${app.id} has no process on this machine. Use remote_channel with a gdbserver.`);
  }
  const breakpoints = await sessions.latest(app.id)?.breakpoints.list();
  const target = attachTarget(app.pid);
  return open(sessions, { ...opening, target, guest: true, breakpoints: breakpoints?.flatMap(forNextRun) }, signal);
}

export async function debugLaunch(
  sessions: Sessions,
  plan: LaunchPlan,
  app: Application,
  signal: AbortSignal,
): Promise<void> {
  const earlier = plan.previous && sessions.latest(plan.previous.id);
  const breakpoints = (await earlier?.breakpoints.list())?.flatMap(forNextRun);
  const kit = earlier?.setup.kit ?? NO_KIT;
  const opening = {
    app,
    target: launchTarget(plan, app),
    kit,
    breakpoints,
    signals: [...(earlier?.passedSignals ?? [])],
  };
  const { session } = await open(sessions, opening, signal);
  for (const breakpoint of (await session.native?.breakpoints.list()) ?? []) {
    if (breakpoint.message?.startsWith(NOT_SET))
      app.notify({ type: "breakpoint_not_set", ...briefBreakpoint(breakpoint) });
  }
}

async function open(sessions: Sessions, opening: Opening, signal: AbortSignal): Promise<Started> {
  const { app, target, kit, guest = false, breakpoints = [] } = opening;
  const { hub, settings, waiting } = sessions;
  const backend = await openGdb({ hub, settings, kit }, target, signal);
  const session = sessions.add({ app, backend, kit, guest, policy: policyWith(sessions, kit) });
  if (target.environment.remote_channel !== undefined) {
    const output = new PassThrough();
    backend.onTargetOutput((text) => output.write(text));
    app.captureOutput(output, "stdout");
    app.onClose(() => void output.end());
  }
  const taken = target.firstCommand === undefined ? [] : waiting.requests.filter(isFor("native"));
  const byId = new Map([...breakpoints.filter(isFor("native")), ...taken].map((each) => [each.id, each]));
  try {
    session.breakpoints.keep(breakpoints.filter((request) => !byId.has(request.id)));
    await backend.breakpoints.adopt([...byId.values()]);
    await session.passSignals(opening.signals ?? []);
    const operation = await session.begin();
    signal.throwIfAborted();
    app.pid ??= backend.pid;
    for (const { id } of taken) await waiting.remove(id);
    return { session, operation, note: backend.remark };
  } catch (error) {
    // What waited still waits, so this run must not hand it on as well.
    await session.leave(backend);
    for (const { id } of taken) await backend.breakpoints.remove(id);
    throw startFailure(error, target, backend.log(), app);
  }
}
