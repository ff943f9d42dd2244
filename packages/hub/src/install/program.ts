// The command line with which a host starts this program.
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { basename, delimiter } from "node:path";
import { findProgram } from "@qt-mcp-hub/protocol";
import { valueAt } from "./format.ts";

const TRIAL_MS = 30_000;

/** Its bare name if that finds this very program, so that a project's file also works for others. */
export function programCommand(name: string, script: string): string[] {
  // npm and npx put these folders on the path for one command only.
  const lasting = (process.env.PATH ?? "").split(delimiter).filter((folder) => !/node_modules.\.bin.?$/.test(folder));
  const found = findProgram(name, lasting.join(delimiter));
  return found !== undefined && realpathSync(found) === realpathSync(script) ? [name] : [process.execPath, script];
}

function commandLineOf(entry: unknown): string[] {
  return [valueAt(entry, ["command"]), valueAt(entry, ["args"])].flat().filter((word) => typeof word === "string");
}

/** Where an entry's command line names the program: first, or after node or npx and their own flags. Else -1. */
function programIndex(words: readonly string[], name: string): number {
  const stem = (word = ""): string => basename(word).replace(/(\.c?js|\.cmd|\.exe|\.git|[@#].*)$/, "");
  const isRun = ["node", "npx"].includes(stem(words[0]));
  const index = isRun ? words.findIndex((word, position) => position > 0 && !word.startsWith("-")) : 0;
  return stem(words[index]) === name ? index : -1;
}

export function startsProgram(entry: unknown, name: string): boolean {
  return programIndex(commandLineOf(entry), name) >= 0;
}

/** The options that an entry gives the program. */
export function optionsOf(entry: unknown, name: string): string[] {
  const words = commandLineOf(entry);
  const program = programIndex(words, name);
  const first = words.findIndex((word, index) => index > program && word.startsWith("--"));
  return program < 0 || first < 0 ? [] : words.slice(first);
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
