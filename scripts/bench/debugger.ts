// The debugger beside Qt Creator's own MCP server. Needs Qt Creator: scripts/lab --testing tsx scripts/bench/debugger.ts
import { spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readProcessFile } from "@qt-mcp-hub/protocol";
import { MiClient } from "../../packages/creator-debug-adapter/src/gdb/mi-client.ts";
import { quote } from "../../packages/creator-debug-adapter/src/gdb/mi-parser.ts";
import { CreatorIde } from "../../packages/creator-debug-adapter/test/creator-ide.ts";
import { HubClient, PROJECT } from "../lib/client.ts";
import { compile } from "../lib/compile.ts";
import { figure, interleave, median, report, residentMegabytes, time, tokens } from "./measure.ts";

const FIXTURES = join(PROJECT, "packages/creator-debug-adapter/test/fixtures");
const COLD_ROUNDS = 15;
const STEP_ROUNDS = 40;
const PAGE_ROUNDS = 9;
const WAIT = { wait_for_completion: true, timeout_ms: 50_000 };

interface Subject {
  pid: number;
  /** Returns once the locals show that the step was made. */
  step(expected: number): Promise<void>;
  close(): Promise<void>;
}

function mark(source: string, name: string): { file: string; line: number } {
  const file = join(FIXTURES, source);
  const lines = readFileSync(file, "utf8").split("\n");
  return { file, line: lines.findIndex((text) => text.includes(`@${name}`)) + 1 };
}

async function hubAt(breakpoint: object, executable: string, args: string[] = []): Promise<HubClient> {
  const hub = await HubClient.start({ env: { QT_QPA_PLATFORM: "offscreen" } });
  await hub.call("debugger_add_breakpoint", breakpoint);
  const { data, text } = await hub.call("debugger_start", { executable, arguments: args, ...WAIT });
  if (data.reason !== "breakpoint") throw new Error(`No breakpoint was reached: ${text}`);
  return hub;
}

function showsSteps(text: string, count: number): boolean {
  return new RegExp(`"name":"steps",[^}]*"value":"${count}"`).test(text) && text.includes("Groceries");
}

async function startHub(executable: string, calls: 1 | 2 = 1): Promise<Subject> {
  const hub = await hubAt(mark("stepping.cpp", "first"), executable);
  return {
    pid: hub.pid,
    async step(expected) {
      const stepped = await hub.call("debugger_step_over", { ...WAIT, include_variables: calls === 1 });
      const { text } = calls === 1 ? stepped : await hub.call("debugger_get_variables");
      if (!showsSteps(text, expected)) throw new Error(`Wrong locals: ${text}`);
    },
    close: () => hub.close(),
  };
}

async function startCreator(executable: string): Promise<Subject> {
  const ide = await CreatorIde.start();
  const breakpoint = mark("stepping.cpp", "first");
  await ide.call("add_breakpoint", breakpoint);
  await ide.debug(executable);
  await ide.until("debugger_get_status", (text) => text.includes(`"line":${breakpoint.line}`));
  return {
    pid: ide.child.pid ?? 0,
    async step(expected) {
      await ide.call("debugger_step_over");
      await ide.until("get_variables", (text) => showsSteps(text, expected));
    },
    close: () => ide.close(),
  };
}

/** What no server on Node and gdb can go below: an empty Node, and then gdb alone, with no helpers. */
async function startFloor(executable: string): Promise<Pick<Subject, "close">> {
  spawnSync(process.execPath, ["-e", ""], { env: {} });
  const { file, line } = mark("stepping.cpp", "first");
  const settings = ["-iex", "set debuginfod enabled off", "-iex", "set auto-load off"];
  const gdb = spawn("gdb", ["-nx", "-q", "--interpreter=mi3", ...settings, executable]);
  const mi = new MiClient(gdb);
  const stopped = new Promise((resolve) => mi.once("stopped", resolve));
  await Promise.all([mi.send(`-break-insert --source ${quote(file)} --line ${line}`), mi.send("-exec-run"), stopped]);
  return {
    close() {
      gdb.kill();
      return mi.finished;
    },
  };
}

function descendants(pid: number): number[] {
  const children = (readProcessFile(pid, `task/${pid}/children`) ?? "").split(" ").filter(Boolean).map(Number);
  return children.flatMap((child) => [child, ...descendants(child)]);
}

/** The server and its gdb, without the debugged program. */
function memoryOf({ pid }: Subject): number {
  const gdb = descendants(pid).find((child) => readProcessFile(child, "comm")?.trim() === "gdb");
  if (gdb === undefined) throw new Error(`Process ${pid} has no gdb.`);
  return residentMegabytes(pid) + residentMegabytes(gdb);
}

async function besideCreator(): Promise<void> {
  const executable = await compile(join(FIXTURES, "stepping.cpp"), { packages: ["Qt6Core"] });
  const cold = (start: typeof startFloor) => async (): Promise<number> => {
    const began = performance.now();
    const subject = await start(executable);
    const elapsed = performance.now() - began;
    await subject.close();
    return elapsed;
  };
  const faster = (name: string, [ours = 0, theirs = 0]: number[], atLeast?: number): void =>
    report({
      name,
      value: theirs / ours,
      unit: "×",
      goal: atLeast === undefined ? undefined : { atLeast },
      detail: `${figure(ours)} ms against ${figure(theirs)} ms`,
    });
  const [hub = 0, ide = 0, floor = 0] = await interleave(COLD_ROUNDS, [startHub, startCreator, startFloor].map(cold));
  faster("Cold start to the first breakpoint, faster than Qt Creator", [hub, ide], 5);
  faster("The same for an empty Node and then gdb alone", [floor, ide]);

  const subjects = [await startHub(executable), await startCreator(executable), await startHub(executable, 2)];
  const steppers = subjects.map((subject) => {
    let steps = 0;
    return () => time(() => subject.step(++steps));
  });
  const [inOne = 0, inCreator = 0, inTwo = 0] = await interleave(STEP_ROUNDS, steppers);
  faster("Step and 17 locals with Qt values, faster than Qt Creator", [inOne, inCreator], 10);
  faster("The same in two calls, without `include_variables`", [inTwo, inCreator]);
  const [ours = 0, theirs = 0] = subjects.map(memoryOf);
  const detail = `${figure(ours)} MB against ${figure(theirs)} MB`;
  report({ name: "Memory with gdb, of Qt Creator's", value: ours / theirs, unit: "×", goal: { atMost: 0.5 }, detail });
  for (const subject of subjects) await subject.close();
}

async function pages(): Promise<void> {
  const values = await compile(join(FIXTURES, "values.cpp"), { packages: ["Qt6Gui"], flags: ["-g"] });
  const cases = await compile(join(FIXTURES, "cases.cpp"), { flags: ["-g3", "-pthread"] });
  const lists = await hubAt(mark("values.cpp", "values"), values);
  const few = await hubAt(mark("cases.cpp", "threads"), cases, ["threads", "10"]);
  const many = await hubAt(mark("cases.cpp", "threads"), cases, ["threads", "200"]);
  const timed = (hub: HubClient, tool: string, args: object) => () => time(() => hub.call(tool, args));
  const ratio = (name: string, [large = 0, small = 0]: number[]): void =>
    report({
      name,
      value: large / small,
      unit: "×",
      goal: { atMost: 2 },
      detail: `${figure(large)} ms against ${figure(small)} ms`,
    });

  const page = (iname: string, offset: number) => timed(lists, "debugger_get_variable", { iname, offset, limit: 3 });
  ratio(
    "The last page of a million elements, against a list of three",
    await interleave(PAGE_ROUNDS, [page("local.million", 999_997), page("local.numbers", 0)]),
  );
  const stacks = [many, few].map((hub) => timed(hub, "debugger_get_thread_stacks", { max_threads: 10 }));
  ratio("Ten stacks of 200 threads, against ten of ten", await interleave(PAGE_ROUNDS, stacks));

  const everything = { max_threads: 256, max_total_frames: 5000 };
  const elapsed = await interleave(PAGE_ROUNDS, [timed(many, "debugger_get_thread_stacks", everything)]);
  const { text } = await many.call("debugger_get_thread_stacks", everything);
  const detail = `${figure(median(elapsed))} ms`;
  report({
    name: "The reply for all stacks of 200 threads",
    value: tokens(text),
    unit: " tokens",
    goal: { atMost: 8000 },
    detail,
  });
  for (const hub of [lists, few, many]) await hub.close();
}

await besideCreator();
await pages();
