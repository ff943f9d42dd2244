// The public surface, as the built programs themselves report it.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { ERROR_CODES, PROFILES, type Profile } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { HubClient, PROJECT, programPath } from "../lib/client.ts";
import { type ListedSchema, listedSchema } from "../lib/schema.ts";
import { promisedResultFields } from "./result-fields.ts";

export interface Surface {
  tools: (Tool & { profile: Profile | "standard"; inStandard: boolean; inReadOnly: boolean; resultFields: string[] })[];
  /** `--help` of qt-mcp-hub. */
  help: string;
  errorCodes: Readonly<Record<string, string>>;
  exports: string[];
  /** The JSON schema of a flow. Its definitions are the locator and every step. */
  flow: ListedSchema & { $defs: Record<string, ListedSchema> };
}

const flowSchema = listedSchema.and(z.object({ $defs: z.record(z.string(), listedSchema) }));

function printedBy(...args: string[]): string {
  return execFileSync(process.execPath, [programPath(), ...args], { encoding: "utf8" });
}

async function toolsWith(...args: string[]): Promise<Tool[]> {
  const hub = await HubClient.start({ args });
  const { tools } = await hub.mcp.listTools();
  await hub.close();
  return tools;
}

export async function readSurface(): Promise<Surface> {
  const byProfile = await Promise.all(PROFILES.map((profile) => toolsWith("--toolset", profile)));
  const readOnly = [...(await toolsWith("--read-only", "--toolset", "full")), ...(await toolsWith("--read-only"))];
  const standard = await toolsWith();
  const full = byProfile.at(-1) ?? [];
  const has = (tools: readonly Tool[] | undefined, name: string): boolean =>
    tools?.some((tool) => tool.name === name) ?? false;
  const results = promisedResultFields();
  return {
    tools: [...full, ...standard.filter(({ name }) => !has(full, name))].map((tool) => ({
      ...tool,
      profile: PROFILES.find((_profile, index) => has(byProfile[index], tool.name)) ?? "standard",
      inStandard: has(standard, tool.name),
      inReadOnly: has(readOnly, tool.name),
      resultFields: results.get(tool.name) ?? [],
    })),
    help: printedBy("--help"),
    errorCodes: ERROR_CODES,
    exports: Object.keys(await import(pathToFileURL(join(PROJECT, "dist/index.js")).href)),
    flow: flowSchema.parse(JSON.parse(printedBy("run", "--schema"))),
  };
}
