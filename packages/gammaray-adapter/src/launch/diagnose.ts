import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { currentEnvironment, type Finding } from "@qt-mcp-hub/protocol";
import { type InstalledProbe, installedProbes } from "./installation.ts";
import { INSTALL_ADVICE } from "./qt-library.ts";

const subject = "GammaRay probe";

function judge({ path, version, qt }: InstalledProbe): Finding {
  const detail = `${version} for Qt ${qt}, ${path}`;
  if (!qt.startsWith("6.") || !version.startsWith("3.")) {
    return { subject, status: "warning", detail, fix: "Only GammaRay 3 for Qt 6 can be used." };
  }
  if (existsSync(join(dirname(path), "gammaray_quickinspector.so"))) return { subject, status: "ok", detail };
  const fix = "Install its Qt Quick plugin (Debian: gammaray-plugin-quickinspector).";
  return { subject, status: "warning", detail: `${detail}, for widgets only`, fix };
}

export async function diagnose(): Promise<Finding[]> {
  const probes = installedProbes(currentEnvironment());
  if (probes.length > 0) return probes.map(judge);
  return [{ subject, status: "missing", detail: "QML and C++ applications need it.", fix: INSTALL_ADVICE }];
}
