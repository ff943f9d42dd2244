// The debugger_* tools.
import { BILL_SOURCE, buildBill, lineOf } from "../../scripts/lib/examples.ts";

const WAIT = { wait_for_completion: true };
const LOCALS = { include_variables: true };
const at = (text) => ({ file: BILL_SOURCE, line: lineOf(BILL_SOURCE, text) });

async function reading(call) {
  await call("debugger_get_status", { include_log: true });
  await call("debugger_get_capabilities");
  await call("debugger_get_breakpoints");
  await call("debugger_get_call_stack");
  await call("debugger_get_threads");
  await call("debugger_get_thread_stacks", { max_frames: 1 });
  await call("debugger_get_registers", { names: ["pc"] });
  await call("debugger_get_variables");
  await call("debugger_evaluate_expression", { expression: "guests" });
  const guests = { iname: "local.guests" };
  const { variable } = await call("debugger_get_variable", guests);
  await call("debugger_read_memory", { address: variable.address, length: 4 });
  await call("debugger_read_memory", { address: "0x0", length: 5000 });
  await call("debugger_set_variable", { ...guests, value: "2" });
  await call("debugger_set_display_format", { ...guests, format: 23 });
  const { iname } = await call("debugger_add_watch_expression", { expression: "guests + 1" });
  await call("debugger_remove_watch_expression", { iname });
  await call("debugger_select_thread", { id: "1", ...WAIT });
  await call("debugger_select_frame", { level: 1, ...WAIT });
  await call("debugger_get_variable", { iname: "local.this" });
  await call("debugger_select_frame", { level: 0, ...WAIT });
  await call("debugger_get_output");
}

export async function debuggerTour(call) {
  const { id } = await call("debugger_add_breakpoint", at("const int totalCents"));
  await call("debugger_start", { executable: await buildBill(), ...WAIT });
  await reading(call);
  await call("debugger_step_over", LOCALS);
  await call("debugger_step_in", LOCALS);
  await call("debugger_run_to_line", { ...at("return share;"), ...LOCALS });
  const { operation_id } = await call("debugger_step_out", LOCALS);
  await call("debugger_wait_for_operation", { operation_id });
  await call("debugger_delete_breakpoint", { id });
  await call("debugger_add_breakpoint", { ...at("return app.exec();"), one_shot: true });
  await call("debugger_continue", LOCALS);
  const running = await call("debugger_continue");
  await call("debugger_wait_for_operation", { operation_id: running.operation_id, timeout_ms: 0 });
  await call("debugger_interrupt", WAIT);
  await call("debugger_stop");
}
