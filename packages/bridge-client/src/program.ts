// What kind of program a command runs.
import { realpathSync } from "node:fs";
import { basename } from "node:path";
import { headOf, isPython } from "@qt-mcp-hub/protocol";

/** Native programs whose job is to run another. */
const RUNNERS =
  /^((ba|da|z|k|fi|c|tc)?sh|env|nice|nohup|timeout|stdbuf|setsid|taskset|make|just|uvx?|pixi|(micro)?mamba|conda|dbus-(run-session|launch)|cmd|py)(\.exe)?$/i;

export function kindOfProgram(executable: string, args: readonly string[]): "python" | "wrapper" | "native" {
  const head = headOf(executable, 512);
  if (head.startsWith("#!")) {
    // pip starts a console script through sh when the interpreter's path is long or has a space.
    const launcher = /^#!.*\n'''exec' .*/.exec(head)?.[0] ?? head.split("\n", 1)[0] ?? "";
    const words = launcher.slice(2).split(/[\s"']+/);
    return words.some(isPython) ? "python" : "wrapper";
  }
  const names = [executable, realpathSync(executable)].map((path) => basename(path));
  if (names.some(isPython)) return "python";
  const runsPython = args.some((arg) => isPython(arg) || /\.pyw?$/i.test(arg));
  return runsPython || names.some((name) => RUNNERS.test(name)) ? "wrapper" : "native";
}
