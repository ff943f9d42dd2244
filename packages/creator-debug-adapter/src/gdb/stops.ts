import type { Exit } from "@qt-mcp-hub/protocol";
import type { Stop } from "../backend.ts";
import { type MiTuple, textOf, tupleOf } from "./mi-parser.ts";

const FATAL_SIGNALS = new Set(["SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL", "SIGSYS"]);
const REASONS: Record<string, string> = {
  "breakpoint-hit": "breakpoint",
  "watchpoint-trigger": "watchpoint",
  "watchpoint-scope": "watchpoint_out_of_scope",
  "end-stepping-range": "step",
  "function-finished": "step",
  "signal-received": "signal",
};

export function exitOf(record: MiTuple): Exit | undefined {
  switch (textOf(record, "reason")) {
    case "exited-normally":
      return { code: 0 };
    case "exited":
      return { code: Number.parseInt(textOf(record, "exit-code") ?? "", 8) };
    case "exited-signalled":
      return { signal: textOf(record, "signal-name") };
    default:
      return undefined;
  }
}

export function signalCause(signal: string | undefined): Pick<Stop, "signal" | "crashed"> {
  return { signal, crashed: FATAL_SIGNALS.has(signal ?? "") || undefined };
}

/** gdb's number of the breakpoint or watchpoint that caused a stop. */
export function triggerOf(record: MiTuple): string | undefined {
  return textOf(record, "bkptno") ?? textOf(tupleOf(record, "wpt"), "number") ?? textOf(record, "wpnum");
}

export function causeOf(record: MiTuple, breakpointId: number | undefined): Omit<Stop, "frames" | "thread"> {
  const change = tupleOf(record, "value");
  return {
    reason: REASONS[textOf(record, "reason") ?? ""] ?? "unknown",
    ...signalCause(textOf(record, "signal-name")),
    details: {
      breakpoint_id: breakpointId,
      old_value: textOf(change, "old"),
      new_value: textOf(change, "new"),
      return_value: textOf(record, "return-value"),
    },
  };
}
