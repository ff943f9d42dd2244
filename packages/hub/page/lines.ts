import { LINES_SHOWN, type Line } from "../src/inspector/messages.ts";
import { byId, clock, followingEnd, make } from "./dom.ts";
import { showPanes } from "./panes.ts";

const LISTS = ["log", "output"] as const;

function lineRow({ time, kind, text, traceback }: Line): HTMLElement {
  const row = make(
    "li",
    "",
    make("time", "muted", clock(time)),
    make("span", "kind", kind),
    make("span", "text", text),
  );
  if (traceback) row.append(make("pre", "traceback", traceback));
  row.classList.toggle("long", text.includes("\n"));
  row.dataset.kind = kind;
  return row;
}

export function addLines(lines: readonly Line[]): void {
  for (const pane of LISTS) {
    const list = byId(pane);
    followingEnd(list, LINES_SHOWN, () => list.append(...lines.filter((line) => line.pane === pane).map(lineRow)));
  }
  showPanes();
}

export function clearLines(): void {
  for (const pane of LISTS) byId(pane).replaceChildren();
  showPanes();
}
