// Reads the probe's model of the scene graph, which may be attached only within one write.
import { chunks, overlapped } from "../probe/batch.ts";
import { type Attachment, NODE_MODEL } from "../probe/scene-graph-guard.ts";
import type { Path } from "../wire/cells.ts";
import type { SceneNode } from "./node-ids.ts";
import type { Scene } from "./scene.ts";

/** The kernel hands a write of this size to the probe in one piece, so no frame is drawn in the middle of it. */
export const ATOMIC_WRITE_BYTES = 28_000;

/** Where a node is when only it is shown. */
export function soloPath(node: SceneNode): Path {
  return node.path.map(() => 0);
}

export interface NodeWalk {
  /** Level by level. Empty if the start was not there. */
  nodes: SceneNode[];
  /** The scene changed meanwhile, and the nodes that moved are left out. */
  disturbed: boolean;
}

interface Place {
  parent?: SceneNode;
  path: Path;
}

function kindOf(text: string): string {
  return text === "Node" ? "Basic" : text.replace(" Node", "");
}

/** Reads some nodes in one write. Their parents are read again too, since rows shift between writes. */
async function readPlaces(scene: Scene, places: readonly Place[], attachment: Attachment): Promise<NodeWalk> {
  const parents = [...new Set(places.flatMap(({ parent }) => parent ?? []))];
  const texts = new Map<string, string>();
  const counts = new Map<string, number>();
  const paths = [...parents, ...places].map(({ path }) => path);
  const indexes = [...paths.map((path) => ({ path, column: 0 })), ...places.map(({ path }) => ({ path, column: 1 }))];
  const batch = scene.quick.guard.attach(attachment);
  let seenAt = 0;
  batch.cells(NODE_MODEL, indexes, ({ path, column, text }) => texts.set(`${path}/${column}`, text));
  batch.counts(NODE_MODEL, paths, ({ path, rows }) => {
    counts.set(`${path}`, rows);
    seenAt = scene.probe.connection.sequence;
  });
  await scene.quick.guard.detach(batch).send(scene.operation);

  const moved = new Set(parents.filter(({ path, address }) => texts.get(`${path}/0`) !== address));
  const time = performance.now();
  const nodes = places.flatMap(({ parent, path }): SceneNode[] => {
    const address = texts.get(`${path}/0`);
    const kind = kindOf(texts.get(`${path}/1`) ?? "");
    if (address === undefined || kind === "" || (parent && moved.has(parent))) return [];
    const transformDepth = kind === "Transform" ? path.length : (parent?.transformDepth ?? 0);
    return [{ address, kind, path, parent, childCount: counts.get(`${path}`) ?? 0, seenAt, time, transformDepth }];
  });
  const resized = parents.some(({ path, childCount }) => counts.get(`${path}`) !== childCount);
  return { nodes, disturbed: resized || nodes.length < places.length };
}

export interface NodeQuery extends Attachment {
  /** Levels below the start. */
  depth?: number;
  limit?: number;
}

export async function walkNodes(scene: Scene, start: Path, query: NodeQuery): Promise<NodeWalk> {
  const { depth = Number.POSITIVE_INFINITY, limit = Number.POSITIVE_INFINITY, only } = query;
  const { nodes } = await readPlaces(scene, [{ path: start }], query);
  const seen = new Set(nodes.map(({ address }) => address));
  let disturbed = false;
  for (let below = 1, from = 0; below <= depth && from < nodes.length; below++) {
    const places: Place[] = [];
    for (const parent of nodes.slice(from)) {
      const count = Math.min(parent.childCount, limit - nodes.length - places.length);
      for (let row = 0; row < count; row++) places.push({ parent, path: [...parent.path, row] });
    }
    from = nodes.length;
    // Each place takes three indexes, and two more if it is an only child.
    const perWrite = Math.max(1, Math.floor(ATOMIC_WRITE_BYTES / (5 * (4 + 8 * (start.length + below)))));
    for (const part of await overlapped(chunks(places, perWrite), (some) => readPlaces(scene, some, { only }))) {
      const fresh = part.nodes.filter(({ address }) => !seen.has(address));
      disturbed ||= part.disturbed || fresh.length < part.nodes.length;
      for (const node of fresh) seen.add(node.address);
      nodes.push(...fresh);
    }
  }
  return { nodes, disturbed };
}
