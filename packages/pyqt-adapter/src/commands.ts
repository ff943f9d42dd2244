import { spawn } from "node:child_process";
import { constants } from "node:os";
import { type Command, currentEnvironment, findProgram, isExecutable, messageOf } from "@qt-mcp-hub/protocol";
import { addStartupHook } from "./start/hook.ts";

const NOT_FOUND = 127;
const FORWARDED_SIGNALS = ["SIGTERM", "SIGHUP", "SIGINT"] as const;

function commandLine(args: readonly string[]): [string, ...string[]] {
  const [program, ...rest] = args[0] === "--" ? args.slice(1) : args;
  if (program === undefined) throw new Error("exec needs a command, as in `exec -- python3 main.py`.");
  const bareScript =
    /\.pyw?$/i.test(program) && !(program.includes("/") ? isExecutable(program) : findProgram(program));
  return bareScript ? [findProgram("python3") ?? "python", program, ...rest] : [program, ...rest];
}

const exec: Command = {
  name: "exec",
  usage: "-- COMMAND [ARG...]",
  description: "Run a PyQt or PySide program with the bridge inside, for a running hub to find.",
  ownsSignals: true,
  run(args, hub) {
    const [program, ...rest] = commandLine(args);
    const env = currentEnvironment();
    addStartupHook(env, hub);
    delete env.PYQT_MCP_RECORD_DIR;
    const child = spawn(program, rest, { env, stdio: "inherit" });
    for (const signal of FORWARDED_SIGNALS) {
      // A terminal sends Ctrl+C to the child by itself.
      process.on(signal, () => (signal === "SIGINT" && process.stdin.isTTY) || child.kill(signal));
    }
    return new Promise((resolve) => {
      child.once("exit", (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 0)));
      child.once("error", (error) => {
        process.stderr.write(`Could not run ${program}: ${messageOf(error)}\n`);
        resolve(NOT_FOUND);
      });
    });
  },
};

const bridgePath: Command = {
  name: "bridge-path",
  usage: "",
  description: "Print the folder of the Python bridge, for pip install or PYTHONPATH.",
  async run(_args, hub) {
    process.stdout.write(`${hub.asset("python")}\n`);
    return 0;
  },
};

export const commands = [exec, bridgePath];
