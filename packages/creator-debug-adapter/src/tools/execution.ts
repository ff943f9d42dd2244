import { isDeepStrictEqual } from "node:util";
import {
  type AppCall,
  defineAppTool,
  defineTool,
  HubError,
  type Profile,
  pythonHosts,
  type Reply,
  type Tool,
} from "@qt-mcp-hub/protocol";
import { z } from "zod";
import type { Motion } from "../backend.ts";
import { checkSignals } from "../gdb/signals.ts";
import { languageOfFile } from "../languages.ts";
import { pythonOf } from "../python/open.ts";
import { scriptPath } from "../script/requests.ts";
import type { Session } from "../session.ts";
import type { Sessions } from "../sessions.ts";
import { checkLine } from "../untrusted.ts";
import {
  appArgument,
  languageArgument,
  reportOn,
  signalsArgument,
  timeoutArgument,
  type Waiting,
  waitArguments,
} from "./shared.ts";
import { listVariables } from "./variables.ts";

const motionArguments = {
  ...waitArguments,
  include_variables: z.boolean().optional().describe("Wait, and add the locals"),
};

async function move(
  motion: Motion,
  { include_variables, ...waiting }: Waiting & { include_variables?: boolean },
  call: AppCall<Session>,
): Promise<Reply> {
  const operation = await call.target.resume({ ...motion, listsVariables: include_variables });
  if (!include_variables) return reportOn(operation, waiting, call);
  const report = await reportOn(operation, { ...waiting, wait_for_completion: true }, call);
  if (report.data.stop === undefined) return report;
  try {
    const { context, ...locals } = (await listVariables(call, { include_watchers: true })).data;
    if (isDeepStrictEqual(context, report.data.context)) return { ...report, data: { ...report.data, ...locals } };
    throw new HubError("INVALID_STATE", "Another call moved on from this stop.");
  } catch (error) {
    // The motion was made all the same, so its report must get through.
    if (!(error instanceof HubError)) throw error;
    return { ...report, data: { ...report.data, variables_unavailable: error.message } };
  }
}

export function executionTools(sessions: Sessions): Tool[] {
  // An exit must not cut these calls short: it is one of the ways in which they complete.
  const control = { effect: "change", needs: sessions, when: "any" } as const;

  function motionTool(kind: "step_over" | "step_in" | "step_out", profile: Profile, description: string): Tool {
    return defineAppTool({
      name: `debugger_${kind}`,
      description,
      profile,
      ...control,
      input: z.object(motionArguments),
      run: (options, call) => move({ kind }, options, call),
    });
  }

  const resume = defineAppTool({
    name: "debugger_continue",
    description: "Resume. With wait_for_completion, returns the next stop or the exit.",
    profile: "core",
    ...control,
    input: z.object({ ...motionArguments, pass_signals: signalsArgument }),
    async run({ pass_signals = [], ...options }, call) {
      await call.target.passSignals(checkSignals(pass_signals));
      return move({ kind: "continue" }, options, call);
    },
  });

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
      ...motionArguments,
    }),
    run: async ({ file, line, ...options }, call) =>
      move(
        {
          kind: "run_to_line",
          file: languageOfFile(file) === "native" ? checkLine("file", file) : scriptPath(file),
          line,
        },
        options,
        call,
      ),
  });

  const interrupt = defineAppTool({
    name: "debugger_interrupt",
    description: "Pause the running target. Python pauses at the next line of its own code.",
    profile: "automation",
    ...control,
    // A Python application needs no session before.
    needs: { what: sessions.what, remedy: sessions.remedy, get: (app) => sessions.get(app) ?? pythonHosts.get(app) },
    input: z.object({ language: languageArgument, ...waitArguments }),
    async run({ language, ...waiting }, call) {
      const { app } = call;
      const wantsPython = language === "python" || (language === undefined && !sessions.get(app)?.native);
      const python = wantsPython && !app.exit && pythonHosts.get(app) ? pythonOf(sessions, app) : undefined;
      const session = sessions.get(app);
      const backend = python ?? session?.backends.find((each) => each.language === (language ?? each.language));
      if (session === undefined || backend === undefined) {
        throw new HubError("INVALID_STATE", `${app.id} has no ${language ?? "running"} debugger. ${sessions.remedy}`);
      }
      return reportOn(await session.interrupt(backend), waiting, call);
    },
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
    resume,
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
