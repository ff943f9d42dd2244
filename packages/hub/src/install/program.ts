// The command line with which a host starts this program.
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { delimiter } from "node:path";
import { findProgram } from "@qt-mcp-hub/protocol";

const TRIAL_MS = 30_000;

/** Its bare name if that finds this very program, so that a project's file also works for others. */
export function programCommand(name: string, script: string): string[] {
  // npm and npx put these folders on the path for one command only.
  const lasting = (process.env.PATH ?? "").split(delimiter).filter((folder) => !/node_modules.\.bin.?$/.test(folder));
  const found = findProgram(name, lasting.join(delimiter));
  return found !== undefined && realpathSync(found) === realpathSync(script) ? [name] : [process.execPath, script];
}

/** Starts the server once with the options, since a host would only say that it failed. */
export function checkOptions(script: string, options: readonly string[]): void {
  if (options.some((option) => /^--http(=|$)/.test(option))) {
    throw new Error("A host starts its servers on stdio, so --http cannot be among the entry's options.");
  }
  const { status, stderr } = spawnSync(process.execPath, [script, ...options], {
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
    timeout: TRIAL_MS,
  });
  if (status !== 0) throw new Error(`The server does not start with these options. ${stderr.split("\n")[0]}`);
}
