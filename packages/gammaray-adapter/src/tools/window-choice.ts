// Which Qt Quick window a call is about.
import { type Fields, HubError } from "@qt-mcp-hub/protocol";
import { ignoreGone } from "../probe/errors.ts";
import type { QuickWindow } from "../scene/windows.ts";
import type { ProbeCall } from "./define.ts";

export async function describeWindows(call: ProbeCall, windows: readonly QuickWindow[]): Promise<Fields[]> {
  const keys = await call.target.elements.keysOf(
    windows.map(({ object }) => object),
    call,
  );
  return windows.map(({ title, name, type, shown, width, height }, index) => {
    const id = call.app.ids.idOf(keys[index] ?? "");
    return { id, title, name: name || undefined, type, visible: shown, width, height };
  });
}

async function windowsCalled(call: ProbeCall, windows: readonly QuickWindow[], wanted: string): Promise<QuickWindow[]> {
  const key = call.app.ids.keyOf(wanted);
  if (key === undefined) return windows.filter(({ title, name }) => wanted !== "" && [title, name].includes(wanted));
  const address = await call.target.elements.addressOf(key, call).catch(ignoreGone);
  return windows.filter(({ object }) => object.address === address);
}

/** The named window, else the chosen one, else the only one on screen. */
export async function pickWindow(
  call: ProbeCall,
  windows: readonly QuickWindow[],
  wanted: string | undefined,
): Promise<QuickWindow> {
  const chosen = windows.filter(({ key }) => key === call.target.chosenWindow);
  const shown = windows.filter((window) => window.shown);
  const fitting =
    wanted === undefined
      ? ([chosen, shown].find((list) => list.length > 0) ?? windows)
      : await windowsCalled(call, windows, wanted);
  if (fitting[0] && fitting.length === 1) return fitting[0];
  const candidates = await describeWindows(call, fitting.length > 0 ? fitting : windows);
  if (fitting.length > 0) {
    throw new HubError("AMBIGUOUS", "Several Qt Quick windows fit. Name one with window.", { candidates });
  }
  const which = wanted === undefined ? "" : ` with the id, title or objectName ${JSON.stringify(wanted)}`;
  throw new HubError("WIDGET_NOT_FOUND", `There is no Qt Quick window${which}.`, { candidates });
}
