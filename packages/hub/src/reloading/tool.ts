import { fileURLToPath } from "node:url";
import {
  type AppCall,
  type Application,
  defineAppTool,
  type ErrorCode,
  type Fields,
  HubError,
  type Reloader,
  type Replacement,
  reloaders,
  type SourceProblem,
} from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { currentProject } from "../files/project.ts";
import { timeoutArgument } from "../ui/waiting.ts";
import { listWindows } from "../ui/window-events.ts";
import { placeIn, projectSources, projectSourcesIfFew, QML_FILE } from "./files.ts";
import { findQmlEdits, type Loaded, type QmlEdits, qmlRefusals, scriptsNotLoaded } from "./qml-edits.ts";
import { checkedReplacement } from "./replacement.ts";
import { useOfRoot } from "./root-use.ts";
import { NO_PROJECT, programOf } from "./stale-program.ts";
import { viewRootProblems } from "./view-roots.ts";

const MOST_LISTED = 10;
const UNCHANGED = "Nothing was reloaded.";
const QML_STATE =
  "QML's objects were created again and have new ids. What was typed, selected, scrolled or opened in them is gone. C++ and Python objects keep their state.";
const OLD_ROOT_KEPT =
  "so that stays alive, one more copy with each reload. " +
  "It is hidden, and its timers and Connections were turned off. " +
  "Its bindings and handlers such as onXChanged still run the old code, which can call the back end " +
  "and turn those on again. hub_restart with replay: true removes the copies.";

const loadedQml = new WeakMap<Application, Loaded>();

function failure(code: ErrorCode, problems: readonly SourceProblem[], advice: string): HubError {
  const lines = problems.map(({ file, line, message }) => (file ? `${placeIn(file, line)}: ${message}` : message));
  const [first = "", ...others] = new Set(lines);
  const details = { others: others.length > 0 ? others.slice(0, MOST_LISTED) : undefined };
  return new HubError(code, `${first.replace(/\.$/, "")}. ${advice}`, details);
}

function refuseAny(refusals: readonly SourceProblem[]): void {
  if (refusals.length > 0) throw failure("UNSUPPORTED", refusals, `${UNCHANGED} Use hub_restart with replay: true.`);
}

function failOnAny(errors: readonly SourceProblem[]): void {
  if (errors.length > 0) throw failure("INVALID_STATE", errors, `${UNCHANGED} Fix it, and reload again.`);
}

function inSource(problem: SourceProblem, { sources }: QmlEdits): SourceProblem {
  const url = problem.file?.replace(/\/\+qtmcp[\d-]+\//, "/");
  if (url?.startsWith("file:")) return { ...problem, file: fileURLToPath(url) };
  return { ...problem, file: sources.get(url?.replace(/^qrc:\/*/, "/") ?? "") ?? url };
}

/** Compiles the edits apart from the application. The replacement is for those that are built in. */
async function checkQml(
  call: AppCall<Reloader>,
  edits: QmlEdits,
  roots: readonly string[],
): Promise<Replacement | undefined> {
  const urls = [...new Set([...edits.edited.values(), ...roots])];
  const check = (replacement?: Replacement): Promise<SourceProblem[]> => call.target.qml.check(urls, replacement, call);
  const { replacement, errors } =
    edits.replaced.size > 0
      ? await checkedReplacement(call.app.directory, edits.replaced, check)
      : { replacement: undefined, errors: await check() };
  // Qt tells a file's error after those of the files that use it.
  failOnAny(
    errors
      .map((each) => inSource(each, edits))
      .sort((a, b) => Number(/unavailable$/.test(a.message)) - Number(/unavailable$/.test(b.message))),
  );
  return replacement;
}

/** What only making the objects shows, such as a required property with no value, is in the log alone. */
async function loadQml(
  call: AppCall<Reloader>,
  edits: QmlEdits,
  replacement: Replacement | undefined,
  keepOld: boolean,
): Promise<void> {
  const { app, target: reloader } = call;
  const logged = app.logs.total;
  const { failed, emptied } = await reloader.qml.reload(replacement, keepOld, call);
  if (failed.length === 0) return;
  await reloader.python?.undo(call);
  const errors = app.logs.since(logged).flatMap(({ message: text }) => {
    const [, file, line, message = ""] = /^((?:file|qrc):.+?):(\d+)(?::\d+)?:? (.*)/.exec(text) ?? [];
    return file ? [{ file, line: Number(line), message }] : [];
  });
  const problems = [...errors, ...failed.map((file) => ({ file, message: "It could not be loaded" }))];
  const state = emptied ? "Its view is now empty, and other views may have the edits." : "Its old objects stay.";
  throw failure(
    "INVALID_STATE",
    problems.map((each) => inSource(each, edits)),
    `${state} Fix it, and reload again.`,
  );
}

async function reload(call: AppCall<Reloader>): Promise<Fields> {
  const { app, target: reloader } = call;
  const now = Date.now();
  const { program, startedAt } = await programOf(app, call);
  const qml = await reloader.qml.sources(call);
  const isPlainPython = program.binaries.length === 0 && qml.roots.length + qml.otherWindows === 0;
  const files = isPlainPython ? projectSourcesIfFew() : projectSources();
  const compiled = program.newerSources(files.filter((file) => !QML_FILE.test(file)));
  refuseAny(
    compiled.map((file) => ({ file, message: "It changed, and compiled code cannot be reloaded. Build the program" })),
  );

  const loaded = loadedQml.get(app) ?? { at: startedAt, hashes: new Map() };
  const edits = findQmlEdits(qml, files, loaded);
  const hasEdits = edits.edited.size > 0 || (qml.otherWindows > 0 && edits.unused.length > 0);
  const python = (await reloader.python?.sources(call)) ?? [];
  const use = hasEdits ? useOfRoot(program, files, python, qml) : undefined;
  if (use) refuseAny([...qmlRefusals(edits, qml), ...use.refusals]);
  const keepOld = use?.keptFor !== undefined;
  const replacement = hasEdits ? await checkQml(call, edits, qml.roots) : undefined;
  failOnAny(viewRootProblems(edits, qml));
  // Python comes first, since the new QML may call it at once.
  const { functions = [], errors = [], refusals = [] } = (await reloader.python?.reload(startedAt, call)) ?? {};
  failOnAny(errors);
  refuseAny(refusals);
  if (hasEdits) {
    await loadQml(call, edits, replacement, keepOld);
    loadedQml.set(app, { at: now, hashes: edits.hashes });
  }

  const reloaded = [
    ...functions.map(({ function: name, file, line }) => `${name} (${placeIn(file, line)})`),
    ...[...edits.edited.keys()].map((file) => placeIn(file)),
  ];
  const notes = [
    reloaded.length === 0 && "None of the application's QML, JavaScript or imported Python modules was edited.",
    functions.length > 0 &&
      "New bodies run from their next call on. What ran before, as in __init__, is not done again.",
    keepOld && `The program may have a pointer to the old root (${use?.keptFor}), ${OLD_ROOT_KEPT}`,
    qml.resources.length + program.binaries.length > 0 && currentProject() === undefined && NO_PROJECT,
  ];
  const notLoaded = [...edits.unused, ...scriptsNotLoaded(files, edits, reloader.python && python, startedAt)];
  return {
    reloaded,
    state_lost: hasEdits ? QML_STATE : "none",
    not_loaded: notLoaded.length > 0 ? notLoaded.slice(0, MOST_LISTED).map((file) => placeIn(file)) : undefined,
    windows: hasEdits ? await listWindows(app, call) : undefined,
    note: notes.filter(Boolean).join(" ") || undefined,
  };
}

export const reloadTool = defineAppTool({
  name: "hub_reload",
  description: "Apply edited QML, JavaScript and Python function bodies to the running application.",
  profile: "automation",
  effect: "change",
  needs: reloaders,
  when: "running",
  input: z.object({ timeout_ms: timeoutArgument }),
  run: async (_args, call) => ({ data: await call.app.inOrder(() => reload(call)) }),
});
