// The work of `build-bridge`.
import type { NativeBridges } from "./bridges.ts";
import { canBuild, installAdvice, installedHeaders, OLDEST_MINOR, releaseName, serves } from "./headers.ts";
import { CORE, UNITS } from "./sources.ts";

export async function buildAll(majors: readonly number[], bridges: NativeBridges): Promise<void> {
  const installed = installedHeaders().filter((headers) => canBuild(headers, CORE));
  let found = false;
  for (const major of majors.length > 0 ? majors : OLDEST_MINOR.keys()) {
    const headers = installed.find((each) => each.major === major);
    const wanted = UNITS.filter((unit) => headers && canBuild(headers, unit));
    const ready = bridges
      .builds()
      .find(
        (build) =>
          serves(build, headers ?? { major, minor: Number.POSITIVE_INFINITY }) &&
          wanted.every((unit) => build.units.includes(unit)),
      );
    const release = ready ?? headers;
    if (!release) {
      if (majors.length > 0) throw new Error(`This machine has no headers of Qt ${major}. ${installAdvice(major)}`);
      continue;
    }
    if (!ready) process.stderr.write(`Building the native bridge for Qt ${releaseName(release)}.\n`);
    const folder = "folder" in release ? release.folder : await bridges.build(release);
    process.stdout.write(`Qt ${releaseName(release)} and later: ${folder}\n`);
    found = true;
  }
  if (!found) throw new Error(`This machine has no headers of Qt 5.15 or Qt 6. ${installAdvice(6)}`);
  await bridges.preload();
}
