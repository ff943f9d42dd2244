import { CALLS_SHOWN, type CallSummary } from "../src/inspector/messages.ts";
import { byId, clock, followingEnd, make } from "./dom.ts";

/** The bar is logarithmic, from 1 ms to about a call's limit. */
const FULL_BAR_MS = 60_000;

function duration(milliseconds: number): string {
  return milliseconds < 999.5 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

function callRow({ id, tool, app, args, startedAt, durationMs, error }: CallSummary): HTMLElement {
  const outcome = durationMs === undefined ? "running" : error ? "failed" : "ok";
  const bar = make("span", "bar");
  bar.style.setProperty("--share", String(Math.log1p(durationMs ?? 0) / Math.log1p(FULL_BAR_MS)));
  const sign = make("span", "outcome");
  sign.role = "img";
  sign.ariaLabel = outcome;
  const row = make(
    "li",
    outcome,
    make("time", "muted", clock(startedAt)),
    sign,
    make("span", "tool", tool),
    make("span", "args", args),
    bar,
    make("span", "duration", durationMs === undefined ? "running" : duration(durationMs)),
    error && make("span", "error", make("b", "", error.code), ` ${error.message ?? ""}`),
  );
  row.id = `call-${id}`;
  row.title = [app, args].filter(Boolean).join("\n");
  return row;
}

export function showCalls(calls: readonly CallSummary[]): void {
  const list = byId("calls");
  followingEnd(list, CALLS_SHOWN, () => {
    for (const row of calls.map(callRow)) {
      const earlier = document.getElementById(row.id);
      if (earlier) earlier.replaceWith(row);
      else list.append(row);
    }
  });
  const failed = list.querySelectorAll(".failed").length;
  byId("call-count").textContent = `${list.childElementCount} shown${failed > 0 ? `, ${failed} failed` : ""}`;
}
