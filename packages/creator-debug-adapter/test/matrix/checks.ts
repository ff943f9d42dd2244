// Every operation, as one script that runs on each configuration. A wrong answer fails; the rest become verdicts.
import { expect } from "vitest";
import { type Debugger, EVENTUALLY, mark, WAIT } from "../support.ts";

export interface Opened {
  /** Paused at @scale of counter.c, with no breakpoint left. */
  d: Debugger;
  /** Checks what debugger_stop must have done to the target. */
  afterStop?(): Promise<void>;
}

export interface Configuration {
  name: string;
  open(): Promise<Opened>;
  /** For a script debugger: its language, and the fixture that stands for counter.c. */
  script?: { language: string; source: string };
  /** Operations that the target is known not to have, whose check then expects that. */
  lacks?: ("interrupts" | "exit")[];
}

/** Text is a limitation. */
type Check = (d: Debugger, configuration: Configuration) => Promise<string | undefined>;

/** That of the configuration being validated. They run one after another. */
let script: Configuration["script"];
const at = (name: string) => mark(script?.source ?? "counter.c", name);
const OPERATION_NOT_APPLICABLE = "not applicable";

async function stopsAt(d: Debugger, breakpoint: object) {
  const { id } = await d.call("add_breakpoint", breakpoint);
  const report = await d.run("continue");
  const listed = (await d.call("get_breakpoints")).breakpoints.find((entry) => entry.id === id);
  expect(await d.call("delete_breakpoint", { id })).toMatchObject({ success: true });
  return { stop: report.stop, listed, id };
}

async function watchTicks(d: Debugger, breakpoint: object) {
  const before = Number(await d.value("ticks"));
  const { id } = await d.call("add_breakpoint", { ...breakpoint, language: script?.language });
  const report = await d.call("continue", WAIT);
  await d.call("delete_breakpoint", { id });
  if (report.status === "failed") {
    expect(report.reason).toMatch(/hardware watchpoint/);
    return "the server has no watchpoints: the resume fails, and the target stays paused";
  }
  expect(report.stop.function).toBe("work");
  expect(Number(await d.value("ticks"))).toBe(before + 1);
  if (report.stop.reason_inferred) return "the stop does not say that a watchpoint caused it";
  expect(report.stop).toMatchObject({ reason: "watchpoint", breakpoint_id: id });
  return undefined;
}

const WHILE_PAUSED: Record<string, Check> = {
  async "Start, status"(d) {
    const status = await d.call("get_status");
    expect(status).toMatchObject({ has_session: true, is_paused: true, is_running: false });
    expect(status.current_position).toMatchObject({ function: "scale", ...at("scale") });
    expect(status.stop.source[2]).toMatch(new RegExp(`^${at("scale").line}> .*product = value \\* factor`));
    return status.stop.reason_inferred ? "the session is joined, not started; stop reasons are inferred" : undefined;
  },
  async Capabilities(d) {
    const { environment, capabilities } = await d.call("get_capabilities");
    expect(capabilities).toContainEqual(expect.objectContaining({ name: "call_stack", status: "available" }));
    return environment.target_architecture === "unknown" && !script ? "the target is unknown" : undefined;
  },
  async "Call stack, select frame"(d) {
    const { frames } = await d.call("get_call_stack");
    expect(frames.slice(0, 3).map((frame) => frame.function)).toEqual(["scale", "work", "main"]);
    expect(frames[1]).toMatchObject({ ...at("call"), current: false });
    await d.run("select_frame", { level: 1 });
    expect(Object.keys(await d.locals()).sort()).toEqual(["origin", "round", "total"]);
    expect((await d.call("get_call_stack")).frames[1].current).toBe(true);
    await d.run("select_frame", { level: 0 });
  },
  async "Threads, select thread"(d) {
    const { threads } = await d.call("get_threads");
    expect(threads).toMatchObject([{ current: true, function: "scale" }]);
    expect(await d.run("select_thread", { id: threads[0].id })).toMatchObject({ success: true });
  },
  async "Thread stacks"(d) {
    const { threads } = await d.call("get_thread_stacks", { max_frames: 2, fields: ["function"] });
    expect(threads).toMatchObject([{ frames: [{ function: "scale" }, { function: "work" }], truncated: true }]);
  },
  async Variables(d) {
    expect(await d.locals()).toMatchObject({ factor: "2" });
    await d.run("select_frame", { level: 1 });
    const { variable, caveat } = await d.call("get_variable", { iname: "local.origin" });
    expect(variable.children).toMatchObject([
      { name: "x", value: "3" },
      { name: "y", value: "4" },
    ]);
    await d.run("select_frame", { level: 0 });
    return caveat && "the IDE does not say which stop its values are of";
  },
  async "Expressions, watches"(d) {
    expect(await d.value("factor * 21")).toBe("42");
    const { iname } = await d.call("add_watch_expression", { expression: "factor + 5" });
    const { variables } = await d.call("get_variables", { include_watchers: true });
    expect(variables).toContainEqual(expect.objectContaining({ iname, value: "7" }));
    expect(await d.call("remove_watch_expression", { iname })).toMatchObject({ success: true });
    const { capabilities } = await d.call("get_capabilities");
    return /Macros are not/.test(capabilities.find(({ name }) => name === "expressions").note ?? "")
      ? "no macros, and only on a process unless the memory policy is `any`"
      : undefined;
  },
  async "Display format"(d) {
    await d.call("set_display_format", { iname: "local.factor", format: 24 });
    expect(await d.locals()).toMatchObject({ factor: "0b10" });
    await d.call("set_display_format", { iname: "local.factor", format: 0 });
  },
  async Registers(d) {
    const { registers } = await d.call("get_registers", { names: ["pc", "sp"] });
    expect(BigInt(registers[0].value)).toBe(BigInt((await d.call("get_call_stack")).frames[0].address));
    expect(registers[1].value).toHaveLength(2 + registers[1].bit_width / 4);
  },
  async "Read memory"(d) {
    const { address = "0x0" } = await d.call("evaluate_expression", { expression: "marker" });
    const { segments, access } = await d.call("read_memory", { address, length: 4 });
    expect(segments).toMatchObject([{ readable: true, data: "44332211" }]);
    return access === "allowed_range" ? "inside the listed ranges" : undefined;
  },
  async "Set variable"(d) {
    expect(await d.call("set_variable", { iname: "local.value", value: "50" })).toMatchObject({ value: "50" });
    const { variables } = await d.run("step_over", { include_variables: true });
    expect(variables).toContainEqual(expect.objectContaining({ name: "product", value: "100" }));
    expect(await d.locals()).toMatchObject({ product: "100" });
  },
  async "Breakpoints, continue"(d) {
    const { stop, listed, id } = await stopsAt(d, at("work"));
    expect(stop).toMatchObject({ reason: "breakpoint", ...at("work") });
    const byName = { type: "function", function: "scale", language: script?.language };
    if (script?.language === "qml") {
      expect(await d.fail("add_breakpoint", byName)).toMatchObject({ code: "UNSUPPORTED" });
      return "by line, and not by a function's name";
    }
    expect((await stopsAt(d, byName)).stop).toMatchObject(at("scale"));
    if (listed.hits === undefined) return "no hit counts or pending state";
    expect([listed, stop]).toMatchObject([{ hits: 1, pending: false }, { breakpoint_id: id }]);
    return undefined;
  },
  async "Conditional breakpoints"(d) {
    await stopsAt(d, at("work"));
    const wanted = Number((await d.locals()).round) + 3;
    await stopsAt(d, { ...at("work"), condition: `round == ${wanted}` });
    expect(await d.locals()).toMatchObject({ round: String(wanted) });
  },
  async "Step over, in, out"(d) {
    expect((await d.run("step_over")).stop).toMatchObject({ reason: "step", ...at("call") });
    expect((await d.run("step_in")).stop).toMatchObject(at("scale"));
    expect((await d.run("step_out")).stop).toMatchObject({ function: "work" });
  },
  async "Run to line"(d) {
    expect((await d.run("run_to_line", at("scaled"))).stop).toMatchObject({ reason: "run_to_line", ...at("scaled") });
  },
  async "Watchpoint by address"(d) {
    const { address = "0x0" } = await d.call("evaluate_expression", { expression: "ticks" });
    return watchTicks(d, { type: "watchAddress", address });
  },
  "Watchpoint by expression": (d) => watchTicks(d, { type: "watchExpression", expression: "ticks" }),
  async "Program output"(d) {
    const { note } = await d.call("get_output");
    if (note !== undefined) return "only what the server forwards";
    const printed = async () => (await d.call("get_output")).lines;
    const line =
      script?.language === "qml" ? { stream: "stderr", text: "qml: counting" } : { stream: "stdout", text: "counting" };
    await expect.poll(printed, EVENTUALLY).toEqual(script ? expect.arrayContaining([line]) : [line]);
    return undefined;
  },
  async "Exit code"(d, { lacks }) {
    if (lacks?.includes("exit")) return OPERATION_NOT_APPLICABLE;
    const { iname } = await d.call("add_watch_expression", { expression: script ? "state" : "finished" });
    await d.call("get_variables", { include_watchers: true });
    await d.call("set_variable", { iname: script ? `${iname}.finished` : iname, value: "1" });
    const report = await d.run("continue");
    expect(report.reason).toBe("exited");
    if (report.exit_code === undefined) return "the end is told, without its code";
    expect(report.exit_code).toBe(9);
    return undefined;
  },
};

const interrupt: Check = async (d, { lacks }) => {
  const { operation_id } = await d.call("continue");
  await expect.poll(async () => (await d.call("get_status")).state, EVENTUALLY).toBe("InferiorRunOk");
  if (lacks?.includes("interrupts")) {
    const report = await d.call("interrupt", { wait_for_completion: true, timeout_ms: 500 });
    expect(report).toMatchObject({ status: "timed_out", operation_status: "in_progress" });
    return "the emulator ignores interrupts, so the wait times out: set breakpoints at a stop";
  }
  const { context } = await d.run("interrupt");
  expect(await d.call("wait_for_operation", { operation_id })).toMatchObject({ status: "completed", context });
  return undefined;
};

async function verdictOf(name: string, check: () => Promise<string | undefined>): Promise<string> {
  try {
    const limitation = await check();
    if (limitation === OPERATION_NOT_APPLICABLE) return limitation;
    return limitation ? `with limitations: ${limitation}` : "validated";
  } catch (error) {
    if (String(error).includes('"code":"UNSUPPORTED"')) return "unsupported";
    throw new Error(`${name}: ${error}`, { cause: error });
  }
}

/** Runs every check, and compares the verdicts with those that the table in the docs is made of. */
export async function validate(configuration: Configuration) {
  script = configuration.script;
  const verdicts: Record<string, string> = {};
  const first = await configuration.open();
  for (const [name, check] of Object.entries(WHILE_PAUSED)) {
    verdicts[name] = await verdictOf(name, () => check(first.d, configuration));
  }
  await first.d.hub.attempt("hub_stop", { app: first.d.app });

  const { d, afterStop } = await configuration.open();
  verdicts["Interrupt, wait"] = await verdictOf("Interrupt", () => interrupt(d, configuration));
  verdicts.Stop = await verdictOf("Stop", async () => {
    await d.call("stop");
    expect((await d.hub.call("debugger_get_status")).data).toMatchObject({ has_session: false, state: "none" });
    await afterStop?.();
    return undefined;
  });
  await expect(`${JSON.stringify(verdicts, null, 2)}\n`).toMatchFileSnapshot(`results/${configuration.name}.json`);
}
