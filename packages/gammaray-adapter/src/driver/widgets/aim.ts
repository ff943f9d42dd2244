// The probe gives input to, and draws, the window of the widget that its widget inspector has selected.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { decodePng, type RgbaImage } from "@qt-mcp-hub/protocol";
import { goneError } from "../../probe/keys.ts";
import { RemoteView, watchedFrame } from "../../probe/remote-view.ts";
import { arg } from "../../wire/arguments.ts";
import { addressOf } from "../look.ts";
import { selectEverywhere } from "../models.ts";
import { type Survey, type Widget, windowOf } from "./survey.ts";

export const WIDGET_VIEW = "WidgetRemoteView";
const NOWHERE = { x: -100_000, y: -100_000 };

/** The probe outlines its selection in red, inside the window's child that holds it. In a hidden child nobody sees that. */
async function hiddenChildOf(survey: Survey, window: Widget): Promise<Widget | undefined> {
  const children = (await survey.children(window)).filter((child) => !survey.is(child, "QSplitter"));
  const values = await survey.look.readAll(children, ["visible"]);
  return children.find((_, index) => values[index]?.flag("visible") === false);
}

async function select(survey: Survey, widget: Widget): Promise<RemoteView> {
  const { look } = survey;
  await selectEverywhere(look, widget.node.info.id);
  const view = new RemoteView(look.probe.connection, WIDGET_VIEW);
  // Had the selection failed, input would go to the window that was selected before.
  const { all } = await view.elementsAt(NOWHERE, look.operation);
  if (all.at(-1)?.address !== addressOf(windowOf(widget))) throw goneError();
  return view;
}

/** Never selects a visible child: the probe would then repaint its outline without end. */
export async function aimAt(survey: Survey, widget: Widget): Promise<RemoteView> {
  return select(survey, (await hiddenChildOf(survey, windowOf(widget))) ?? windowOf(widget));
}

/** The probe's own export hides the outline, but it writes a file, which a program on another machine cannot share. */
export async function captureWindow(survey: Survey, window: Widget): Promise<RgbaImage> {
  const { look } = survey;
  const hidden = await hiddenChildOf(survey, window);
  const view = await select(survey, hidden ?? window);
  if (!hidden) {
    const path = join(look.memory.app.directory, "capture.png");
    await look.batch().call("WidgetInspector", "saveAsImage", arg.string(path)).send(look.operation);
    const png = await readFile(path).catch(() => undefined);
    await rm(path, { force: true });
    if (png) return decodePng(png);
  }
  const checkThere = (): void => {
    if ((hidden ?? window).node.removed) throw goneError();
  };
  return (await watchedFrame((operation) => view.capture(operation), checkThere, look.operation)).image;
}
