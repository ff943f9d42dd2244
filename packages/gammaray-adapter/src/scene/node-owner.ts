// Which nodes an item has, and which item a node belongs to.
//
// When a node is selected, the probe looks up its item and uses that pointer unchecked. An item's nodes outlive it
// until the next frame, so a node may be selected only through an item that is known to be alive.
// https://github.com/KDAB/GammaRay/blob/v3.4.0/plugins/quickinspector/quickscenegraphmodel.cpp#L435-L441
import { HubError } from "@qt-mcp-hub/protocol";
import { chunks } from "../probe/batch.ts";
import { goneError } from "../probe/errors.ts";
import { isKnown, type KnownNode, type TreeNode } from "../probe/object-tree.ts";
import { Column } from "../probe/properties.ts";
import { NODE_MODEL } from "../probe/scene-graph-guard.ts";
import type { Path } from "../wire/cells.ts";
import { awaitDrawn, selectorFor } from "./item-selection.ts";
import { type SceneNode, staleNodeError } from "./node-ids.ts";
import { ATOMIC_WRITE_BYTES, type NodeQuery, type NodeWalk, soloPath, walkNodes } from "./node-walk.ts";
import type { SelectedWindow } from "./scene.ts";
import { askIfOnScreen } from "./windows.ts";

/** A scene in which an object was destroyed this recently may well destroy more. */
const RECENT_MS = 500;
const ATTEMPTS = 8;
const DRAWS_ONE_NODE = /^QQuick(Rectangle|Image)(_QML|$)/;
const CHILD_COUNT_ROW = 1;

export const NODE_PROPERTIES = "QuickSceneGraph.properties";

export interface OwnedNode {
  node: SceneNode;
  /** Undefined for the root node. */
  item?: KnownNode;
  /** The address of the item's transform node, as of the node's last selection. */
  transform?: string;
  /** It is the one node of a plain rectangle or image, in a scene that has lost no item. */
  isPlain?: boolean;
}

/** Whether no object has been destroyed of late. */
function isQuiet(scene: SelectedWindow): boolean {
  return performance.now() - scene.probe.keys.lastDeath > RECENT_MS;
}

/** Selecting an item makes the probe select its transform node. */
async function askForTransform(scene: SelectedWindow, item: KnownNode, expected?: Path) {
  const selector = await selectorFor(scene, [item], { refresh: true });
  if (!selector) return { confirmed: false };
  const { batch } = selector;
  const selected = batch.selectedBy(NODE_MODEL, () => selector.select(item));
  const confirmed = scene.quick.items.confirm(batch, item);
  const cell = batch.cells(NODE_MODEL, expected ? [{ path: expected, column: 0 }] : []);
  const children = batch.cells(NODE_PROPERTIES, [{ path: [CHILD_COUNT_ROW], column: Column.value }]);
  const isOnScreen = askIfOnScreen(scene.probe, batch, item, scene.content.info.parentAddress);
  await scene.quick.guard.detach(batch).send(scene.operation);
  if (!isOnScreen()) await scene.requireShown();
  const childCount = Number(children.value[0]?.text);
  return { confirmed: confirmed.value, path: selected.value[0], address: cell.value[0]?.text, childCount };
}

/**
 * Where a plain rectangle or image has its one node. That spares the round trip of a walk, after which the frame that
 * the selection asks for would come first. What the node is shows when it is selected.
 */
export async function presumeOnlyNode(scene: SelectedWindow, item: KnownNode): Promise<OwnedNode | undefined> {
  const isPlain = () => item.children?.length === 0 && !scene.quick.guard.hasLostItems;
  if (!DRAWS_ONE_NODE.test(item.info.className) || item.removed || !isPlain()) return undefined;
  const [key = ""] = await scene.keysOf([item]);
  const { confirmed, path, childCount } = await askForTransform(scene, item);
  if (!confirmed || !path || childCount !== 1 || !isPlain()) return undefined;
  const place = { path: path.concat(0), transformDepth: path.length, owner: { key, depth: path.length } };
  const sighting = { seenAt: scene.probe.connection.sequence, time: performance.now() };
  return { item, isPlain: true, node: { address: "", kind: "", childCount: 0, ...place, ...sighting } };
}

/**
 * The nodes of an item and its descendants. None if it is hidden. `toSelect` spares a check that selecting one of
 * them repeats.
 */
export async function nodesOfItem(
  scene: SelectedWindow,
  item: KnownNode,
  query: NodeQuery,
  toSelect = false,
): Promise<NodeWalk> {
  const [key = ""] = await scene.keysOf([item]);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (item.removed) throw goneError();
    const first = await askForTransform(scene, item);
    if (!first.confirmed) continue;
    if (!first.path) return { nodes: [], disturbed: false };
    // The probe tells a row, which may have shifted by the time that it is read.
    const second = toSelect && isQuiet(scene) ? first : await askForTransform(scene, item, first.path);
    if (!second.confirmed || `${second.path}` !== `${first.path}`) continue;
    const walk = await walkNodes(scene, first.path, query);
    const [top] = walk.nodes;
    if (!top || (second !== first && top.address !== second.address)) continue;
    for (const node of walk.nodes)
      if (node.transformDepth === top.path.length) node.owner = { key, depth: top.path.length };
    return walk;
  }
  throw new HubError("INVALID_STATE", "The scene around that item changes too fast to find its nodes. Try again.");
}

/** The one among some siblings whose nodes include the given one, and the depth of its transform node. */
export async function itemHolding(scene: SelectedWindow, siblings: readonly TreeNode[], node: SceneNode) {
  const { items, guard } = scene.quick;
  const perWrite = Math.floor(ATOMIC_WRITE_BYTES / (130 + 32 * (siblings[0]?.path.length ?? 0)));
  let open = siblings;
  for (let attempt = 0; attempt < ATTEMPTS && open.length > 0; attempt++) {
    await awaitDrawn(scene, open);
    const missed: TreeNode[] = [];
    for (const chunk of chunks(open, perWrite)) {
      const part = chunk.filter((item) => !item.removed);
      // With only this node shown, no other item's transform node can be selected.
      const selector = await selectorFor(scene, part, { refresh: true, only: node.address });
      if (!selector) {
        missed.push(...part);
        continue;
      }
      const { batch } = selector;
      const asked = part.map((item) => {
        const selected = batch.selectedBy(NODE_MODEL, () => selector.select(item));
        return { item, selected, confirmed: items.confirm(batch, item) };
      });
      await guard.detach(batch).send(scene.operation);
      for (const { item, selected, confirmed } of asked) {
        const [path] = selected.value;
        if (!confirmed.value) missed.push(item);
        else if (path) {
          await items.load([item], { info: true }, scene.operation);
          if (!isKnown(item)) throw staleNodeError();
          return { item, depth: path.length };
        }
      }
    }
    open = missed.filter((item) => !item.removed);
  }
  if (open.length > 0) throw staleNodeError();
  return undefined;
}

/** The content item's transform node is the root node's child. */
const CONTENT_DEPTH = 2;

/** Finds a node's item, starting from one that is known to enclose it. Throws if the node is stale. */
export async function findOwner(
  scene: SelectedWindow,
  node: SceneNode,
  from = { item: scene.content, depth: CONTENT_DEPTH },
): Promise<OwnedNode> {
  const { probe, quick, operation } = scene;
  if (node.path.length < CONTENT_DEPTH) return { node };
  if (node.owner !== undefined) {
    const id = await probe.keys.resolve(node.owner.key, operation).catch(() => undefined);
    const item = id && (await quick.locate(id, operation));
    if (!item || scene.content.removed) throw staleNodeError();
    return { node, item };
  }
  let holder = from;
  while (holder.depth < node.transformDepth) {
    await quick.items.load([holder.item], { children: true }, operation);
    const child = await itemHolding(scene, [...(holder.item.children ?? [])], node);
    if (!child) break;
    holder = child;
  }
  const { item } = holder;
  if (holder.depth < node.transformDepth && probe.keys.lastDeath > node.time - RECENT_MS) {
    // The transform node in between is either the item's own, as in all text, or that of a child that has died.
    await quick.prepare([item], operation);
    if (
      !probe.properties.has(item.info.className, "lineCount") &&
      !probe.properties.has(item.info.className, "echoMode")
    ) {
      throw staleNodeError();
    }
  }
  // An item born since the node was listed has only taken over its address.
  const key = await probe.keys.keyOf({ ...item.info.id, seenAt: node.seenAt, row: undefined }, operation);
  if (!(await probe.keys.resolve(key, operation).catch(() => undefined))) throw staleNodeError();
  node.owner = { key, depth: holder.depth };
  return { node, item };
}

/** The nodes below one that was listed earlier, itself first. */
export async function nodesBelow(scene: SelectedWindow, node: SceneNode, query: NodeQuery): Promise<NodeWalk> {
  if (scene.probe.keys.lastDeath > node.time) await findOwner(scene, node);
  for (const [start, only] of [[node.path], [soloPath(node), node.address]] as const) {
    const walk = await walkNodes(scene, start, { ...query, refresh: true, only });
    if (walk.nodes[0]?.address !== node.address) continue;
    for (const each of walk.nodes) {
      each.transformDepth ||= node.transformDepth;
      if (each.transformDepth === node.transformDepth) each.owner = node.owner;
    }
    return walk;
  }
  throw staleNodeError();
}
