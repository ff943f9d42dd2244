// Which Qt a program or a process uses.
import { execFile } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import { type Environment, readProcessFile } from "@qt-mcp-hub/protocol";
import type { InstalledProbe } from "./installation.ts";

export interface QtLibrary {
  /** Of QtCore, with links resolved. */
  path: string;
  /** Major and minor, such as `6.8`. */
  version: string;
}

const HELPER_TIMEOUT_MS = 20_000;

/** What a short-lived program prints, whatever its exit code; undefined if it cannot be started. */
export function outputOf(program: string, args: readonly string[], options: { env: Environment; cwd?: string }) {
  return new Promise<string | undefined>((resolve) => {
    execFile(program, args, { ...options, timeout: HELPER_TIMEOUT_MS }, (error, stdout) =>
      resolve(typeof error?.code === "string" ? undefined : stdout),
    );
  });
}

function qtCoreIn(listing: string): QtLibrary | undefined {
  const [, found, major] = /\s(\/.*\/libQt(\d)Core\.so[.\d]*)/.exec(listing) ?? [];
  if (found === undefined) return undefined;
  try {
    const path = realpathSync(found);
    // Python wheels leave the version out of the file's name.
    const version = /\.so\.(\d+\.\d+)/.exec(path) ?? /Qt (\d\.\d+)\.\d+ \(/.exec(readFileSync(path, "latin1"));
    return { path, version: version?.[1] ?? `${major}` };
  } catch {
    return { path: found, version: /\.so\.(\d+\.\d+)/.exec(found)?.[1] ?? `${major}` };
  }
}

/** The QtCore that the loader would give a program or library; `unknown` on a system without ldd. */
export async function linkedQt(file: string, env: Environment): Promise<QtLibrary | "unknown" | undefined> {
  const listing = await outputOf("ldd", [file], { env: { ...env, PATH: `${env.PATH ?? ""}:/usr/bin:/bin` } });
  return listing === undefined ? "unknown" : qtCoreIn(listing);
}

export function loadedQt(pid: number): QtLibrary | undefined {
  return qtCoreIn(readProcessFile(pid, "maps") ?? "");
}

export const INSTALL_ADVICE = "Install GammaRay (Debian: gammaray gammaray-plugin-quickinspector).";

/** The probe for a Qt version, or a sentence on why there is none. */
export function probeFor(subject: string, qt: string, probes: readonly InstalledProbe[]): InstalledProbe | string {
  if (!qt.startsWith("6")) return `${subject} uses Qt ${qt}, and the GammaRay adapter needs Qt 6.`;
  const fitting = probes.find((probe) => probe.qt === qt);
  if (fitting) return fitting;
  if (probes.length === 0) return `${subject} uses Qt ${qt}, and no GammaRay probe is installed. ${INSTALL_ADVICE}`;
  const installed = [...new Set(probes.map((probe) => probe.qt))].join(", ");
  return `${subject} uses Qt ${qt}, and GammaRay's probes here are for Qt ${installed}. Build GammaRay against Qt ${qt} and put its bin folder on PATH.`;
}
