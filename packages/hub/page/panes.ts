// The tabs of the log, the output and the profile.
import { byId, showPills } from "./dom.ts";

const PANES = { log: "Log", output: "Output", profile: "Profile" };

/** On a narrow page they start folded, which leaves the room to the picture and the calls. */
let open: string | undefined = matchMedia("(width < 1100px)").matches ? undefined : "log";

function pillOf([value, title]: [string, string]) {
  const count = value === "profile" ? 0 : byId(value).childElementCount;
  const failed = byId(value).querySelector("[data-kind=exception], [data-kind=critical]") !== null;
  return {
    value,
    text: count > 0 ? `${title} ${count}` : title,
    state: failed ? "error" : "",
    pressed: value === open,
  };
}

export function showPanes(): void {
  const panes = Object.entries(PANES).filter(([pane]) => pane !== "profile" || byId(pane).hasChildNodes());
  if (open !== undefined && !panes.some(([pane]) => pane === open)) open = "log";
  for (const pane of Object.keys(PANES)) byId(pane).hidden = pane !== open;
  document.body.classList.toggle("folded", open === undefined);
  showPills(byId("panes"), panes.map(pillOf), (pane) => openPane(pane === open ? undefined : pane));
}

export function openPane(pane: string | undefined): void {
  open = pane;
  showPanes();
  if (pane === "log" || pane === "output") byId(pane).scrollTop = byId(pane).scrollHeight;
}
