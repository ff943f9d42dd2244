import { LINES_SHOWN, type Line } from "../src/inspector/messages.ts";
import { byId, clock, followingEnd, make, showPills } from "./dom.ts";

const PANES = [
  ["log", "Log"],
  ["output", "Output"],
] as const;

function lineRow({ time, kind, text }: Line): HTMLElement {
  const row = make("li", "", make("time", "muted", clock(time)), make("span", "kind", kind), make("span", "", text));
  row.dataset.kind = kind;
  return row;
}

function showTabs(): void {
  const pills = PANES.map(([value, title]) => {
    const { childElementCount: count, hidden } = byId(value);
    return { value, text: count > 0 ? `${title} ${count}` : title, pressed: !hidden };
  });
  showPills(byId("panes"), pills, (chosen) => {
    for (const [pane] of PANES) {
      const list = byId(pane);
      list.hidden = pane !== chosen;
      list.scrollTop = list.scrollHeight;
    }
    showTabs();
  });
}

export function addLines(lines: readonly Line[]): void {
  for (const [pane] of PANES) {
    const list = byId(pane);
    followingEnd(list, LINES_SHOWN, () => list.append(...lines.filter((line) => line.pane === pane).map(lineRow)));
  }
  showTabs();
}

export function clearLines(): void {
  for (const [pane] of PANES) byId(pane).replaceChildren();
  showTabs();
}
