// Qt Quick's windows, and the popups that are drawn inside them.
import { HubError, type RgbaImage, type UiWindow, unlessGone, within } from "@qt-mcp-hub/protocol";
import { goneError } from "../../probe/keys.ts";
import { plainTitle, shortTypeName } from "../../probe/names.ts";
import type { KnownNode } from "../../probe/object-tree.ts";
import { FRAME_MS, type QuickInspector } from "../../probe/quick.ts";
import { watchedFrame } from "../../probe/remote-view.ts";
import type { Handle, Look } from "../look.ts";
import { windowKind } from "../toolkit.ts";
import type { Values } from "../values.ts";

export const POPUP_ITEM = "QQuickPopupItem";
export const POPUP_WINDOW = "QQuickPopupWindow";
const STATES: Record<string, UiWindow["state"]> = {
  Minimized: "minimized",
  Maximized: "maximized",
  FullScreen: "fullscreen",
};
const WINDOW_PROPERTIES = [
  ...["title", "visible", "visibility", "active", "flags", "modality", "transientParent", "x", "y", "width", "height"],
  ...["minimumWidth", "minimumHeight", "maximumWidth", "maximumHeight"],
];

export interface Stage {
  handle: Handle;
  values: Values;
  element: UiWindow;
}

export function quickOf({ probe }: Look): QuickInspector {
  if (probe.quick) return probe.quick;
  throw new HubError("INTERNAL_ERROR", "The Qt Quick driver was made before the application had a Qt Quick window.");
}

export function itemHandle(look: Look, node: KnownNode): Handle {
  return { ...quickOf(look).subject(node), node };
}

export async function stageOf(look: Look, handle: Handle): Promise<Stage> {
  const values = await look.read(handle, ...WINDOW_PROPERTIES);
  const key = await look.keyOf(handle);
  const embedded = handle.className === "QQuickWidgetOffscreenWindow";
  const modal = values.number("modality") !== 0;
  let kind = windowKind(values.number("flags"));
  if (kind === "window" && modal) kind = "dialog";
  else if (kind === "window" && !values.object("transientParent")) kind = "main";
  const element: UiWindow = {
    key,
    windowKey: key,
    role: kind === "dialog" ? "dialog" : "window",
    className: shortTypeName(handle.className),
    objectName: await look.nameOf(handle),
    text: plainTitle(values.text("title")) || undefined,
    // The window of a QQuickWidget is never shown, but its `visibility` follows the widget.
    visible: embedded ? values.number("visibility") !== 0 : values.flag("visible"),
    enabled: true,
    rect: { x: 0, y: 0, ...values.extent("width", "height") },
    kind,
    modal,
    active: values.flag("active"),
    position: values.point("x", "y"),
    state: STATES[values.text("visibility")] ?? "normal",
    minimumSize: values.extent("minimumWidth", "minimumHeight"),
    maximumSize: values.extent("maximumWidth", "maximumHeight"),
    embedded: embedded || undefined,
  };
  return { handle, values, element };
}

/** The window that the probe shows comes first, since a change of window makes it list all items anew. */
export async function allStages(look: Look): Promise<Stage[]> {
  const quick = quickOf(look);
  const stages: Stage[] = [];
  for (const handle of await look.findAll(await quick.windows(look.operation))) {
    const stage = await unlessGone(stageOf(look, handle));
    if (stage) stages[handle.node.info.id.address === quick.selectedWindow ? "unshift" : "push"](stage);
  }
  return stages;
}

/** The open popups of a window from the bottom up, each with its item. It leaves the selected window as it is. */
export async function openPopups(look: Look, window: Handle): Promise<{ popup: Handle; item: Handle }[]> {
  // An ApplicationWindow's `contentItem` is another item.
  const content = (await look.children(window)).find(({ className }) => className === "QQuickRootItem");
  if (!content) throw goneError();
  const overlay = (await look.children(content)).find(({ className }) => className.startsWith("QQuickOverlay"));
  const holder = window.className === POPUP_WINDOW ? content : overlay;
  const open: { popup: Handle; item: Handle }[] = [];
  for (const item of holder ? await look.findAll(await look.entries(holder, "children")) : []) {
    const popup =
      item.className === POPUP_ITEM ? await look.find({ address: item.node.info.parentAddress }) : undefined;
    if (popup) open.push({ popup, item });
  }
  await look.learn(open.map(({ popup }) => popup));
  return open;
}

/** Qt Quick lays out its items just before it draws them, so until then their geometry may be out of date. */
export async function awaitFrame(look: Look, { handle, element }: Stage): Promise<void> {
  if (!element.visible || element.embedded || !(await look.read(handle, "isExposed")).flag("isExposed")) return;
  const { signal, timeoutMs } = look.operation;
  await within(FRAME_MS, signal, (scope) => quickOf(look).view.capture({ signal: scope, timeoutMs }));
}

export async function captureStage(look: Look, { handle }: Stage): Promise<RgbaImage> {
  const checkShown = async (): Promise<void> => {
    if (!(await stageOf(look, handle)).element.visible) {
      throw new HubError("NOT_ACTIONABLE", "The window was hidden before it drew a picture.", { reason: "hidden" });
    }
  };
  return (await watchedFrame((operation) => quickOf(look).view.capture(operation), checkShown, look.operation)).image;
}
