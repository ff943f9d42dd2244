// The part of gammaray_explain_item that needs no probe.
import {
  type AppCall,
  type ElementTarget,
  type Fields,
  HubError,
  isRecord,
  type Operation,
  type UiDriver,
} from "@qt-mcp-hub/protocol";
import type { ItemReference } from "../scene/scene.ts";
import { BridgeItems } from "../visibility/bridge-items.ts";
import { explainVisibility } from "../visibility/causes.ts";
import { notAnItemError } from "./target.ts";

async function readProperty(call: AppCall<UiDriver>, key: string, name: string): Promise<Fields> {
  const [property] = await call.target.properties(key, [name], call);
  if (property) return { name, type: property.type, value: property.value };
  throw new HubError("NOT_FOUND", `The item has no property ${JSON.stringify(name)}. qt_list_properties lists them.`);
}

export async function readBridgeAnchors(ui: UiDriver, key: string, operation: Operation): Promise<unknown> {
  const [anchors] = await ui.properties(key, ["anchors"], operation);
  return isRecord(anchors?.value) && Object.keys(anchors.value).length > 0 ? anchors.value : undefined;
}

export async function explainWithBridge(
  call: AppCall<UiDriver>,
  target: ElementTarget,
  name: string | undefined,
): Promise<Fields> {
  const { app, hub, target: ui } = call;
  const { key, windowKey } = await hub.findElement(app, target, call);
  if ((await ui.properties(key, ["z"], call)).length === 0) throw notAnItemError();
  const items = new BridgeItems(ui, windowKey, call);
  const reference = (of: string): ItemReference => {
    const { className, objectName, source } = items.element(of);
    return { id: app.ids.idOf(of), type: className, name: objectName, source };
  };
  const { seen, rect, causes } = await explainVisibility(items, key);
  return {
    item: reference(key),
    seen,
    causes: causes.map(({ by, properties: _, ...cause }) => ({ ...cause, by: by && reference(by) })),
    rect,
    anchors: await readBridgeAnchors(ui, key, call),
    property: name === undefined ? undefined : await readProperty(call, key, name),
  };
}
