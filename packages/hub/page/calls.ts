import { CALLS_SHOWN, type CallSummary } from "../src/inspector/messages.ts";
import { byId, clock, duration, followingEnd, make } from "./dom.ts";

/** The bar is logarithmic, from 1 ms to about a call's limit. */
const FULL_BAR_MS = 60_000;

/** The traceback is folded, since it would push the other calls out of view. */
function raisedPart({ title, traceback, count }: NonNullable<CallSummary["raised"]>): HTMLElement {
  const more = count > 1 ? ` (and ${count - 1} more in the log)` : "";
  return make("details", "exception", make("summary", "", title, more), make("pre", "traceback", traceback));
}

function callRow({ id, tool, app, args, startedAt, durationMs, error, raised }: CallSummary): HTMLElement {
  const outcome = durationMs === undefined ? "running" : error ? "failed" : raised ? "raised" : "ok";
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
    make("span", "args", app && make("span", "app", `${app} `), args),
    bar,
    make("span", "duration", durationMs === undefined ? "running" : duration(durationMs)),
    error && make("span", "error", make("b", "", error.code), ` ${error.message ?? ""}`),
    raised && raisedPart(raised),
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
  const counts = ["failed", "raised"].flatMap((outcome) => {
    const { length } = list.querySelectorAll(`.${outcome}`);
    return length > 0 ? [`${length} ${outcome}`] : [];
  });
  byId("call-count").textContent = [`${list.childElementCount} shown`, ...counts].join(", ");
}

/** Without the hub, the page cannot learn how its running calls end. */
export function cutOffCalls(): void {
  for (const row of byId("calls").querySelectorAll(".running")) {
    row.className = "cut-off";
    row.querySelector(".outcome")?.setAttribute("aria-label", "cut off");
    row.querySelector(".duration")?.replaceChildren("cut off");
  }
}
