// Which nodes an item has, and which item a node belongs to.
//
// When a node is selected, the probe looks up its item and uses that pointer unchecked. An item's nodes outlive it
// until the next frame, so a node may be selected only through an item that is known to be alive.
import { setTimeout as delay } from "node:timers/promises";
import { abortable, HubError } from "@qt-mcp-hub/protocol";
import { chunks } from "../probe/batch.ts";
import { goneError } from "../probe/keys.ts";
import { isKnown, type KnownNode } from "../probe/object-tree.ts";
import { Column } from "../probe/properties.ts";
import { ITEM_MODEL } from "../probe/quick.ts";
import { NODE_MODEL } from "../probe/scene-graph-guard.ts";
import type { Path } from "../wire/cells.ts";
import { type SceneNode, staleNodeError } from "./node-ids.ts";
import { ATOMIC_WRITE_BYTES, type NodeQuery, type NodeWalk, soloPath, walkNodes } from "./node-walk.ts";
import type { Scene } from "./scene.ts";
import { askIfOnScreen } from "./windows.ts";

/**
 * Vertices and textures are read through raw pointers a moment after the selection. In a scene that is destroying
 * items, one that has lasted this long is unlikely to go in that moment.
 */
const PROBATION_MS = 500;
const ATTEMPTS = 4;
const DRAWS_ONE_NODE = /^QQuick(Rectangle|Image)(_QML|$)/;
const CHILD_COUNT_ROW = 1;

export const NODE_PROPERTIES = "QuickSceneGraph.properties";

export interface OwnedNode {
  node: SceneNode;
  /** Undefined for the root node. */
  item?: KnownNode;
}

/** Whether no object has been destroyed of late. */
export function isQuiet(scene: Scene): boolean {
  return performance.now() - scene.probe.keys.lastDeath > PROBATION_MS;
}

/** Waits out the probation of items in a restless scene, and returns their keys. */
export async function outlastProbation(scene: Scene, items: readonly KnownNode[]): Promise<string[]> {
  const keys = await scene.keysOf(items);
  const wait = keys.reduce((longest, key) => Math.max(longest, scene.probe.keys.probation(key, PROBATION_MS)), 0);
  if (wait > 0) await abortable(delay(wait), scene.operation.signal);
  return keys;
}

/** Selecting an item makes the probe select its transform node. */
async function askForTransform(scene: Scene, item: KnownNode, expected?: Path) {
  const batch = scene.quick.guard.attach({ refresh: true }).clearSelection(ITEM_MODEL);
  const { path } = item;
  const selected = batch.selectedBy(NODE_MODEL, () => batch.select(ITEM_MODEL, [path]));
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
export async function presumeOnlyNode(scene: Scene, item: KnownNode): Promise<OwnedNode | undefined> {
  const isPlain = () => item.children?.length === 0 && isQuiet(scene) && scene.quick.guard.maySelectAnyNode;
  if (!DRAWS_ONE_NODE.test(item.info.className) || item.removed || !isPlain()) return undefined;
  const [key = ""] = await scene.keysOf([item]);
  const { confirmed, path, childCount } = await askForTransform(scene, item);
  if (!confirmed || !path || childCount !== 1 || !isPlain()) return undefined;
  const place = { path: path.concat(0), transformDepth: path.length, owner: { key, depth: path.length } };
  const sighting = { seenAt: scene.probe.connection.sequence, time: performance.now() };
  return { item, node: { address: "", kind: "", childCount: 0, ...place, ...sighting } };
}

/**
 * The nodes of an item and its descendants. None if it is hidden. `toSelect` spares a check that selecting one of
 * them repeats.
 */
export async function nodesOfItem(
  scene: Scene,
  item: KnownNode,
  query: NodeQuery,
  toSelect = false,
): Promise<NodeWalk> {
  const [key = ""] = await outlastProbation(scene, [item]);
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

/** The child whose nodes include the given one, and the depth of its transform node. */
async function childHolding(scene: Scene, parent: KnownNode, node: SceneNode) {
  const { items } = scene.quick;
  await items.load([parent], { children: true }, scene.operation);
  let open = [...(parent.children ?? [])];
  const perWrite = Math.floor(ATOMIC_WRITE_BYTES / (100 + 16 * (parent.path.length + 1)));
  for (let attempt = 0; attempt < ATTEMPTS && open.length > 0; attempt++) {
    const missed: typeof open = [];
    for (const part of chunks(open, perWrite)) {
      // With only this node shown, no other item's transform node can be selected.
      const batch = scene.quick.guard.attach({ refresh: true, only: node.address }).clearSelection(ITEM_MODEL);
      const asked = part
        .filter((child) => !child.removed)
        .map((child) => {
          const selected = batch.selectedBy(NODE_MODEL, () => batch.select(ITEM_MODEL, [child.path]));
          return { child, selected, confirmed: items.confirm(batch, child) };
        });
      await scene.quick.guard.detach(batch).send(scene.operation);
      for (const { child, selected, confirmed } of asked) {
        const [path] = selected.value;
        if (!confirmed.value) missed.push(child);
        else if (path) {
          await items.load([child], { info: true }, scene.operation);
          if (!isKnown(child)) throw staleNodeError();
          return { item: child, depth: path.length };
        }
      }
    }
    open = missed.filter((child) => !child.removed);
  }
  if (open.length > 0) throw staleNodeError();
  return undefined;
}

/** The content item's transform node is the root node's child. */
const CONTENT_DEPTH = 2;

/** Finds a node's item, starting from one that is known to enclose it. Throws if the node is stale. */
export async function findOwner(
  scene: Scene,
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
    const child = await childHolding(scene, holder.item, node);
    if (!child) break;
    holder = child;
  }
  const { item } = holder;
  if (holder.depth < node.transformDepth && probe.keys.lastDeath > node.time - PROBATION_MS) {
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
export async function nodesBelow(scene: Scene, node: SceneNode, query: NodeQuery): Promise<NodeWalk> {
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
