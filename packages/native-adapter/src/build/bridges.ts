// Finds the build of the bridge that fits a Qt, or makes it.
//
// In the cache, `<unit>-qt6.8-<hash>/` holds one library, and `qt6.8-<hash>/` holds copies of all side by side, as
// the core library expects. So an edit of one unit rebuilds one. The package's `prebuilt` folder has the same layout.
import { existsSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { filesIn, type Hub, launchFailed, type SetUp, type SharedQt } from "@qt-mcp-hub/protocol";
import { CACHE_OPTION, FLAGS_OPTION } from "../options.ts";
import { defaultCache, makeOnce, removeOldBuilds } from "./cache.ts";
import {
  BRIDGE_FLAGS,
  findCompiler,
  includeArguments,
  linkArguments,
  PRELOAD_FLAGS,
  PRELOAD_NAME,
  preloadArguments,
  runCompiler,
} from "./compiler.ts";
import {
  canBuild,
  installAdvice,
  installedHeaders,
  isSupported,
  type QtHeaders,
  type QtRelease,
  releaseName,
  serves,
} from "./headers.ts";
import { CORE, digest, hashOfSource, libraryName, UNITS, type Unit } from "./sources.ts";

export interface Build extends QtRelease {
  folder: string;
  /** It came with the package. */
  prebuilt: boolean;
  units: readonly Unit[];
}

const PLATFORM = `${process.platform}-${process.arch}`;

/** One for each hub. */
export class NativeBridges {
  readonly #cache: string;
  readonly #roots: readonly string[];
  readonly #flags: readonly string[];
  /** By source file. Read on first use, since most launches of Python programs need none. */
  readonly #hashes = new Map<string, string>();

  constructor(private readonly hub: Hub) {
    this.#cache = resolve(hub.option(CACHE_OPTION.flag) ?? defaultCache(), PLATFORM);
    this.#roots = [this.#cache, hub.asset("native", "prebuilt", PLATFORM)];
    this.#flags = [...BRIDGE_FLAGS, ...(hub.option(FLAGS_OPTION.flag)?.match(/\S+/g) ?? [])];
  }

  get #hash(): string {
    return digest(UNITS.map((unit) => this.#hashOf(this.#source(unit))));
  }

  get #preloadHash(): string {
    return this.#hashOf(this.hub.asset("native", "preload.c"), PRELOAD_FLAGS);
  }

  #hashOf(source: string, flags = this.#flags): string {
    const hash = this.#hashes.get(source) ?? hashOfSource(source, flags);
    this.#hashes.set(source, hash);
    return hash;
  }

  /** What is ready to load, the oldest Qt first. What was built here comes before all that was not, which may not load. */
  builds(): Build[] {
    const current = this.#hash;
    const found = this.#roots.flatMap((root) =>
      filesIn(root).flatMap((name) => {
        const [, major, minor, hash] = /^qt(\d+)\.(\d+)-(\w+)$/.exec(name) ?? [];
        const folder = join(root, name);
        if (hash !== current) return [];
        const prebuilt = root !== this.#cache;
        const units = UNITS.filter((unit) => existsSync(join(folder, libraryName(unit))));
        return units.includes(CORE) ? [{ major: Number(major), minor: Number(minor), folder, prebuilt, units }] : [];
      }),
    );
    return found.sort((a, b) => Number(a.prebuilt) - Number(b.prebuilt) || a.minor - b.minor);
  }

  /** A build that serves this Qt, or else the headers to make one with. Throws `LAUNCH_FAILED` if there is neither. */
  choose(subject: string, qt: SharedQt): Build | QtHeaders {
    const uses = `${subject} uses Qt ${qt.version}`;
    if (!isSupported(qt)) {
      throw launchFailed(
        "prepare",
        `${uses}, and the native bridge needs Qt 5.15, or Qt 6.2 or a later Qt 6. Build the program against one of those.`,
      );
    }
    const needed = UNITS.filter((unit) => qt.modules.includes(unit.modules.at(-1) ?? ""));
    const ready = this.builds().find(
      (build) => serves(build, qt) && needed.every((unit) => build.units.includes(unit)),
    );
    if (ready) return ready;

    const installed = installedHeaders(qt.path).filter(({ major }) => major === qt.major);
    const fitting = installed.filter((headers) => serves(headers, qt));
    const complete = fitting.find((headers) => [CORE, ...needed].every((unit) => canBuild(headers, unit)));
    if (complete && findCompiler()) return complete;
    const lead = `${uses}, for which the native bridge must be built once`;
    const [tooNew] = fitting.length === 0 ? installed : [];
    if (tooNew) {
      throw launchFailed(
        "prepare",
        `${lead}, and the headers here are of the newer Qt ${releaseName(tooNew)}. Install those of Qt ${releaseName(qt)} or older, and set CMAKE_PREFIX_PATH to that Qt's folder in the server's env.`,
      );
    }
    const lacking = [
      ...(findCompiler() ? [] : ["no C++ compiler"]),
      ...(complete ? [] : [`no headers of Qt ${qt.major}${fitting.length > 0 ? " Quick" : ""}`]),
    ];
    throw launchFailed("prepare", `${lead}, and this machine has ${lacking.join(" and ")}. ${installAdvice(qt.major)}`);
  }

  /** The path of the core library for this Qt. */
  async provide(subject: string, qt: SharedQt, setUp: SetUp): Promise<string> {
    const choice = this.choose(subject, qt);
    const message = `building the native bridge for Qt ${releaseName(choice)}, which is done once`;
    const folder = "folder" in choice ? choice.folder : await setUp(message, this.build(choice));
    return join(folder, libraryName(CORE));
  }

  /** The path of the library that is preloaded into a program. */
  preload(): Promise<string> {
    const tail = join(`preload-${this.#preloadHash}`, PRELOAD_NAME);
    const ready = this.#roots.map((root) => join(root, tail)).find((path) => existsSync(path));
    return makeOnce(ready ?? join(this.#cache, tail), (draft) =>
      this.#compile(preloadArguments(this.hub.asset("native", "preload.c"), draft), draft),
    );
  }

  /** Builds every unit that the headers allow, and resolves to the folder of the libraries. */
  async build(headers: QtHeaders): Promise<string> {
    const core = this.#buildUnit(CORE, headers);
    const others = UNITS.filter((unit) => unit !== CORE && canBuild(headers, unit));
    const built = await Promise.all([
      ...others.map(async (unit) => ({ unit, path: await this.#buildUnit(unit, headers, core) })),
      // Last, since a folder with the core library counts as ready.
      core.then((path) => ({ unit: CORE, path })),
    ]);
    const folder = join(this.#cache, `qt${releaseName(headers)}-${this.#hash}`);
    for (const { unit, path } of built) await makeOnce(join(folder, libraryName(unit)), (to) => copyFile(path, to));
    removeOldBuilds(this.#cache, [this.#hash, this.#preloadHash, ...this.#hashes.values()]);
    return folder;
  }

  #buildUnit(unit: Unit, headers: QtHeaders, core?: Promise<string>): Promise<string> {
    const name = `${unit.name}-qt${releaseName(headers)}-${this.#hashOf(this.#source(unit))}`;
    return makeOnce(join(this.#cache, name, libraryName(unit)), async (draft) => {
      const object = `${draft}.o`;
      const includes = ["-I", this.hub.asset("native"), ...includeArguments(headers, unit)];
      await this.#compile([...this.#flags, ...includes, "-c", this.#source(unit), "-o", object], draft);
      const inputs = core ? [object, await core] : [object];
      await this.#compile([...this.#flags, ...linkArguments(headers, unit, inputs, draft)], draft);
    });
  }

  async #compile(args: readonly string[], draft: string): Promise<void> {
    const compiler = findCompiler();
    if (compiler === undefined) {
      const problem = "The native bridge must be built once, and this machine has no C++ compiler.";
      throw launchFailed("prepare", `${problem} ${installAdvice(6)}`);
    }
    await runCompiler(this.hub, compiler, args, dirname(draft));
  }

  #source({ name }: Unit): string {
    return this.hub.asset("native", `${name}.cpp`);
  }
}
