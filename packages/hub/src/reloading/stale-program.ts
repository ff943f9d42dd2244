// Whether a running program is older than its sources.
import { type Application, HubError, type Operation, type Resource, reloaders } from "@qt-mcp-hub/protocol";
import { currentProject } from "../files/project.ts";
import { placeIn, projectSources } from "./files.ts";
import { processStart, RunningProgram } from "./program.ts";
import { hashOf, sourcesOfResources } from "./resources.ts";

export const NO_PROJECT =
  "No project is known, so edits to C++ and built-in QML were not looked for. Name it with --project.";

/** A breakpoint that is hit meanwhile would hold the answer back for the whole timeout. */
async function askUnlessPaused<T>(app: Application, ask: () => Promise<T> | undefined): Promise<T | undefined> {
  if (app.state !== "running") return undefined;
  return new Promise((resolve, reject) => {
    const onPaused = (): void => resolve(undefined);
    app.events.once("paused", onPaused);
    void Promise.resolve(ask())
      .then(resolve, reject)
      .finally(() => app.events.off("paused", onPaused));
  });
}

export async function programOf(
  app: Application,
  operation: Operation,
): Promise<{ program: RunningProgram; startedAt: number }> {
  const startedAt = processStart(app.pid) ?? reloaders.get(app)?.startedAt ?? Date.now();
  const info = await askUnlessPaused(app, () => app.ui?.info(operation));
  return { program: new RunningProgram(app.pid, info?.executable, startedAt), startedAt };
}

/** The sources whose text is not what the program has built in. */
function editedResources(resources: readonly Resource[], files: readonly string[]): string[] {
  const sources = sourcesOfResources(resources, files);
  return resources.flatMap(({ path, sha256 }) => {
    const file = sources.get(path);
    return file !== undefined && hashOf(file) !== sha256 ? [file] : [];
  });
}

/** For the reply of a restart. */
export async function staleProgramWarning(app: Application, operation: Operation): Promise<string | undefined> {
  try {
    const { program } = await programOf(app, operation);
    const isCompiled = program.binaries.length > 0;
    if (isCompiled && currentProject() === undefined) return NO_PROJECT;
    const { resources = [] } = (await askUnlessPaused(app, () => reloaders.get(app)?.qml.sources(operation))) ?? {};
    const files = isCompiled || resources.length > 0 ? projectSources() : [];
    const newer = [...new Set([...program.newerSources(files), ...editedResources(resources, files)])];
    if (newer.length === 0) return undefined;
    const names = newer.slice(0, 3).map((file) => placeIn(file));
    const more = newer.length > names.length ? ` and ${newer.length - names.length} more` : "";
    return `The program is older than ${names.join(", ")}${more}, so it lacks those edits. Build it, and restart again.`;
  } catch (error) {
    if (!(error instanceof HubError) || operation.signal.aborted) throw error;
    return undefined;
  }
}
