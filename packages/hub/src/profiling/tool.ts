import { setTimeout as delay } from "node:timers/promises";
import {
  type AppCall,
  type Application,
  abortable,
  defineAppTool,
  type Fields,
  HubError,
  lastProfiles,
  loadedLibraries,
  locatorSchema,
  MAX_WAIT_MS,
  qtAmong,
  type RecordedProfile,
  type Span,
  samplers,
  stallsOf,
  type UiDriver,
  UnresponsiveError,
  userInterface,
} from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { shorten } from "../ui/locate/text.ts";
import { type ParsedStep, parseStep, runStep } from "../ui/steps/engine.ts";
import { timeoutArgument } from "../ui/waiting.ts";
import { busyOnly } from "./costs.ts";
import { framesOf } from "./frames.ts";
import { noteOnSharedTime, recordQml, withoutCallsOut } from "./qml.ts";
import { type Findings, report } from "./report.ts";
import { spansOf, writeTrace } from "./trace.ts";

const MAX_STEPS = 50;
/** Leaves time to collect the data and name the functions. */
const LONGEST_MS = MAX_WAIT_MS - 10_000;
/** For the frames and timers that the last step set off. */
const AFTER_STEPS_MS = 300;
const MESSAGE_CHARACTERS = 300;

const profiling = new WeakSet<Application>();

function parseAll(steps: readonly Fields[]): ParsedStep[] {
  return steps.map((step, index) => {
    try {
      return parseStep(step);
    } catch (error) {
      if (!(error instanceof HubError)) throw error;
      throw new HubError(error.code, `steps[${index}]: ${error.message}`, { ...error.details, failed_step: index });
    }
  });
}

/** A step that fails ends the steps, and the profile is told all the same: slowness is a likely cause. */
async function runSteps(steps: readonly ParsedStep[], call: AppCall<UiDriver>, startedAt: number, waitsEnd: number) {
  const spans: Span[] = [];
  let failure: Fields | undefined;
  for (const [index, parsed] of steps.entries()) {
    const { action, effect } = parsed.step;
    const start = Date.now() - startedAt;
    const interim = (data: Fields): void => call.interim({ completed: index, stopped_in_step: index, ...data });
    call.progress(`Step ${index + 1} of ${steps.length}: ${action}`);
    try {
      if (performance.now() >= waitsEnd) throw new HubError("TIMEOUT", "Not begun, as the profile is out of time.");
      const { data } = await runStep(parsed, { ...call, waitsEnd, interim });
      if (data.ok === false)
        throw new HubError("INVALID_STATE", String(data.message ?? "It had not the wanted effect."));
    } catch (error) {
      if (!(error instanceof HubError) || error instanceof UnresponsiveError || call.signal.aborted) throw error;
      const message = shorten(error.message, MESSAGE_CHARACTERS);
      failure = { ok: false, failed_step: index, failure: { code: error.code, message } };
    }
    spans.push({ function: action, own: effect !== "read", start, ms: Date.now() - startedAt - start, depth: 0 });
    if (failure) break;
  }
  return { spans, failure };
}

function tracksOf({ startedAt, steps, stalls, sampled, qml }: Findings, language: string): RecordedProfile["tracks"] {
  const bar = (name: string, time: number, ms: number): Span => {
    const start = Math.max(time - startedAt, 0);
    return { function: name, own: true, start, ms, depth: 0 };
  };
  const frames = (qml ? framesOf(qml.events) : []).flatMap(({ polishedAt, renderedAt, polish, sync, render }) => [
    bar("polish", polishedAt - polish, polish),
    bar("sync", renderedAt - render - sync, sync),
    bar("render", renderedAt - render, render),
  ]);
  return [
    { name: "Steps", spans: steps },
    { name: "Stalls", spans: stalls.map(({ time, ms, waitMs }) => bar(waitMs > ms / 2 ? "wait" : "busy", time, ms)) },
    { name: language, spans: spansOf(sampled, startedAt) },
    { name: "QML", spans: spansOf(qml?.events.samples ?? [], startedAt) },
    { name: "Frames", spans: frames.sort((a, b) => a.start - b.start) },
  ].filter(({ spans }) => spans.length > 0);
}

function usesQuick({ pid }: Application): boolean {
  return pid !== undefined && (qtAmong(loadedLibraries(pid) ?? [])?.modules.includes("Quick") ?? false);
}

async function profile(steps: readonly ParsedStep[], watchMs: number, call: AppCall<UiDriver>): Promise<Fields> {
  const { app } = call;
  const sampler = samplers.get(app);
  if (!sampler) throw new HubError("UNSUPPORTED", `${app.id} has no ${samplers.what}. ${samplers.remedy}`);
  const waitsEnd = performance.now() + LONGEST_MS;
  const recording = await recordQml(app, call);
  let isSampling = true;
  try {
    await sampler.start(call);
    const startedAt = Date.now();
    const stallsBefore = stallsOf(app).total;
    const { spans, failure } = await runSteps(steps, call, startedAt, waitsEnd);
    await abortable(
      delay(Math.max(Math.min(watchMs, waitsEnd - performance.now()), 0), 0, { ref: false }),
      call.signal,
    );
    // A stall that is under way belongs to the profile, so its end is awaited.
    await call.target.windows(false, call);
    const ms = Date.now() - startedAt;
    const [{ samples, note }, events] = await Promise.all([
      sampler.stop(call),
      typeof recording === "string" ? undefined : recording.stop(),
    ]);
    isSampling = false;
    const stalls = stallsOf(app).since(stallsBefore);
    const sampled = busyOnly(samples, stalls);
    const qml = events && { events, samples: withoutCallsOut(events.samples, sampled) };
    const findings = { startedAt, steps: spans, stalls, sampled, qml };
    const tracks = tracksOf(findings, sampler.language);
    const traceFile = writeTrace(app.id, tracks);
    lastProfiles.set(app, { startedAt, ms, tracks, traceFile });
    const notes = [
      note,
      typeof recording === "string" && usesQuick(app) && recording,
      events && noteOnSharedTime(events.samples, sampled),
      events?.isCut && "QML made too many calls, so the times are of the first million. Profile less at once.",
    ];
    const told = notes.filter(Boolean).join(" ") || undefined;
    return { ok: true, ...failure, ms, ...report(findings), trace: traceFile, note: told };
  } finally {
    if (typeof recording !== "string") recording.abandon();
    // Not awaited, since the application may be frozen or stopped.
    if (isSampling) sampler.stop({ signal: app.closed, timeoutMs: MAX_WAIT_MS }).catch(() => undefined);
  }
}

export const profileTool = defineAppTool({
  name: "qt_profile",
  description:
    "Why is it slow? Run steps (each as for qt_perform), or watch for duration_ms. Tells stalls, the costliest functions and slow frames.",
  profile: "diagnostics",
  effect: "change",
  needs: userInterface,
  when: "running",
  input: z.object({
    steps: z
      .array(
        z.looseObject({
          action: z.string(),
          widget_id: z.string().optional(),
          locator: locatorSchema.meta({ brief: true }).optional(),
        }),
      )
      .min(1)
      .max(MAX_STEPS)
      // Listing every step's arguments a third time would cost 700 tokens. A host that closes objects can send text.
      .meta({ orText: true })
      .optional(),
    duration_ms: z.int().min(0).max(LONGEST_MS).optional(),
    timeout_ms: timeoutArgument,
  }),
  async run({ steps, duration_ms }, call) {
    const { app } = call;
    if (!steps && !duration_ms)
      throw new HubError("INVALID_ARGUMENT", "Pass steps to run, or a duration_ms to watch for.");
    const parsed = parseAll(steps ?? []);
    if (profiling.has(app)) throw new HubError("INVALID_STATE", `${app.id} is being profiled. Wait for that call.`);
    profiling.add(app);
    try {
      return { data: await profile(parsed, duration_ms ?? AFTER_STEPS_MS, call) };
    } finally {
      profiling.delete(app);
    }
  },
});
