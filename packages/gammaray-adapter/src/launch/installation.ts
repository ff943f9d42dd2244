// Where GammaRay's probes are on this machine.
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { filesIn, findProgram, linkedLibraries, qtAmong, type SharedQt } from "@qt-mcp-hub/protocol";

export interface InstalledProbe {
  /** The library to load. */
  path: string;
  /** GammaRay's, such as `3.1`. */
  version: string;
  /** The only minor version of Qt that it works in, such as `6.8`. */
  qt: string;
}

const LIBRARY = "gammaray_probe.so";

/** Probes are in `<prefix>/lib[64][/<triplet>]/gammaray/<version>/<abi>`, beside each `gammaray` on the PATH. */
export function installedProbes(searchPath = process.env.PATH ?? ""): InstalledProbe[] {
  const launchers = searchPath.split(delimiter).flatMap((folder) => findProgram("gammaray", folder) ?? []);
  const prefixes = new Set([...launchers.map((path) => dirname(dirname(realpathSync(path)))), "/usr/local", "/usr"]);
  const libraries = [...prefixes].flatMap((prefix) => {
    const triplets = filesIn(join(prefix, "lib")).filter((name) => name.includes("-linux-"));
    return ["lib", "lib64", ...triplets.map((name) => join("lib", name))].map((name) => join(prefix, name, "gammaray"));
  });
  return libraries.flatMap((library) =>
    filesIn(library)
      .filter((name) => /^\d/.test(name))
      .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
      .flatMap((version) =>
        filesIn(join(library, version)).flatMap((abi) => {
          const [, major, minor] = /^qt(\d+)_(\d+)-/.exec(abi) ?? [];
          const path = join(library, version, abi, LIBRARY);
          return major && existsSync(path) ? [{ path, version, qt: `${major}.${minor}` }] : [];
        }),
      ),
  );
}

export const INSTALL_ADVICE = "Install GammaRay (Debian: gammaray gammaray-plugin-quickinspector).";

/**
 * The probe that was built for this very copy of Qt, or a sentence on why there is none. A probe uses Qt's private
 * classes, and aborts an application of another patch release.
 */
export async function probeFor(
  subject: string,
  qt: SharedQt,
  searchPaths: readonly string[],
): Promise<InstalledProbe | string> {
  const uses = `${subject} uses Qt ${qt.version}`;
  if (qt.major !== 6) return `${uses}, and the GammaRay probe needs Qt 6.`;
  const probes = installedProbes(searchPaths.join(delimiter));
  if (probes.length === 0) return `${uses}, and no GammaRay probe is installed. ${INSTALL_ADVICE}`;
  const candidates = probes.filter((probe) => probe.qt === `${qt.major}.${qt.minor}`);
  for (const probe of candidates) {
    // With none of the application's variables, which would lead the probe to the application's Qt.
    const own = qtAmong((await linkedLibraries(probe.path, {})) ?? []);
    if (own?.path === qt.path) return probe;
  }
  const advice = "Build GammaRay against that Qt and put its bin folder on PATH.";
  const [other] = candidates;
  if (other) return `${uses} from ${qt.path}, which the GammaRay probe ${other.path} was not built for. ${advice}`;
  const installed = [...new Set(probes.map((probe) => probe.qt))].join(", ");
  return `${uses}, and GammaRay's probes here are for Qt ${installed}. ${advice}`;
}
