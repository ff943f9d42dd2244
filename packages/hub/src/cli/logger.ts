import type { Logger } from "@qt-mcp-hub/protocol";
import type { Logger as Pino } from "pino";

export const LOG_LEVEL_NAMES = ["debug", "warn", "silent"] as const;

/** Logs to stderr, since stdout is MCP's. Most runs log nothing, so pino is loaded for the first line. */
export function createLogger(level: (typeof LOG_LEVEL_NAMES)[number]): Logger {
  let loading: Promise<Pino> | undefined;
  const write =
    (method: "debug" | "warn") =>
    (fields: object, message: string): void => {
      if (LOG_LEVEL_NAMES.indexOf(method) < LOG_LEVEL_NAMES.indexOf(level)) return;
      loading ??= import("pino").then(({ default: pino }) =>
        pino({ level }, pino.destination({ dest: 2, sync: true })),
      );
      loading.then((pino) => pino[method](fields, message)).catch(() => undefined);
    };
  return { debug: write("debug"), warn: write("warn") };
}
