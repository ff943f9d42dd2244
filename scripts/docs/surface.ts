// The public surface, as the built programs themselves report it.
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { ERROR_CODES, PROFILES, type Profile } from "@qt-mcp-hub/protocol";
import { HubClient, programPath } from "../lib/client.ts";

export interface Surface {
  tools: (Tool & { profile: Profile; inReadOnly: boolean })[];
  /** `--help` of qt-mcp-hub. */
  help: string;
  errorCodes: Readonly<Record<string, string>>;
  exports: string[];
}

async function toolsWith(...args: string[]): Promise<Tool[]> {
  const hub = await HubClient.start({ args });
  const { tools } = await hub.mcp.listTools();
  await hub.close();
  return tools;
}

export async function readSurface(): Promise<Surface> {
  const byProfile = await Promise.all(PROFILES.map((profile) => toolsWith("--toolset", profile)));
  const readOnly = await toolsWith("--read-only");
  const has = (tools: readonly Tool[] | undefined, name: string): boolean =>
    tools?.some((tool) => tool.name === name) ?? false;
  return {
    tools: (byProfile.at(-1) ?? []).map((tool) => ({
      ...tool,
      profile: PROFILES.find((_profile, index) => has(byProfile[index], tool.name)) ?? "diagnostics",
      inReadOnly: has(readOnly, tool.name),
    })),
    help: execFileSync(process.execPath, [programPath(), "--help"], { encoding: "utf8" }),
    errorCodes: ERROR_CODES,
    exports: Object.keys(await import(pathToFileURL(programPath("index")).href)),
  };
}
