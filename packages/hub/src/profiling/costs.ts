// Adds samples up by function.
import type { CodeFrame, Sample, Stall } from "@qt-mcp-hub/protocol";

/** Layout, painting and whatever else the event loop does with none of the application's code on the stack. */
const QT: CodeFrame = { function: "(Qt itself)", own: false };

export interface Cost {
  /** With the line that took most of its own time. */
  frame: CodeFrame;
  /** For the application's function, this includes the library code that it calls. */
  ownMs: number;
  totalMs: number;
}

export function keyOf({ function: name, file, declaredAt }: CodeFrame): string {
  return `${name}\n${file}\n${declaredAt}`;
}

function overlap(first: { time: number; ms: number }, start: number, end: number): number {
  return Math.max(Math.min(first.time, end) - Math.max(first.time - first.ms, start), 0);
}

/** The part of each sample that lies in the stall. */
export function within({ time, ms }: Stall, samples: readonly Sample[]): Sample[] {
  return samples.flatMap((sample) => {
    const shared = overlap(sample, time, time + ms);
    return shared > 0 ? [{ ...sample, ms: shared, cpuMs: (sample.cpuMs * shared) / sample.ms }] : [];
  });
}

/** Outside a stall a waiting thread is idle, so only its CPU time counts there. */
export function busyOnly(samples: readonly Sample[], stalls: readonly Stall[]): Sample[] {
  return samples.flatMap((sample) => {
    const stalled = stalls.reduce((sum, { time, ms }) => sum + overlap(sample, time, time + ms), 0);
    const ms = Math.min(Math.max(stalled, sample.cpuMs), sample.ms);
    return ms > 0 ? [{ ...sample, ms }] : [];
  });
}

/** Takes the time that `others` cover out of the samples that `applies` to. Both lists are in order. */
export function less(
  samples: readonly Sample[],
  others: readonly Sample[],
  applies: (sample: Sample) => boolean,
): Sample[] {
  let first = 0;
  return samples.map((sample) => {
    if (!applies(sample)) return sample;
    const start = sample.time - sample.ms;
    while ((others[first]?.time ?? Infinity) <= start) first++;
    let ms = sample.ms;
    for (
      let index = first, other = others[index];
      other && other.time - other.ms < sample.time;
      other = others[++index]
    )
      ms = Math.max(ms - overlap(other, start, sample.time), 0);
    return { ...sample, ms, cpuMs: Math.min(sample.cpuMs, ms) };
  });
}

export function hasOwnCode({ stack }: Sample): boolean {
  return stack.some(({ own }) => own);
}

/** A library's unnamed inner functions count for the named one that called them. */
function leafOf(stack: readonly CodeFrame[]): CodeFrame {
  const afterOwn = stack.slice(
    Math.max(
      stack.findLastIndex(({ own }) => own),
      0,
    ),
  );
  return afterOwn.findLast((frame) => frame.own || !frame.function.startsWith("(")) ?? QT;
}

/** The dearest first. `weigh` gives a sample's milliseconds. */
export function costsOf(samples: readonly Sample[], weigh = (sample: Sample): number => sample.ms): Cost[] {
  const stacks = new Map<readonly CodeFrame[], number>();
  for (const sample of samples) stacks.set(sample.stack, (stacks.get(sample.stack) ?? 0) + weigh(sample));
  const costs = new Map<string, Cost & { lines: Map<number | undefined, number> }>();
  for (const [stack, ms] of stacks) {
    const innermost = [stack.findLast(({ own }) => own), leafOf(stack)];
    const frames = new Map([...stack, ...innermost].flatMap((frame) => (frame ? [[keyOf(frame), frame]] : [])));
    for (const [key, frame] of frames) {
      const cost = costs.get(key) ?? { frame, ownMs: 0, totalMs: 0, lines: new Map() };
      costs.set(key, cost);
      cost.totalMs += ms;
      if (!innermost.includes(frame)) continue;
      cost.ownMs += ms;
      cost.lines.set(frame.line, (cost.lines.get(frame.line) ?? 0) + ms);
      if (cost.lines.get(frame.line) >= (cost.lines.get(cost.frame.line) ?? 0)) cost.frame = frame;
    }
  }
  return [...costs.values()].sort((a, b) => b.ownMs - a.ownMs || b.totalMs - a.totalMs);
}
