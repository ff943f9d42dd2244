import { goneError } from "../../probe/keys.ts";
import type { KnownNode } from "../../probe/object-tree.ts";
import type { Handle, Look } from "../look.ts";
import { Scene } from "./scene.ts";
import { itemHandle, POPUP_ITEM, quickOf, stageOf } from "./stage.ts";
import { classify, type Item } from "./structure.ts";

/** What a key stands for. */
export interface Target {
  object: Handle;
  /** Undefined for an object that is in no window: a closed popup, what is in it, or an Action. */
  scene?: Scene;
  /** Undefined for a window. */
  item?: Item;
  /** What follows the object in the key. */
  part: string[];
}

export type ItemTarget = Required<Target>;

/** Selects the window that has the object. */
export async function targetAt(look: Look, id: { address: bigint }, part: string[] = []): Promise<Target> {
  const quick = quickOf(look);
  let node = quick.items.known(id.address);
  let object = node && itemHandle(look, node);
  if (!object) {
    object = await look.need(id);
    await look.learn([object]);
    if (look.isA(object.node, "QQuickWindow"))
      return { object, part, scene: await Scene.open(look, await stageOf(look, object)) };
    const isPopup = look.isA(object.node, "QQuickPopup");
    const shown = isPopup ? (await look.children(object)).find(({ className }) => className === POPUP_ITEM) : object;
    node = shown && (await quick.locate(shown.node.info.id, look.operation));
  }
  if (!node) return { object, part };
  const window = await look.need({ address: quick.items.at([0])?.info?.parentAddress ?? 0n });
  const scene = await Scene.open(look, await stageOf(look, window));
  const [item] = await classify(look, [node]);
  if (!item) throw goneError();
  return { object, scene, item, part };
}

export async function targetOf(look: Look, key: string): Promise<Target> {
  const { id, part } = await look.resolve(key);
  const target = await targetAt(look, id, part);
  // Another object may have taken the address while this one was looked up.
  await look.resolve(key);
  return target;
}

/** The item of a key if it is in the selected window and has been read, which takes no request. */
export async function knownItem(look: Look, key: string): Promise<KnownNode | undefined> {
  const { id, part } = await look.resolve(key);
  return part.length === 0 ? quickOf(look).items.known(id.address) : undefined;
}

export function isItem(target: Target): target is ItemTarget {
  return target.scene !== undefined && target.item !== undefined;
}

export async function itemTargetOf(look: Look, key: string): Promise<ItemTarget> {
  const target = await targetOf(look, key);
  if (!isItem(target)) throw goneError();
  return target;
}
