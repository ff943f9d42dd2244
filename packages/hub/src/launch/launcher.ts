import { join } from "node:path";
import {
  type Adapter,
  type Application,
  abortable,
  currentEnvironment,
  type Fields,
  HubError,
  type Inspection,
  type LaunchPlan,
  type LaunchRequest,
  type LaunchStage,
  launchFailed,
  messageOf,
  Slot,
  TIMED_OUT,
} from "@qt-mcp-hub/protocol";
import type { Applications } from "../apps/applications.ts";
import { describeEnd, describeExit, describePause, endOfStderr } from "../apps/describe-state.ts";
import type { Run } from "../apps/run.ts";
import { resolveCommand, resolveFolder } from "./command.ts";
import { Deadline, type WaitLimits } from "./deadline.ts";
import { requireDiskSpace } from "./disk-space.ts";
import { chooseDisplay, type Display } from "./display.ts";
import { useFreshHome } from "./fresh-home.ts";
import { inspectorsFor, type Refusal, refusalError } from "./inspectors.ts";
import { LaunchedProcesses } from "./launched-processes.ts";
import type { Processes } from "./processes.ts";
import { programName } from "./program-name.ts";
import { connectInspections, firstWindows } from "./readiness.ts";

export const DEFAULT_LAUNCH_TIMEOUT_MS = 30_000;
const WENT_ON = "It exited with code 0, and what it left in the background showed no window.";

/** What each run was started with, for restarts and flows. */
export const launchRequests = new Slot<LaunchRequest>(
  "launch to repeat",
  "Only what the hub started can be started again.",
);

export interface Launched {
  app: Run;
  /** The reply of `hub_launch`. */
  report: Fields;
}

/** What a launch has found out so far. */
interface Progress {
  stage: LaunchStage;
  inspections: Inspection[];
  notes: string[];
  launched: LaunchedProcesses;
  deadline: Deadline;
}

function refuseUnpassable({ command, args = [], cwd = "", env = {} }: LaunchRequest): void {
  if ([command, cwd, ...args, ...Object.entries(env).flat()].some((text) => text.includes("\0"))) {
    throw new HubError("INVALID_ARGUMENT", "A command, argument, folder or variable cannot hold a NUL character.");
  }
  const bad = Object.keys(env).find((name) => name === "" || name.includes("="));
  if (bad !== undefined) throw new HubError("INVALID_ARGUMENT", `${JSON.stringify(bad)} cannot be a variable's name.`);
}

/** Starts programs, with every adapter that fits them inside. */
export class Launcher {
  readonly #displays = new WeakMap<Application, Display>();

  constructor(
    private readonly adapters: () => readonly Adapter[],
    private readonly applications: Applications,
    private readonly processes: Processes,
  ) {}

  async plan(request: LaunchRequest, app: Application, previous?: Application): Promise<LaunchPlan> {
    refuseUnpassable(request);
    const cwd = resolveFolder(request);
    const env = currentEnvironment(request.env);
    const { executable, leadingArgs } = resolveCommand(request.command, cwd, env);
    // Without a terminal, Qt may log to the system journal, where the hub would not see it. See `willLogToConsole` in
    // https://github.com/qt/qtbase/blob/0008bb24457a9c3047488874920e356e3f0f26ea/src/corelib/global/qlogging.cpp
    env.QT_FORCE_STDERR_LOGGING ??= "1";
    // The hub reads UTF-8. On Windows, Python writes a pipe in the ANSI code page, and raises for text outside that.
    env.PYTHONIOENCODING = request.env?.PYTHONIOENCODING ?? "utf-8:backslashreplace";
    // Hosts strip the locale too, and Qt 6 warns about any that is not UTF-8. See `DEFAULT_INHERITED_ENV_VARS` in
    // https://github.com/modelcontextprotocol/typescript-sdk/blob/047f2c75e6a7b2fba42a3ad45f273e4dc5e2d889/src/client/stdio.ts
    if (process.platform === "linux" && !env.LC_ALL && !env.LC_CTYPE) env.LANG ||= "C.UTF-8";
    launchRequests.set(app, { ...request, cwd });
    this.#displays.set(app, await chooseDisplay(request, env, app, this.processes));
    if (request.fresh_home) useFreshHome(env, join(app.directory, "home"), request.env);
    const args = [...leadingArgs, ...(request.args ?? [])];
    return {
      executable,
      args,
      cwd,
      env,
      debug: request.debug ?? false,
      inspectors: [],
      previous,
      setUp: (_message, work) => work,
    };
  }

  /** With `previous`, the new run takes over its id, and stays known if it fails so that it can be retried. */
  async launch(request: LaunchRequest, waiting: WaitLimits, previous?: Run): Promise<Launched> {
    const app = previous
      ? this.applications.addAs(previous.id, "launched")
      : this.applications.add(programName(request), "launched");
    launchRequests.set(app, request);
    const launched = new LaunchedProcesses(app, this.processes);
    const deadline = new Deadline(waiting);
    const progress: Progress = { stage: "resolve", inspections: [], notes: [], launched, deadline };
    try {
      const outcome = await deadline.run((signal) =>
        abortable(this.#bringUp(request, app, previous, progress, { ...waiting, signal }), app.closed),
      );
      if (outcome === TIMED_OUT && progress.stage !== "window") {
        const message =
          deadline.unfinished ??
          `${app.id} could not be reached within ${waiting.timeoutMs} ms.${launched.inBackground ? ` ${WENT_ON}` : ""}`;
        throw launchFailed(progress.stage, message);
      }
      launched.stopFollowing();
      const display = this.#displays.get(app);
      if (display?.note) progress.notes.push(display.note);
      if (outcome === TIMED_OUT && app.pid === undefined) throw launchFailed("window", WENT_ON);
      if (outcome === TIMED_OUT)
        progress.notes.push(`It showed no window within ${waiting.timeoutMs} ms, and runs on.`);
      const report = {
        app: app.id,
        pid: app.pid,
        drivers: app.drivers.map((driver) => driver.name),
        display: display?.kind,
        ...(outcome === TIMED_OUT ? { windows: [] } : outcome),
        paused: app.pause && describePause(app.pause),
        note: progress.notes.join(" ") || undefined,
      };
      return { app, report };
    } catch (error) {
      const failure = await explain(error, app, progress);
      if (previous) await app.dismiss();
      else await this.applications.remove(app);
      if (progress.stage !== "resolve" && progress.stage !== "prepare") await launched.endAll();
      throw failure;
    }
  }

  async #bringUp(
    request: LaunchRequest,
    app: Run,
    previous: Run | undefined,
    progress: Progress,
    waiting: WaitLimits,
  ): Promise<Fields> {
    const { signal } = waiting;
    const enter = (stage: LaunchStage, message: string): void => {
      signal.throwIfAborted();
      progress.stage = stage;
      waiting.progress(message);
    };
    if (request.inspect !== "none") requireDiskSpace(app);
    const plan = { ...(await this.plan(request, app, previous)), setUp: progress.deadline.setUp };
    progress.launched.mark(plan.env);
    // On a desktop, a browser that the application opened is the user's. Without one, nobody can see such a process.
    const { kind } = this.#displays.get(app) ?? {};
    const isUnseen = kind === "xvfb" || (kind === "offscreen" && !plan.env.DISPLAY && !plan.env.WAYLAND_DISPLAY);
    if (isUnseen) app.onClose(() => progress.launched.endAll());
    enter("prepare", "looking at the program");
    await this.#prepare(request.inspect ?? "auto", plan, app, progress);

    enter("start", "starting the program");
    const paused = new Promise<Fields>((resolve) => {
      app.events.once("paused", () => resolve({}));
    });
    if (plan.debug) await this.#startUnderDebugger(plan, app, signal);
    else await this.#start(plan, app, progress.launched);
    if (progress.inspections.length === 0) return {};

    const drivable = async (): Promise<Fields> => {
      enter("connect", "waiting for the program to connect");
      app.connecting = connectInspections(app, progress.inspections).finally(() => {
        app.connecting = undefined;
      });
      await app.connecting;
      enter("window", "waiting for the first window");
      const { windows, note } = await firstWindows(app, signal, this.#displays.get(app)?.screen);
      if (note) progress.notes.push(note);
      return { windows };
    };
    return Promise.race([drivable(), paused]);
  }

  async #prepare(inspect: string, plan: LaunchPlan, app: Run, progress: Progress): Promise<void> {
    const refusals: Refusal[] = [];
    const inside: Adapter[] = [];
    const capable = this.adapters().filter((adapter) => adapter.prepareLaunch);
    for (const { adapter, required } of inspectorsFor(inspect, capable)) {
      const inspectors = inside.map(({ name }) => name);
      const answer = await adapter.prepareLaunch?.({ ...plan, inspectors }, app, required);
      if (answer && "declined" in answer) refusals.push({ adapter, required, ...answer });
      else if (answer) {
        progress.inspections.push(answer);
        inside.push(adapter);
      }
    }
    const inspectors = inside.map(({ name }) => name);
    for (const adapter of this.adapters()) await adapter.prepareDebugging?.({ ...plan, inspectors }, app);
    const drivable = inside.some(({ role }) => role !== "probe");
    const optional = inspect === "auto" && plan.debug;
    const error = refusalError(refusals, drivable, optional ? "" : 'With inspect "none" it runs without inspection.');
    if (error && !optional) throw error;
    if (error) progress.notes.push(`Its UI cannot be inspected. ${error.message}`);
  }

  async #startUnderDebugger(plan: LaunchPlan, app: Run, signal: AbortSignal): Promise<void> {
    const debug = this.adapters().find((adapter) => adapter.debugLaunch);
    if (!debug) throw launchFailed("start", "This server has no debugger. Use qt-mcp-hub, or leave out debug.");
    await debug.debugLaunch?.(plan, app, signal);
  }

  async #start({ executable, args, cwd, env }: LaunchPlan, app: Run, launched: LaunchedProcesses): Promise<void> {
    const child = await this.processes.spawn(executable, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
    app.pid = child.pid;
    app.onClose(() => this.processes.terminate(child));
    if (child.stdout) app.captureOutput(child.stdout, "stdout");
    if (child.stderr) app.captureOutput(child.stderr, "stderr");
    launched.follow(child);
  }
}

/** An exit says more than the broken connection that it causes, and the adapters know how far the program got. */
async function explain(error: unknown, app: Run, { stage, inspections }: Progress): Promise<unknown> {
  if (error instanceof HubError && (error.code === "CANCELLED" || error.code === "INVALID_ARGUMENT")) return error;
  const hints = stage === "connect" ? inspections.map((inspection) => inspection.stage()) : [];
  await app.settled;
  const exit = app.dismissed ? undefined : app.exit;
  const sentences = [exit ? `${app.id} ${describeEnd(exit)} before it showed a window.` : messageOf(error), ...hints];
  if (exit?.code === 0 && (stage === "connect" || stage === "window")) {
    sentences.push("A program that allows one instance hands over to a running copy: close that, or use hub_attach.");
  }
  return launchFailed(stage, sentences.filter(Boolean).join(" "), {
    app: app.id,
    ...(error instanceof HubError && !exit ? error.details : {}),
    ...describeExit(exit ?? {}),
    stderr: endOfStderr(app),
  });
}
