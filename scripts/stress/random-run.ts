// Calls every tool with generated arguments, in random order and several at a time.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { LaunchRequest } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { BUILDS } from "../lib/builds.ts";
import { type Answer, HubClient } from "../lib/client.ts";
import { ArgumentGenerator } from "./arguments.ts";
import { requireSanitizedBridge, SANITIZED_BUILD, sanitizedLaunch, sanitizerReports } from "./sanitizer.ts";

const AT_ONCE = 4;
/** Each ends the run or its connection. They come up this much less often, or most calls would meet no application. */
const ENDINGS = /^(hub_(stop|restart)|debugger_stop|qt_close_windows?|gammaray_(dis)?connect_probe)$/;
const ENDINGS_KEPT = 0.1;
const CALLS_BETWEEN_CHECKS = 20;

export const SUBJECTS: Record<string, () => Promise<LaunchRequest>> = {
  ...BUILDS,
  gdb: async () => ({ ...(await BUILDS["C++ widgets"]()), debug: true }),
};

const failure = z.object({
  code: z.string(),
  message: z.string(),
  signal: z.string().optional(),
  paused: z.object({ crashed: z.boolean().optional() }).optional(),
});

export interface RandomRun {
  /** Calls by outcome: `ok` or an error code. */
  outcomes: Record<string, number>;
  toolsCalled: number;
  /** Crashes, hangs and internal errors, each with the calls that were under way. */
  problems: string[];
}

function problemIn({ isError, data }: Answer): string | undefined {
  if (!isError) return undefined;
  const { code, message, signal, paused } = failure.parse(data.error);
  const bad =
    code === "INTERNAL_ERROR" ||
    code === "PROTOCOL_ERROR" ||
    signal !== undefined ||
    paused?.crashed ||
    /did not finish within/.test(message);
  return bad ? JSON.stringify(data).slice(0, 1500) : undefined;
}

/** With `sanitized`, the native bridge is built under AddressSanitizer, and only the tools that use it are called. */
export async function randomRun(
  request: LaunchRequest,
  calls: number,
  seed: number,
  sanitized = false,
): Promise<RandomRun> {
  const folder = mkdtempSync(join(tmpdir(), "qt-random-"));
  const hub = await HubClient.start({
    args: ["--toolset", "full"],
    env: { TMPDIR: folder, ...(sanitized && SANITIZED_BUILD) },
    cwd: folder,
  });
  const tools = (await hub.mcp.listTools()).tools.filter(({ name }) => !sanitized || name.startsWith("qt_"));
  const generator = new ArgumentGenerator(seed, tools);
  const run: RandomRun = { outcomes: {}, toolsCalled: 0, problems: [] };
  const called = new Set<string>();
  const recent: string[] = [];
  const seen = new Set<string>();

  async function attempt(tool: string, args: object = {}): Promise<Answer> {
    recent.push(`${tool} ${JSON.stringify(args).replace(/x{100,}/g, "x…")}`);
    recent.splice(0, recent.length - 2 * AT_ONCE);
    const answer = await hub.attempt(tool, args);
    const problem = problemIn(answer);
    if (problem !== undefined && !seen.has(problem.slice(0, 150)))
      run.problems.push(`${tool}: ${problem}\n  ${recent.join("\n  ")}`);
    if (problem !== undefined) seen.add(problem.slice(0, 150));
    generator.learnFrom(answer.text);
    return answer;
  }

  /** The calls may have closed, paused or dropped the application. Whatever they did, there is a way on. */
  async function ensureDrivable(): Promise<void> {
    if (request.debug) await attempt("debugger_continue");
    const snapshot = await attempt("qt_get_ui_snapshot");
    if (!snapshot.isError && snapshot.outline !== "") return;
    if (snapshot.text.includes('"TIMEOUT"'))
      run.problems.push(`frozen: ${snapshot.text.slice(0, 1500)}\n  ${recent.join("\n  ")}`);
    const { apps } = z
      .object({ apps: z.array(z.object({ app: z.string() })) })
      .parse((await hub.call("hub_status")).data);
    for (const { app } of apps) await hub.call("hub_stop", { app });
    const env = { ...request.env, ...(sanitized && sanitizedLaunch(folder)) };
    const { pid } = (await hub.call("hub_launch", { ...request, env, timeout_ms: 50_000 })).data;
    if (sanitized) requireSanitizedBridge(Number(pid));
  }

  const queue = tools.toSorted(() => generator.random() - 0.5);
  async function work(count: number): Promise<void> {
    for (let done = 0; done < count; ) {
      const first = queue.pop();
      const tool = first ?? generator.pick(tools);
      if (!first && ENDINGS.test(tool.name) && generator.random() > ENDINGS_KEPT) continue;
      const { isError, data } = await attempt(tool.name, generator.argumentsFor(tool));
      const outcome = isError ? failure.parse(data.error).code : "ok";
      run.outcomes[outcome] = (run.outcomes[outcome] ?? 0) + 1;
      called.add(tool.name);
      done++;
    }
  }

  try {
    for (let done = 0; done < calls; done += CALLS_BETWEEN_CHECKS) {
      await ensureDrivable();
      await Promise.all(Array.from({ length: AT_ONCE }, () => work(CALLS_BETWEEN_CHECKS / AT_ONCE)));
    }
    await ensureDrivable();
    run.problems.push(...sanitizerReports(folder));
    if (hub.stderr !== "") run.problems.push(`The hub logged: ${hub.stderr.slice(0, 3000)}`);
    return { ...run, toolsCalled: called.size };
  } finally {
    await hub.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
