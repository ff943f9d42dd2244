import type { Operation } from "@qt-mcp-hub/protocol";
import { type Batch, grid } from "../probe/batch.ts";
import { rowsOf } from "../probe/models.ts";
import { plainTitle, shortTypeName } from "../probe/names.ts";
import type { KnownNode } from "../probe/object-tree.ts";
import type { Probe } from "../probe/probe.ts";
import { Column, type PropertyValues, propertiesOf } from "../probe/properties.ts";
import type { QuickInspector } from "../probe/quick.ts";
import type { ObjectId } from "../wire/values.ts";

export interface QuickWindow {
  key: string;
  object: ObjectId;
  title: string;
  name: string;
  type: string;
  /** It is on screen, and so draws frames. */
  shown: boolean;
  width: number;
  height: number;
}

function isOnScreen(values: PropertyValues): boolean {
  return values.get("visible")?.text === "true" && (values.get("visibility")?.text ?? "Minimized") !== "Minimized";
}

/**
 * Asks through the `window` property of the item that the batch has selected, which is much cheaper than selecting the
 * window. False only means that `readWindow` has to tell.
 */
export function askIfOnScreen(probe: Probe, batch: Batch, item: KnownNode, window: bigint): () => boolean {
  const { properties } = probe;
  const parent = properties.rowOf(item.info.className, "window");
  const windowClass = probe.objects.tree.known(window)?.info.className ?? "";
  const rows = ["visible", "visibility"].flatMap((name) => properties.rowOf(windowClass, name) ?? []);
  if (parent === undefined) return () => false;
  const model = "QuickItem.properties";
  const label = batch.cells(model, [{ path: [parent], column: Column.name }]);
  const indexes = rows.flatMap((row) => grid([parent], row, 1, [Column.name, Column.value]));
  const cells = batch.cells(model, indexes);
  return () => label.value[0]?.text === "window" && isOnScreen(propertiesOf(rowsOf(cells.value)));
}

/** Undefined for one that is gone. */
export async function readWindow(
  probe: Probe,
  address: bigint,
  operation: Operation,
): Promise<QuickWindow | undefined> {
  const names = ["title", "objectName", "visible", "visibility", "width", "height"];
  const read = await probe.objects.read(address, names, operation);
  if (!read) return undefined;
  const { values, info } = read;
  const text = (name: string): string => values.get(name)?.text ?? "";
  // A QQuickWidget draws through a window that is never shown itself.
  const isEmbedded = info.className === "QQuickWidgetOffscreenWindow";
  return {
    key: await probe.keys.keyOf(info.id, operation),
    object: info.id,
    title: plainTitle(text("title")),
    name: text("objectName"),
    type: shortTypeName(info.className),
    shown: isEmbedded || isOnScreen(values),
    width: Number(text("width")),
    height: Number(text("height")),
  };
}

/** In the order in which they were first seen, since the probe's own changes. */
export async function readWindows(probe: Probe, quick: QuickInspector, operation: Operation): Promise<QuickWindow[]> {
  const windows: QuickWindow[] = [];
  for (const object of await quick.windows(operation)) {
    const window = await readWindow(probe, object.address, operation);
    if (window) windows.push(window);
  }
  return windows.sort((a, b) => a.key.localeCompare(b.key, "en", { numeric: true }));
}
