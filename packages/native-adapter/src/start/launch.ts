import { basename, delimiter, resolve } from "node:path";
import { failureIn, followLaunch, launchFolder, pidsIn } from "@qt-mcp-hub/bridge-client";
import {
  type Application,
  type Declined,
  type Environment,
  type Hub,
  HubError,
  type Inspection,
  type LaunchPlan,
  launchFailed,
  qtAmong,
  type SetUp,
} from "@qt-mcp-hub/protocol";
import type { NativeBridges } from "../build/bridges.ts";
import { PLUGIN_OPTION } from "../options.ts";
import { serveLoader } from "./loader.ts";
import { type CommandLine, hasLinkedBridge, hasStaticQt, identifyProgram, type Program } from "./program.ts";

export interface Services {
  hub: Hub;
  bridges: NativeBridges;
}

/** A program that is about to start, by `hub_launch` or by `exec`. */
export interface Start extends CommandLine {
  /** A private folder that lasts until `closed` aborts. */
  folder: string;
  closed: AbortSignal;
  setUp: SetUp;
  /** A process has created its QGuiApplication. */
  asked(): void;
  /** That process runs on without a bridge. */
  failed(error: unknown): void;
}

export function staticQtError(subject: string, hub: Hub): HubError {
  return launchFailed(
    "prepare",
    `${subject} has Qt linked statically, so no library can enter it. Link the bridge into it: in its CMakeLists.txt, \`add_subdirectory("${hub.asset("native")}" qt-mcp)\` and \`target_link_libraries(TARGET PRIVATE qt-mcp-bridge)\`.`,
  );
}

function addPlugin(env: Environment, hub: Hub): void {
  const folder = hub.option(PLUGIN_OPTION.flag);
  if (folder === undefined) {
    throw launchFailed(
      "prepare",
      `On this system the native bridge is a Qt plugin, to be built once with the program's own Qt and compiler: \`cmake -S "${hub.asset("native")}" -B DIR\`, then \`cmake --build DIR\`. Set ${PLUGIN_OPTION.variable} to DIR in the server's env.`,
    );
  }
  env.QT_PLUGIN_PATH = [resolve(folder), env.QT_PLUGIN_PATH].filter(Boolean).join(delimiter);
  env.QT_QPA_GENERIC_PLUGINS = [env.QT_QPA_GENERIC_PLUGINS, "qtmcp"].filter(Boolean).join(",");
}

/** Changes the program's environment so that the bridge starts in it. Throws `LAUNCH_FAILED` if that cannot be. */
export async function addBridge(program: Program, start: Start, { hub, bridges }: Services): Promise<void> {
  const { executable, env, setUp } = start;
  if (process.platform !== "linux" || hub.option(PLUGIN_OPTION.flag) !== undefined) return addPlugin(env, hub);
  const name = basename(executable);
  if (program.kind === "other" && (await hasStaticQt(executable))) throw staticQtError(name, hub);
  // Where the Qt is known, what is missing is told before the program starts.
  if (program.kind === "qt") await bridges.provide(name, program.qt, setUp);
  const provide = async (libraries: readonly string[]): Promise<string> => {
    start.asked();
    const qt = qtAmong(libraries);
    if (!qt) throw staticQtError("The program", hub);
    return bridges.provide("The program", qt, setUp);
  };
  await serveLoader(await bridges.preload(), env, start.folder, { provide, failed: start.failed }, start.closed);
}

export async function prepareLaunch(
  plan: LaunchPlan,
  app: Application,
  required: boolean,
  services: Services,
): Promise<Inspection | Declined | undefined> {
  const { executable } = plan;
  const program = await identifyProgram(plan);
  const besidePython = plan.inspectors.includes("pyqt");
  if (program.kind === "python" && besidePython) return undefined;
  let linked = program.kind === "other" && (await hasLinkedBridge(executable));
  if (program.kind === "other" && !required && !linked && !(await hasStaticQt(executable))) {
    const problem = `${basename(executable)} is not linked against Qt's shared libraries.`;
    return { declined: `${problem} If it starts or loads a Qt program, pass inspect "native".` };
  }

  let asked = false;
  let failed: (error: unknown) => void = () => undefined;
  const failure = new Promise<never>((_resolve, reject) => {
    failed = reject;
  });
  failure.catch(() => undefined);
  const onAsked = (): void => {
    asked = true;
  };
  try {
    const start = { ...plan, folder: app.directory, closed: app.closed, asked: onAsked, failed };
    if (!linked) await addBridge(program, start, services);
  } catch (error) {
    if (!(error instanceof HubError && error.code === "LAUNCH_FAILED")) throw error;
    linked = await hasLinkedBridge(executable);
    if (!linked) return { declined: error.message, details: error.details };
  }
  const folder = launchFolder(app);
  plan.env.QT_MCP_RECORD_DIR = folder;

  const expected = required || program.kind !== "wrapper";
  const stageNow = (): string => {
    if (asked || pidsIn(folder, "logs").length > 0 || failureIn(folder)) return "";
    return expected || !besidePython
      ? "It created no QGuiApplication, or LD_PRELOAD did not reach it, as in a sandbox or a setuid program. A program that allows one instance may have handed over to a running copy."
      : "If it runs a C++ or QML program, that created no QGuiApplication, or LD_PRELOAD did not reach it.";
  };
  // The folder goes with the application, before the launch is explained.
  let lastStage: string | undefined;
  app.onClose(() => {
    lastStage = stageNow();
  });
  return {
    expected,
    connect: () => Promise.race([followLaunch(app), failure]),
    stage: () => lastStage ?? stageNow(),
  };
}
