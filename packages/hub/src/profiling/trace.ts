// A profile as bars on a time axis, and as a file in Chrome's trace event format.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dataDirectory, type RecordedProfile, type Sample, type Span } from "@qt-mcp-hub/protocol";
import { keyOf } from "./costs.ts";

const MOST_SPANS = 100_000;
const TRACES_KEPT = 20;
/** Samples that lie closer than this are one stretch of work. */
const GAP_MS = 0.05;

const written: string[] = [];
let count = 0;

/** Joins the frames that neighbouring samples share. Of too many spans, the shortest are left out. */
export function spansOf(samples: readonly Sample[], startedAt: number): Span[] {
  const spans: Span[] = [];
  let open: Span[] = [];
  let lastEnd = 0;
  for (const { time, ms, stack } of samples) {
    const end = time - startedAt;
    const start = Math.max(end - ms, lastEnd);
    if (end <= start) continue;
    const differs = open.findIndex((span, depth) => !stack[depth] || keyOf(stack[depth]) !== keyOf(span));
    open = start - lastEnd > GAP_MS ? [] : open.slice(0, differs < 0 ? undefined : differs);
    for (const frame of stack.slice(open.length)) {
      const span = { ...frame, start, ms: 0, depth: open.length };
      open.push(span);
      spans.push(span);
    }
    for (const span of open) span.ms = end - span.start;
    lastEnd = end;
  }
  const shortest = spans.map(({ ms }) => ms).sort((a, b) => b - a)[MOST_SPANS] ?? 0;
  return spans.filter(({ ms }) => ms > shortest);
}

export function writeTrace(name: string, tracks: RecordedProfile["tracks"]): string {
  const microseconds = (ms: number): number => Math.round(ms * 1000);
  const events = tracks.flatMap(({ name: track, spans }, index) => {
    const thread = { pid: 1, tid: index + 1 };
    const bars = spans.map(({ function: name, file, line, own, start, ms }) => {
      const ts = microseconds(start);
      const dur = microseconds(start + ms) - ts;
      return { ph: "X", ...thread, name, cat: own ? "application" : "library", ts, dur, args: { file, line } };
    });
    return [{ ph: "M", ...thread, name: "thread_name", args: { name: track } }, ...bars];
  });
  const title = { ph: "M", pid: 1, name: "process_name", args: { name } };
  const folder = join(dataDirectory(), "profiles");
  mkdirSync(folder, { recursive: true });
  const file = join(folder, `${process.pid.toString(36)}-${++count}.trace.json`);
  writeFileSync(file, JSON.stringify({ displayTimeUnit: "ms", traceEvents: [title, ...events] }));
  written.push(file);
  for (const old of written.splice(0, written.length - TRACES_KEPT)) rmSync(old, { force: true });
  return file;
}
