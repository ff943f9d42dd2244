import { type Command, HubError, messageOf } from "@qt-mcp-hub/protocol";
import type { Services } from "./start/start.ts";

export function buildCommand(services: () => Promise<Services>): Command {
  return {
    name: "build-bridge",
    usage: "[5|6]",
    description: "Build the native bridge now, for each major version of Qt that has headers here.",
    async run(args) {
      if (args.some((arg) => arg !== "5" && arg !== "6")) throw new Error("build-bridge takes 5, 6 or nothing.");
      try {
        await (await import("./build/all.ts")).buildAll(args.map(Number), (await services()).bridges);
        return 0;
      } catch (error) {
        const output = error instanceof HubError ? error.details.compiler_output : undefined;
        process.stderr.write(`${[output, messageOf(error)].filter(Boolean).join("\n")}\n`);
        return 1;
      }
    },
  };
}
