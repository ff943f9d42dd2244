import { HubError } from "@qt-mcp-hub/protocol";
import type { Path } from "../wire/cells.ts";

/** A scene graph node as one walk saw it. */
export interface SceneNode {
  /** In the application's memory, as the probe writes it. Like `kind`, it is empty until a presumed node is selected. */
  address: string;
  /** Root, Transform, Geometry, Clip, Opacity, Render or Basic. */
  kind: string;
  path: Path;
  /** Undefined for the node that the walk started from. */
  parent?: SceneNode;
  childCount: number;
  /** The number of the frame that told it, and when that came. */
  seenAt: number;
  time: number;
  /** The length of the path to the nearest transform node: itself or an ancestor. Each item's nodes begin with one. */
  transformDepth: number;
  /** The item that it belongs to, once that is known, and the length of the path to that item's transform node. */
  owner?: { key: string; depth: number };
}

const PREFIX = "qt://node/";
const NODES_KEPT = 60_000;

/** Shared by all applications, so that an id from an earlier run means nothing in a later one. */
let lastId = 0;

export function isNodeId(text: string): boolean {
  return text.startsWith(PREFIX);
}

export function staleNodeError(): HubError {
  return new HubError(
    "NOT_FOUND",
    "That scene graph node is gone or has moved: Qt rebuilds nodes as items change. List the nodes again, or name the element instead.",
  );
}

interface Entry {
  readonly id: string;
  node: SceneNode;
  window: string;
}

/** The ids of one application's nodes. */
export class NodeIds {
  readonly #byId = new Map<string, Entry>();
  readonly #byAddress = new Map<string, Entry>();

  /** A node keeps its id while nothing that could have freed its address has been destroyed. */
  idOf(node: SceneNode, window: string, lastDeath: number): string {
    const entry = this.#byAddress.get(node.address);
    const earlier = entry?.node;
    const isSame =
      earlier?.kind === node.kind &&
      earlier.path.length === node.path.length &&
      (earlier.time > lastDeath || (node.owner !== undefined && node.owner.key === earlier.owner?.key));
    const { address, kind, path, childCount, seenAt, time, transformDepth } = node;
    const owner = node.owner ?? (isSame ? earlier.owner : undefined);
    // Without its parent, which would keep the whole walk in memory.
    const kept = { address, kind, path, parent: undefined, childCount, seenAt, time, transformDepth, owner };
    if (entry && isSame) {
      entry.node = kept;
      entry.window = window;
      return entry.id;
    }
    const added = { id: `${PREFIX}${++lastId}`, node: kept, window };
    this.#byId.set(added.id, added);
    this.#byAddress.set(address, added);
    if (this.#byId.size > NODES_KEPT) this.#forgetOldest();
    return added.id;
  }

  get(id: string): { node: SceneNode; window: string } {
    const entry = this.#byId.get(id);
    if (entry) return entry;
    throw new HubError(
      "NOT_FOUND",
      `${JSON.stringify(id)} is not a node of this run. Get an id from gammaray_list_scenegraph_nodes.`,
    );
  }

  /** Drops the tenth that was seen longest ago. */
  #forgetOldest(): void {
    const byAge = [...this.#byId.values()].sort((a, b) => a.node.time - b.node.time);
    for (const entry of byAge.slice(0, NODES_KEPT / 10)) {
      this.#byId.delete(entry.id);
      if (this.#byAddress.get(entry.node.address) === entry) this.#byAddress.delete(entry.node.address);
    }
  }
}
