import { statSync } from "node:fs";
import { join } from "node:path";
import type { Reloader } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import type { Bridge } from "../driver/bridge.ts";

const LARGEST_INTEGER = 2 ** 31 - 1;

const strings = z.array(z.string());
const problems = z.array(z.object({ file: z.string().optional(), line: z.number().optional(), message: z.string() }));
const pythonReload = z.object({
  functions: z.array(z.object({ function: z.string(), file: z.string(), line: z.number() })),
  errors: problems,
  refusals: problems,
});
const qmlSources = z
  .object({
    roots: strings,
    view_roots: z.array(z.object({ url: z.string(), properties: strings })),
    other_windows: z.number(),
    import_paths: strings,
    resources: z.array(z.object({ path: z.string(), sha256: z.string(), head: z.string().optional() })),
  })
  .transform(({ view_roots, other_windows, import_paths, ...rest }) => ({
    ...rest,
    viewRoots: view_roots,
    otherWindows: other_windows,
    importPaths: import_paths,
  }));
const qmlReload = z.object({ failed: strings, emptied: z.boolean() });

export function createReloader(bridge: Bridge): Reloader {
  const { folder, pid, driver } = bridge.record;
  const python: Reloader["python"] = {
    sources: (operation) => bridge.read("python_sources", {}, strings, operation),
    reload(startedAt, operation) {
      const ageMs = Math.min(Math.max(Math.round(Date.now() - startedAt), 0), LARGEST_INTEGER);
      return bridge.act("reload_python", { ageMs }, pythonReload, operation);
    },
    undo: async (operation) => void (await bridge.act("undo_python_reload", {}, z.unknown(), operation)),
  };
  return {
    startedAt: statSync(join(folder, `${pid}.json`), { throwIfNoEntry: false })?.mtimeMs ?? Date.now(),
    python: driver === "pyqt" ? python : undefined,
    qml: {
      sources: (operation) => bridge.read("qml_sources", {}, qmlSources, operation),
      check: (urls, replacement, operation) => bridge.read("check_qml", { urls, ...replacement }, problems, operation),
      reload: (replacement, keepOld, operation) =>
        bridge.act(
          "reload_qml",
          { selector: replacement?.selector, replaced: replacement?.replaced, keepOld },
          qmlReload,
          operation,
        ),
    },
  };
}
