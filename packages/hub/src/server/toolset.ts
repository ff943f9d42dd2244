import { PROFILES, type Profile } from "@qt-mcp-hub/protocol";

export type Level = Profile | "off";

/** A profile for all tools, and overrides by adapter. */
export interface Toolset {
  profile: Level;
  overrides: ReadonlyMap<string, Level>;
}

function levelNamed(name: string): Level | undefined {
  if (name === "full") return "diagnostics";
  return [...PROFILES, "off" as const].find((level) => level === name);
}

/** Reads `core,debugger:full,gammaray:off`. */
export function parseToolset(text: string | undefined, adapters: readonly string[]): Toolset {
  let profile: Level | undefined;
  const overrides = new Map<string, Level>();
  for (const part of (text ?? "").toLowerCase().split(",")) {
    const words = part.split(":").map((word) => word.trim());
    const [first = "", second] = words;
    if (first === "" && second === undefined) continue;
    const level = levelNamed(second ?? first);
    if (level && level !== "off" && second === undefined && profile === undefined) profile = level;
    else if (level && words.length === 2 && adapters.includes(first)) overrides.set(first, level);
    else {
      throw new Error(
        `The toolset ${JSON.stringify(text)} is not valid at ${JSON.stringify(part.trim())}. Give one of ` +
          `${PROFILES.join(", ")} or full, then any overrides NAME:PROFILE or NAME:off, where NAME is one of ` +
          `${adapters.join(", ")}.`,
      );
    }
  }
  return { profile: profile ?? "diagnostics", overrides };
}

export function includes(toolset: Toolset, adapter: string, profile: Profile): boolean {
  const level = toolset.overrides.get(adapter) ?? toolset.profile;
  return level !== "off" && PROFILES.indexOf(profile) <= PROFILES.indexOf(level);
}
