import type { Command } from "@qt-mcp-hub/protocol";

const bridgePath: Command = {
  name: "bridge-path",
  usage: "",
  description: "Print the folder of the Python bridge, for pip install or PYTHONPATH.",
  async run(_args, hub) {
    process.stdout.write(`${hub.asset("python")}\n`);
    return 0;
  },
};

export const commands = [bridgePath];
