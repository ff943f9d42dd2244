// A profile in under 1,000 tokens.
import { type CodeFrame, type Fields, replyCharacters, type Sample, type Span, type Stall } from "@qt-mcp-hub/protocol";
import { placeIn } from "../reloading/files.ts";
import { shorten } from "../ui/locate/text.ts";
import { type Cost, costsOf, hasOwnCode, keyOf, less, within } from "./costs.ts";
import { frameMs, framesOf } from "./frames.ts";
import type { QmlEvents } from "./qml-events.ts";

const REPORT_TOKENS = 750;
const MOST_ROWS = 8;
const NAME_CHARACTERS = 60;
/** One frame at 60 Hz. */
const SLOW_FRAME_MS = 16.7;

export interface Findings {
  startedAt: number;
  steps: readonly Span[];
  stalls: readonly Stall[];
  /** Of Python or C++, and only while the thread was busy. */
  sampled: readonly Sample[];
  qml?: { events: QmlEvents; samples: readonly Sample[] };
}

function named({ function: name, file, line }: CodeFrame): Fields {
  return { function: shorten(name, NAME_CHARACTERS), at: file ? placeIn(file, line) : undefined };
}

/** The step that was running or had just run. A wait causes nothing, so the input before it is meant. */
function stepAt({ steps, startedAt }: Findings, time: number): Fields {
  const index = steps.findLastIndex(({ start, own }) => own && start <= time - startedAt);
  return index < 0 ? {} : { step: index, action: steps[index]?.function };
}

function describeStall(stall: Stall, findings: Findings): Fields {
  const isWait = stall.waitMs > stall.ms / 2;
  const samples = within(stall, [...findings.sampled, ...(findings.qml?.samples ?? [])]);
  const costs = costsOf(samples, ({ ms, cpuMs }) => (isWait ? ms - cpuMs : ms));
  const slowest = costs.find(({ frame, ownMs }) => frame.own && ownMs > stall.ms / 20) ?? costs[0];
  const call = isWait ? costs.find(({ frame, ownMs }) => !frame.own && ownMs > stall.waitMs / 2) : undefined;
  return {
    ms: Math.round(stall.ms),
    // It may have begun up to one beat of the bridge's timer before its cause.
    ...stepAt(findings, stall.time + Math.min(stall.ms / 2, 50)),
    kind: isWait ? "wait" : "busy",
    ...(slowest && named(slowest.frame)),
    waited_in: call && call !== slowest ? shorten(call.frame.function, NAME_CHARACTERS) : undefined,
  };
}

function describeQuick(events: QmlEvents, rows: number): Fields {
  const slow = framesOf(events)
    .filter((frame) => frameMs(frame) > SLOW_FRAME_MS)
    .sort((a, b) => frameMs(b) - frameMs(a));
  const bindings = [...events.frames.values()].filter(({ kind }) => kind === "binding");
  const made = [...events.made].filter(([{ own }]) => own).sort((a, b) => b[1] - a[1]);
  const few = Math.ceil(rows / 3);
  return {
    render_loop: events.renderLoop ?? "no frame was drawn",
    frames: events.rendered.length,
    slow_frames: slow.length,
    slowest: slow.slice(0, few).map(({ script, polish, sync, render }) => ({
      script_ms: Math.round(script),
      polish_ms: Math.round(polish),
      sync_ms: Math.round(sync),
      render_ms: Math.round(render),
    })),
    bindings_run: bindings.reduce((sum, { runs }) => sum + runs, 0),
    created: made.slice(0, few).map(([frame, count]) => ({
      type: frame.function.replace(/^create ?/, ""),
      at: named(frame).at,
      count,
    })),
  };
}

export function report(findings: Findings): Fields {
  const { stalls, sampled, qml } = findings;
  // The samples of Qt's engine would only tell QML's time again.
  const samples = qml ? [...qml.samples, ...less(sampled, qml.events.samples, (each) => !hasOwnCode(each))] : sampled;
  const costs = costsOf(samples).filter(({ totalMs }) => totalMs >= 1);
  const runs = new Map<string, number>();
  for (const frame of qml?.events.frames.values() ?? [])
    runs.set(keyOf(frame), (runs.get(keyOf(frame)) ?? 0) + frame.runs);
  const describeCost = ({ frame, ownMs, totalMs }: Cost): Fields => ({
    ...named(frame),
    own_ms: Math.round(ownMs),
    total_ms: Math.round(totalMs),
    runs: runs.get(keyOf(frame)),
  });
  const longest = stalls.toSorted((a, b) => b.ms - a.ms).slice(0, MOST_ROWS);
  const described = longest.map((stall) => describeStall(stall, findings));
  const library = costs.filter(({ frame, ownMs }) => !frame.own && ownMs >= 1);
  for (let rows = MOST_ROWS; ; rows--) {
    const fields = {
      stall_count: stalls.length,
      stalls: described.slice(0, rows),
      functions: costs
        .filter(({ frame }) => frame.own)
        .slice(0, rows)
        .map(describeCost),
      libraries: library.slice(0, Math.ceil(rows / 3)).map(describeCost),
      quick: qml && describeQuick(qml.events, rows),
    };
    if (rows === 1 || JSON.stringify(fields).length <= replyCharacters(REPORT_TOKENS)) return fields;
  }
}
