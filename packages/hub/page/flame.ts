// The last profile as a flame chart: time runs to the right, and a call lies under its caller.
import type { Bar, FlameChart } from "../src/inspector/messages.ts";
import { baseName, byId, clock, duration, make } from "./dom.ts";

type Stretch = Pick<Bar, "start" | "ms">;

function describeBar({ function: name = "??", file, line, ms }: Bar): string {
  const place = file === undefined ? "" : ` at ${baseName(file)}${line === undefined ? "" : `:${line}`}`;
  return `${name}${place}, ${duration(ms)}`;
}

function rowsOf(bars: readonly Bar[]): number {
  return Math.max(0, ...bars.map(({ depth }) => depth)) + 1;
}

function draw(chart: FlameChart, shown: Stretch): void {
  const isWhole = shown.ms >= chart.ms;
  const summary = isWhole
    ? `${duration(chart.ms)} from ${clock(chart.startedAt)}. Click a bar to zoom in.`
    : describeBar({ depth: 0, ...shown });
  const caption = make("span", "", summary);
  const back = make("button", "", "Show all");
  back.hidden = isWhole;
  back.onclick = () => draw(chart, { start: 0, ms: chart.ms });

  const barOf = (bar: Bar): HTMLElement[] => {
    const start = Math.max(bar.start, shown.start);
    const end = Math.min(bar.start + bar.ms, shown.start + shown.ms);
    if (end <= start) return [];
    const element = make("button", bar.own ? "span own" : "span", bar.function ?? "??");
    element.title = describeBar(bar);
    element.style.left = `${((start - shown.start) / shown.ms) * 100}%`;
    element.style.width = `${((end - start) / shown.ms) * 100}%`;
    element.style.setProperty("--depth", String(bar.depth));
    element.tabIndex = end - start < shown.ms / 50 ? -1 : 0;
    element.onclick = () => draw(chart, bar);
    element.onpointerenter = () => caption.replaceChildren(element.title);
    element.onpointerleave = () => caption.replaceChildren(summary);
    return [element];
  };
  // A deep native stack would push the other tracks out of view.
  const tracks = chart.tracks
    .toSorted((a, b) => rowsOf(a.bars) - rowsOf(b.bars))
    .map(({ name, bars }) => {
      const lane = make("div", "lane", ...bars.flatMap(barOf));
      lane.style.setProperty("--rows", String(rowsOf(bars)));
      const track = make("div", "track", make("h3", "", name), lane);
      track.dataset.track = name;
      return track;
    });
  const omitted = chart.omitted > 0 ? `The ${chart.omitted} shortest bars are left out. ` : "";
  const footer = make("p", "muted", `${omitted}Perfetto opens the whole trace: ${chart.traceFile}`);
  byId("profile").replaceChildren(make("header", "", caption, back), ...tracks, footer);
}

export function showFlameChart(chart: FlameChart | undefined): void {
  if (chart) draw(chart, { start: 0, ms: chart.ms });
  else byId("profile").replaceChildren();
}
