// Whether input would arrive at an item.

import { type Approach, intersection, type Point, type Reach, type UiElement } from "@qt-mcp-hub/protocol";
import { goneError } from "../../probe/keys.ts";
import { arg } from "../../wire/arguments.ts";
import { chainOf } from "../chain.ts";
import { contains, isEmpty, scrollNeeded } from "../geometry.ts";
import { addressOf, type Look } from "../look.ts";
import { INTERACTIVE } from "./kinds.ts";
import { lineageOf } from "./query.ts";
import { dropSpares } from "./reuse.ts";
import { delegateFor, rowOfKey } from "./rows.ts";
import type { Scene } from "./scene.ts";
import { allStages, awaitFrame, itemHandle, openPopups, quickOf, type Stage } from "./stage.ts";
import { classify, type Item, isInnerLabel, isOf } from "./structure.ts";
import { type ItemTarget, isItem, targetAt, targetOf } from "./target.ts";

type Obstacle = Reach["obstacle"];

/** These keep a press to themselves. Other items let it through to what lies below. */
const TAKE_PRESSES = [
  "QQuickMouseArea",
  "QQuickPane",
  "QQuickPopup",
  "QQuickTextInput",
  "QQuickTextEdit",
  "QQuickAbstractButton",
  "QQuickSlider",
  "QQuickComboBox",
  "QQuickSpinBox",
];
const APPLICATION_MODAL = 2;

/** The items at a point, topmost first: those that are drawn, and those that are only transparent. */
async function itemsAt(scene: Scene, point: Point, until?: (address: bigint) => boolean): Promise<Item[]> {
  const { look } = scene;
  const quick = quickOf(look);
  const { all } = await quick.view.elementsAt(point, look.operation);
  const items: Item[] = [];
  for (const id of all) {
    if (until?.(id.address)) break;
    if (isInnerLabel(quick.items.known(id.address) ?? (await look.probe.keys.find(id.address, look.operation))))
      continue;
    const node = await quick.locate(id, look.operation);
    items.push(...(node ? await classify(look, [node]) : []));
  }
  await scene.locate(items, true);
  return items.filter((item) => {
    const place = scene.place(item);
    return place?.present && contains(intersection(place.rect, place.room), point);
  });
}

/** The element that an item is, or is part of. */
async function elementAround(scene: Scene, item: Item | undefined): Promise<UiElement> {
  const listed = item?.listed ? item : item?.holder;
  if (!listed) return scene.stage.element;
  const element = await scene.element(listed);
  return listed.holder && scene.repeats(listed) ? scene.element(listed.holder) : element;
}

async function takesPress(scene: Scene, item: Item): Promise<boolean> {
  if (!isOf(item, ...TAKE_PRESSES) || !scene.values(item).flag("enabled")) return false;
  if (!isOf(item, "QQuickMouseArea")) return true;
  const values = await scene.look.read(
    itemHandle(scene.look, item.node),
    "enabled",
    "acceptedButtons",
    "propagateComposedEvents",
  );
  return (
    values.flag("enabled") && (values.number("acceptedButtons") & 1) !== 0 && !values.flag("propagateComposedEvents")
  );
}

export async function elementAt(look: Look, windowKey: string, point: Point): Promise<UiElement | undefined> {
  const { scene } = await targetOf(look, windowKey);
  if (!scene || !contains(scene.stage.element.rect, point)) return undefined;
  for (const item of await itemsAt(scene, point)) {
    // The probe lists the whole overlay, and layouts that draw nothing, above what they hold.
    const drawn = item.role !== "generic" || isOf(item, "QQuickRectangle") || item.control !== undefined;
    if ((drawn && scene.place(item)?.visible) || (await takesPress(scene, item))) return elementAround(scene, item);
  }
  return scene.stage.element;
}

async function coverOf(scene: Scene, item: Item, point: Point): Promise<Item | undefined> {
  const chain = chainOf(item);
  const own = new Set(chain.map(({ node }) => node.info.id.address));
  for (const other of await itemsAt(scene, point, (address) => own.has(address))) {
    if (chainOf(other).includes(item) || !(await takesPress(scene, other))) continue;
    // A label or a rectangle is made clickable by a MouseArea that lies on it.
    const passive = !INTERACTIVE.includes(item.kind.role) && !isOf(item, "QQuickMouseArea");
    if (!(passive && isOf(other, "QQuickMouseArea") && other.parent && chain.includes(other.parent))) return other;
  }
  return undefined;
}

/** Input that the probe posts to a window passes the check that Qt makes for modal windows. */
async function modalWindowOver(look: Look, { handle, values }: Stage): Promise<UiElement | undefined> {
  const stages = await allStages(look);
  const owners = (parent: bigint | undefined): bigint[] => {
    const owner = stages.find((stage) => addressOf(stage.handle) === parent);
    return owner ? [addressOf(owner.handle), ...owners(owner.values.object("transientParent")?.address)] : [];
  };
  const { address } = handle.node.info.id;
  const own = [address, ...owners(values.object("transientParent")?.address)];
  return stages.find(
    (stage) =>
      stage.element.visible &&
      stage.element.modal &&
      !own.includes(addressOf(stage.handle)) &&
      (stage.values.number("modality") === APPLICATION_MODAL || owners(addressOf(stage.handle)).includes(address)),
  )?.element;
}

/** The topmost modal popup, unless the item is in it or in a popup above it. */
async function modalPopupOver(scene: Scene, item: Item | undefined): Promise<UiElement | undefined> {
  const { look } = scene;
  const inside = chainOf(item).find(({ popup }) => popup !== undefined)?.popup;
  for (const { popup } of (await openPopups(look, scene.stage.handle)).reverse()) {
    const { id } = popup.node.info;
    if (id.address === inside) return undefined;
    // Keys for the window are how a menu is used.
    if (!item && look.isA(popup.node, "QQuickMenu")) continue;
    if ((await look.read(popup, "modal")).flag("modal")) return (await lineageOf(look, await targetAt(look, id)))[0];
  }
  return undefined;
}

/** Returns whether anything moved. */
async function scrollTo(scene: Scene, item: Item, position: Point | undefined): Promise<boolean> {
  const { look } = scene;
  for (const flickable of chainOf(item.parent).filter((each) => isOf(each, "QQuickFlickable"))) {
    const [place, viewport] = [scene.place(item), scene.place(flickable)?.rect];
    if (!place || !viewport) continue;
    const needed = scrollNeeded(position ? { ...place.toWindow(position), width: 1, height: 1 } : place.rect, viewport);
    if (needed.x === 0 && needed.y === 0) continue;
    const handle = itemHandle(look, flickable.node);
    let moved = false;
    for (const [axis, size, by] of [
      ["X", "Width", needed.x],
      ["Y", "Height", needed.y],
    ] as const) {
      const values = await look.read(handle, `content${axis}`, `origin${axis}`, `content${size}`, size.toLowerCase());
      const [now, least] = [values.number(`content${axis}`), values.number(`origin${axis}`)];
      const most = least + values.number(`content${size}`) - values.number(size.toLowerCase());
      const wanted = Math.max(least, Math.min(most, Math.round(now + by)));
      if (by === 0 || (wanted - now) * Math.sign(by) < 1) continue;
      await look.set(handle, `content${axis}`, arg.double(wanted));
      moved = true;
    }
    if (moved) return true;
  }
  return false;
}

/** While these move, a press only stops them, or is ignored. */
async function movingAround(scene: Scene, item: Item): Promise<Item | undefined> {
  const movers = chainOf(item.parent).filter((each) => isOf(each, "QQuickFlickable", "QQuickStackView"));
  const values = await scene.look.readAll(
    movers.map(({ node }) => itemHandle(scene.look, node)),
    ["moving", "busy"],
  );
  return movers.find((_, index) => values[index]?.flag("moving") || values[index]?.flag("busy"));
}

/** The delegate for the key of a row, once it has been scrolled to; any other target as it is. */
export async function materialize(target: ItemTarget): Promise<ItemTarget> {
  if (target.part.length === 0) return target;
  const { row, column } = await rowOfKey(target);
  return delegateFor(target, row, column);
}

export async function reachItem(target: ItemTarget, { input, position }: Approach): Promise<Reach> {
  const { item } = target;
  let scene = target.scene.again();
  const { look, stage } = scene;
  const verdict = async (kind?: NonNullable<Obstacle>["kind"], by?: UiElement): Promise<Reach> => ({
    element: await scene.element(item),
    obstacle: kind && { kind, by },
  });
  const element = await scene.element(item);
  const chain = chainOf(item);
  if (!element.visible)
    return verdict(
      "hidden",
      await elementAround(
        scene,
        chain.findLast((each) => !scene.place(each)?.visible),
      ),
    );
  if (!element.enabled)
    return verdict(
      "disabled",
      await elementAround(
        scene,
        chain.findLast((each) => !scene.values(each).flag("enabled")),
      ),
    );
  const modal = (await modalWindowOver(look, stage)) ?? (await modalPopupOver(scene, item));
  if (modal) return verdict("modal", modal);
  for (let scrolls = 0; scrolls <= chain.length && (await scrollTo(scene, item, position)); scrolls++) {
    await awaitFrame(look, stage);
    scene = scene.again();
    await scene.locate([item]);
  }
  if (input === "keyboard") return verdict();
  const place = scene.place(item);
  if (!place || isEmpty(place.rect)) return verdict("empty");
  const spot = scene.spot(item, position);
  if (!spot || !contains(place.room, spot)) {
    const clipper = chain.slice(1).findLast((each) => !intersection(place.rect, scene.place(each)?.inner));
    return verdict("offscreen", await elementAround(scene, clipper));
  }
  await dropSpares(look, chain);
  const cover = (await movingAround(scene, item)) ?? (await coverOf(scene, item, spot));
  return cover ? verdict("covered", await elementAround(scene, cover)) : verdict();
}

export async function reach(look: Look, key: string, how: Approach): Promise<Reach> {
  const target = await targetOf(look, key);
  if (isItem(target)) {
    await awaitFrame(look, target.scene.stage);
    return reachItem(await materialize(target), how);
  }
  const [element] = await lineageOf(look, target);
  const { scene } = target;
  if (!element) throw goneError();
  if (!scene?.stage.element.visible) return { element, obstacle: { kind: "hidden" } };
  const modal = (await modalWindowOver(look, scene.stage)) ?? (await modalPopupOver(scene, undefined));
  return { element, obstacle: modal && { kind: "modal", by: modal } };
}
