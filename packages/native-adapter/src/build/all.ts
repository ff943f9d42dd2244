// The work of `build-bridge`.
import type { NativeBridges } from "./bridges.ts";
import { findCompiler } from "./compiler.ts";
import {
  canBuild,
  installAdvice,
  installedHeaders,
  OLDEST_MINOR,
  type QtRelease,
  releaseName,
  serves,
} from "./headers.ts";
import { CORE, UNITS } from "./sources.ts";

/** Builds even what the package carries, since a build from another machine may not load here. */
async function buildFor(major: number, bridges: NativeBridges): Promise<(QtRelease & { folder: string }) | undefined> {
  const builds = bridges.builds().filter((build) => build.major === major);
  const headers = installedHeaders().find((each) => each.major === major && canBuild(each, CORE));
  if (!headers || (builds.length > 0 && !findCompiler())) return builds[0];
  const wanted = UNITS.filter((unit) => canBuild(headers, unit));
  const ready = builds.find(
    (build) => !build.prebuilt && serves(build, headers) && wanted.every((unit) => build.units.includes(unit)),
  );
  if (ready) return ready;
  process.stderr.write(`Building the native bridge for Qt ${releaseName(headers)}.\n`);
  return { ...headers, folder: await bridges.build(headers) };
}

export async function buildAll(majors: readonly number[], bridges: NativeBridges): Promise<void> {
  let found = false;
  for (const major of majors.length > 0 ? majors : OLDEST_MINOR.keys()) {
    const build = await buildFor(major, bridges);
    if (!build && majors.length > 0)
      throw new Error(`This machine has no headers of Qt ${major}. ${installAdvice(major)}`);
    if (build) process.stdout.write(`Qt ${releaseName(build)} and later: ${build.folder}\n`);
    found ||= build !== undefined;
  }
  if (!found) throw new Error(`This machine has no headers of Qt 5.15 or Qt 6. ${installAdvice(6)}`);
  await bridges.preload();
}
