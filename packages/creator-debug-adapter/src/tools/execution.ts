import { defineAppTool, defineTool, HubError, type Profile, type Tool } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import type { Sessions } from "../sessions.ts";
import { checkLine } from "../untrusted.ts";
import { appArgument, reportOn, timeoutArgument, waitArguments } from "./shared.ts";

export function executionTools(sessions: Sessions): Tool[] {
  // An exit must not cut these calls short: it is one of the ways in which they complete.
  const control = { effect: "change", needs: sessions, when: "any" } as const;

  function motionTool(
    kind: "continue" | "step_over" | "step_in" | "step_out",
    profile: Profile,
    description: string,
  ): Tool {
    return defineAppTool({
      name: `debugger_${kind}`,
      description,
      profile,
      ...control,
      input: z.object(waitArguments),
      run: async (waiting, call) => reportOn(await call.target.resume({ kind }), waiting, call),
    });
  }

  const runToLine = defineAppTool({
    name: "debugger_run_to_line",
    description: "Run until a source line is reached, or something else stops the target.",
    profile: "automation",
    ...control,
    input: z.object({
      file: z.string().min(1),
      line: z
        .int()
        .min(1)
        .max(2 ** 31 - 1),
      ...waitArguments,
    }),
    async run({ file, line, ...waiting }, call) {
      const motion = { kind: "run_to_line", file: checkLine("file", file), line } as const;
      return reportOn(await call.target.resume(motion), waiting, call);
    },
  });

  const interrupt = defineAppTool({
    name: "debugger_interrupt",
    description: "Pause the running target.",
    profile: "automation",
    ...control,
    input: z.object(waitArguments),
    run: async (waiting, call) => reportOn(await call.target.interrupt(), waiting, call),
  });

  const wait = defineTool({
    name: "debugger_wait_for_operation",
    description: "Wait for a start, step or continue to reach its stop. timeout_ms 0 only polls.",
    profile: "core",
    effect: "read",
    input: z.object({ operation_id: z.int(), timeout_ms: timeoutArgument, app: appArgument }),
    async run({ operation_id, timeout_ms, app }, call) {
      const operation = sessions.operations.get(operation_id);
      const owner = operation.origin.app.id;
      if (app && app !== owner)
        throw new HubError("NOT_FOUND", `Operation ${operation_id} is of ${owner}, not ${app}.`);
      return reportOn(operation, { wait_for_completion: true, timeout_ms }, call);
    },
  });

  const selectThread = defineAppTool({
    name: "debugger_select_thread",
    description: "Choose the thread that steps and data refer to.",
    profile: "automation",
    ...control,
    effect: "session",
    input: z.object({ id: z.string(), ...waitArguments }),
    async run({ id, ...waiting }, call) {
      const operation = await call.target.select("select_thread", () => ({ thread: checkLine("id", id), frame: 0 }));
      return reportOn(operation, waiting, call, { success: operation.completed });
    },
  });

  const selectFrame = defineAppTool({
    name: "debugger_select_frame",
    description: "Choose the stack frame that variables and expressions refer to.",
    profile: "automation",
    ...control,
    effect: "session",
    input: z.object({
      level: z
        .int()
        .min(0)
        .max(2 ** 30),
      ...waitArguments,
    }),
    async run({ level, ...waiting }, call) {
      const operation = await call.target.select("select_frame", ({ thread }) => ({ thread, frame: level }));
      return reportOn(operation, waiting, call, { success: operation.completed });
    },
  });

  return [
    motionTool("continue", "core", "Resume. With wait_for_completion, returns the next stop or the exit."),
    motionTool("step_over", "core", "Run to the next source line."),
    motionTool("step_in", "automation", "Run to the next source line, entering calls."),
    motionTool("step_out", "automation", "Run until the selected frame returns."),
    runToLine,
    interrupt,
    wait,
    selectThread,
    selectFrame,
  ];
}
