import type { RecordedProfile, Span } from "@qt-mcp-hub/protocol";
import type { FlameChart } from "./messages.ts";

/** A profile can have 100,000 spans, and the page makes an element for each bar. */
const BARS_SHOWN = 3_000;

/** The longest spans. A caller is at least as long as its calls, so no bar loses its caller. */
export function flameChartOf({ startedAt, ms, tracks, traceFile }: RecordedProfile): FlameChart {
  const spans = tracks.flatMap((track) => track.spans);
  const kept = new Set<Span>(spans.sort((a, b) => b.ms - a.ms || a.depth - b.depth).slice(0, BARS_SHOWN));
  return {
    startedAt,
    ms,
    tracks: tracks.map(({ name, spans: all }) => ({ name, bars: all.filter((span) => kept.has(span)) })),
    omitted: spans.length - kept.size,
    traceFile,
  };
}
