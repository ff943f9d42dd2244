import type { ChildProcess, SpawnOptions } from "node:child_process";
import { HubError } from "@qt-mcp-hub/protocol";
import spawnAnything from "cross-spawn";

/** Also starts a `.cmd` or `.bat` file, which only cmd.exe can run. */
export function spawn(executable: string, args: readonly string[], options: SpawnOptions): ChildProcess {
  const isBatchFile = process.platform === "win32" && /\.(cmd|bat)$/i.test(executable);
  // Where the file passes its arguments on, cmd.exe reads them again, and these would end the quoting.
  if (isBatchFile && args.some((arg) => /["\r\n]/.test(arg))) {
    const message = `cmd.exe could run an argument with a quote or a line break as a command. Start the program that ${executable} starts.`;
    throw new HubError("INVALID_ARGUMENT", message);
  }
  return spawnAnything(executable, args, options);
}
