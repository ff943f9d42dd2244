// Where GammaRay's probes are on this machine.
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { type Environment, filesIn, findProgram } from "@qt-mcp-hub/protocol";
import { HEAP_SETTING } from "../probe/scene-graph-guard.ts";

export interface InstalledProbe {
  /** The library to preload. */
  path: string;
  /** GammaRay's, such as `3.1`. */
  version: string;
  /** The only minor version of Qt that it works in, such as `6.8`. */
  qt: string;
  architecture: string;
}

const LIBRARY = process.platform === "darwin" ? "gammaray_probe.dylib" : "gammaray_probe.so";

/**
 * The probe's tools that we never ask, and that record or replace something for as long as the application runs.
 * The one for timers looks up a QML timer's name at each tick, and each such lookup leaks an object in Qt.
 */
const UNUSED_TOOLS = [
  "eventmonitor",
  "timertop",
  "network",
  "translationinspector",
  "positioning",
  "kjobtracker",
  "webinspector",
];

/** Probes are in `<prefix>/lib[64][/<triplet>]/gammaray/<version>/<abi>`, beside each `gammaray` on the PATH. */
export function installedProbes(env: Environment): InstalledProbe[] {
  const launchers = (env.PATH ?? "").split(delimiter).flatMap((folder) => findProgram("gammaray", folder) ?? []);
  const prefixes = new Set([...launchers.map((path) => dirname(dirname(realpathSync(path)))), "/usr/local", "/usr"]);
  const libraries = [...prefixes].flatMap((prefix) => {
    const triplets = filesIn(join(prefix, "lib")).filter((name) => name.includes("-linux-"));
    return ["lib", "lib64", ...triplets.map((name) => join("lib", name))].map((name) => join(prefix, name, "gammaray"));
  });
  return libraries.flatMap((library) =>
    filesIn(library)
      .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
      .flatMap((version) =>
        filesIn(join(library, version)).flatMap((abi) => {
          const [, major, minor, architecture] = /^qt(\d+)_(\d+)-(.+)$/.exec(abi) ?? [];
          const path = join(library, version, abi, LIBRARY);
          return architecture && existsSync(path) ? [{ path, version, qt: `${major}.${minor}`, architecture }] : [];
        }),
      ),
  );
}

/** The variables that a probe reads when it starts. `env` is the program's own. */
export function probeSettings(url: string, env: Environment, quickOnly: boolean): Record<string, string> {
  // The widget inspector makes dialogs non-modal.
  const disabled = [...UNUSED_TOOLS, ...(quickOnly ? ["widgetinspector"] : [])].map((tool) => `gammaray_${tool}`);
  return {
    GAMMARAY_ServerAddress: url,
    GAMMARAY_DisabledPlugins: [...disabled, env.GAMMARAY_DisabledPlugins].filter(Boolean).join(";"),
  };
}

/** What to add to a program's environment so that it starts with the probe inside. */
export function preloadEnvironment(
  probe: InstalledProbe,
  url: string,
  env: Environment,
  quickOnly = false,
): Environment {
  const preload = process.platform === "darwin" ? "DYLD_INSERT_LIBRARIES" : "LD_PRELOAD";
  return {
    ...probeSettings(url, env, quickOnly),
    [preload]: [env[preload], probe.path].filter(Boolean).join(":"),
    // Programs that the application starts would otherwise take over the socket.
    GAMMARAY_UNSET_PRELOAD: "1",
    GAMMARAY_UNSET_DYLD: "1",
    // The probe reads the scene graph from the GUI thread, so no other thread may change it.
    QSG_RENDER_LOOP: env.QSG_RENDER_LOOP ?? "basic",
    GLIBC_TUNABLES: env.GLIBC_TUNABLES ?? HEAP_SETTING,
    // The probe tells Qt WebEngine to open its debugging port to the network. This switch wins, and 0 is no port.
    // One of the user's own comes later, and wins in turn.
    QTWEBENGINE_CHROMIUM_FLAGS: `--remote-debugging-port=0 ${env.QTWEBENGINE_CHROMIUM_FLAGS ?? ""}`.trim(),
  };
}
