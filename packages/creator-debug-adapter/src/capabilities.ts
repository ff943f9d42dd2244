// Three questions kept apart: whether a tool is exposed, whether the back end supports it, whether policy permits it.
import type { Fields } from "@qt-mcp-hub/protocol";
import { CAPABILITY_NAMES, type CapabilityName } from "./backend.ts";
import { type MemoryPolicy, permissionFor } from "./memory-policy.ts";
import type { Session } from "./session.ts";

const EITHER = "paused or running";
const BREAKPOINT_TOOLS = ["add_breakpoint", "get_breakpoints", "delete_breakpoint"];

const CAPABILITIES: Record<CapabilityName, { tools: string[]; requires: "paused" | typeof EITHER }> = {
  execution_control: { tools: ["continue", "step_over", "step_in", "step_out", "interrupt"], requires: EITHER },
  run_to_line: { tools: ["run_to_line"], requires: "paused" },
  call_stack: { tools: ["get_call_stack", "select_frame"], requires: "paused" },
  threads: { tools: ["get_threads", "select_thread"], requires: "paused" },
  thread_stacks: { tools: ["get_thread_stacks"], requires: "paused" },
  variables: { tools: ["get_variables", "get_variable", "set_variable", "set_display_format"], requires: "paused" },
  expressions: {
    tools: ["evaluate_expression", "add_watch_expression", "remove_watch_expression"],
    requires: "paused",
  },
  registers: { tools: ["get_registers"], requires: "paused" },
  memory_read: { tools: ["read_memory"], requires: "paused" },
  breakpoints: { tools: BREAKPOINT_TOOLS, requires: EITHER },
  conditional_breakpoints: { tools: ["add_breakpoint"], requires: EITHER },
  watchpoints_by_address: { tools: ["add_breakpoint"], requires: EITHER },
  watchpoints_by_expression: { tools: ["add_breakpoint"], requires: EITHER },
  reverse_stepping: { tools: [], requires: "paused" },
  jump_to_line: { tools: [], requires: "paused" },
};

const ENVIRONMENT_FIELDS = [
  "debugger",
  "engine",
  "debugger_executable",
  "target_architecture",
  "target_os",
  "target_word_width",
  "target_kind",
  "start_mode",
  "connection_type",
  "session_type",
  "languages",
  "remote_channel",
] as const;

export function describeCapabilities(
  session: Session | undefined,
  defaultPolicy: MemoryPolicy,
  isExposed: (tool: string) => boolean,
): Fields {
  const languages = session?.backends.flatMap((backend) => backend.environment.languages ?? []);
  const environment = session && {
    ...session.backend.environment,
    languages: languages?.length ? languages : undefined,
  };
  const capabilities = CAPABILITY_NAMES.map((name) => {
    const { requires } = CAPABILITIES[name];
    const tools = CAPABILITIES[name].tools.map((tool) => `debugger_${tool}`);
    const hidden = tools.filter((tool) => !isExposed(tool));
    const exposed = hidden.length < tools.length;
    const limitation = session?.backend.limitations[name];
    const support = session && tools.length > 0 ? (limitation?.support ?? "supported") : "unknown";
    const access =
      name === "memory_read"
        ? permissionFor(session?.setup.policy ?? defaultPolicy, environment?.target_kind ?? "unknown")
        : undefined;
    const verdicts: [applies: boolean, status: string, reason: string | undefined][] = [
      [!exposed, "not_exposed", tools.length > 0 ? "The toolset or --read-only leaves it out." : "No tool offers it."],
      [!session, "invalid_state", "There is no debugger session."],
      [support === "unsupported", "unsupported", limitation?.note],
      [access?.permission === "denied", "permission_denied", access?.permission_reason],
      [requires === "paused" && !session?.paused, "invalid_state", "The target is not paused."],
      [support === "unknown", "unknown", limitation?.note],
    ];
    const [, status = "available", reason] = verdicts.find(([applies]) => applies) ?? [];
    const notes = [
      limitation?.note !== reason && limitation?.note,
      exposed && hidden.length > 0 && `Not exposed: ${hidden.join(", ")}.`,
    ];
    const note = notes.filter(Boolean).join(" ") || undefined;
    return { name, tools, exposed, backend_support: support, requires, status, reason, note, ...access };
  });
  return {
    has_session: session !== undefined,
    app: session?.app.id,
    state: session?.state ?? "none",
    context: session?.context,
    environment: Object.fromEntries(ENVIRONMENT_FIELDS.map((field) => [field, environment?.[field] ?? "unknown"])),
    capabilities,
  };
}
