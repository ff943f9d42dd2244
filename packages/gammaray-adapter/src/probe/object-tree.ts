import type { Operation } from "@qt-mcp-hub/protocol";
import { EventEmitter } from "eventemitter3";
import { type Cell, type Path, Role, readIndex, textOf } from "../wire/cells.ts";
import { Message } from "../wire/frames.ts";
import { type Reader, WireError } from "../wire/reader.ts";
import { type ObjectId, valueAs } from "../wire/values.ts";
import { type Answer, type Batch, chunks } from "./batch.ts";
import type { Connection } from "./connection.ts";

/** What the type column of the probe's object models tells. Unlike the name column, reading it has no side effect. */
export interface ObjectInfo {
  id: ObjectId;
  /** Of its meta-object, such as `QQuickText` or `Button_QMLTYPE_7`. Objects of one class have the same properties. */
  className: string;
  /** As the probe shows it, such as `QtQuick/Text`. */
  typeName: string;
  objectName: string;
  /** Of its QObject parent; 0 for none. */
  parentAddress: bigint;
  /** `ItemFlag`s of a Qt Quick item. */
  flags: number;
}

const TYPE_COLUMN = 1;
const FLAGS_ROLE = 261;
const TOOLTIP = /^[^:]*:pre'>[^:]*: (.*) \([^(]*\)\n[^:\n]*: (.*)\n.*(0x[0-9a-f]+)\)\n[^\n]*$/s;
const ROWS_PER_REQUEST = 500;
const SEARCH_FAN_OUT = 8;
/** How often a read is repeated for rows that moved while the request was on its way. */
const ATTEMPTS = 12;
const MAX_ROWS = 10_000_000;

/** A copy, since a slice would keep the whole tooltip in memory. */
function detached(text: string): string {
  return Buffer.from(text).toString();
}

export function objectInfo(cell: Cell): ObjectInfo | undefined {
  const id = valueAs("object", cell.roles.get(Role.objectId));
  if (!id) return undefined;
  const [, name = "", className = cell.text, parent = "0"] = TOOLTIP.exec(textOf(cell.roles.get(Role.tooltip))) ?? [];
  return {
    id,
    className: detached(className),
    typeName: cell.text,
    objectName: name === "&lt;Not set&gt;" ? "" : detached(name),
    parentAddress: BigInt(parent),
    flags: Number(cell.roles.get(FLAGS_ROLE) ?? 0),
  };
}

/** A row of an `ObjectTree`, which stays the same object while rows around it come and go. */
export class TreeNode {
  /** As last read. */
  info: ObjectInfo | undefined;
  /** Undefined until counted. */
  children: TreeNode[] | undefined;
  removed = false;

  constructor(
    readonly parent: TreeNode | undefined,
    private row: number,
  ) {}

  /** Meaningless once it is removed. */
  get path(): number[] {
    const siblings = this.parent?.children;
    if (!this.parent || !siblings) return [];
    if (siblings[this.row] !== this) for (const [row, sibling] of siblings.entries()) sibling.row = row;
    const path = this.parent.path;
    path.push(this.row);
    return path;
  }
}

export type KnownNode = TreeNode & { info: ObjectInfo };

export function isKnown(node: TreeNode | undefined): node is KnownNode {
  return node?.info !== undefined && !node.removed;
}

export interface Walk {
  /** Level by level, starting with the root unless it is the model's. */
  nodes: KnownNode[];
  /** Rows came or went meanwhile, so some may be missing. */
  disturbed: boolean;
}

/**
 * A lazy copy of one of the probe's models of QObjects. It follows the probe's notifications, which arrive in order
 * with the replies, so a reply always lands on the right node however the application changes.
 */
export class ObjectTree {
  readonly events = new EventEmitter<{ added: [TreeNode[]]; removed: []; reset: [] }>();
  /** Stands for the model itself. */
  root = new TreeNode(undefined, 0);
  /** Grows with each change of structure. */
  version = 0;
  readonly #byAddress = new Map<bigint, TreeNode>();

  constructor(
    private readonly connection: Connection,
    readonly model: string,
  ) {
    connection.listen(model, (type, reader) => this.#follow(type, reader));
    connection.batch().monitor(model).post();
  }

  /** The node of an object, if it has been read. */
  known(address: bigint): KnownNode | undefined {
    const node = this.#byAddress.get(address);
    return isKnown(node) ? node : undefined;
  }

  at(path: Path): TreeNode | undefined {
    let node: TreeNode | undefined = this.root;
    for (const row of path) node = node?.children?.[row];
    return node;
  }

  /** Selects the node's row. The answer is false if another row had taken its place. */
  select(batch: Batch, node: TreeNode, anew = true): Answer<boolean> {
    // When rows shift the inspector lets go of its object, though the row stays selected.
    if (anew) batch.clearSelection(this.model);
    batch.select(this.model, [node.path]);
    return this.confirm(batch, node);
  }

  /** Like `select`, where `cause` has the probe find the row by itself, as rows may shift under every request. */
  selectThrough(batch: Batch, node: TreeNode, cause: () => void): Answer<boolean> {
    const selected = batch.clearSelection(this.model).selectedBy(this.model, cause);
    const answer = { value: false };
    batch.mark(() => {
      answer.value = !node.removed && selected.value.length > 0;
    });
    return answer;
  }

  /** Whether, at this point of the batch, the node is still where it is now. */
  confirm(batch: Batch, node: TreeNode): Answer<boolean> {
    const { path } = node;
    const answer = { value: false };
    batch.mark(() => {
      answer.value = !node.removed && this.at(path) === node;
    });
    return answer;
  }

  /**
   * Reads `info` and counts `children` where they are unknown. With `fresh`, known `info` is read again, as names
   * and flags change without notice. Returns whether all that still exist were reached.
   */
  async load(
    nodes: readonly TreeNode[],
    want: { info?: boolean | "fresh"; children?: boolean },
    operation: Operation,
  ): Promise<boolean> {
    const since = want.info === "fresh" ? this.connection.sequence : -1;
    const unread = (node: TreeNode): boolean => node.parent !== undefined && (node.info?.id.seenAt ?? -1) <= since;
    for (let attempt = 0; ; attempt++) {
      const live = nodes.filter((node) => !node.removed);
      const toRead = want.info ? live.filter(unread) : [];
      const toCount = want.children ? live.filter((node) => !node.children) : [];
      if (toRead.length + toCount.length === 0) return true;
      if (attempt === ATTEMPTS) return false;
      const batch = this.connection.batch();
      for (const part of chunks(withNeighbours(toCount, attempt), ROWS_PER_REQUEST)) this.#count(batch, part);
      for (const part of chunks(withNeighbours(toRead, attempt), ROWS_PER_REQUEST)) this.#read(batch, part);
      await batch.send(operation);
    }
  }

  /** Reads the tree below `root`. `descend` may spare a node's children, and `limit` ends it after that many nodes. */
  async walk(
    root: TreeNode,
    options: { depth?: number; limit?: number; fresh?: boolean; descend?(node: KnownNode): boolean },
    operation: Operation,
  ): Promise<Walk> {
    const { depth = Number.POSITIVE_INFINITY, limit = Number.POSITIVE_INFINITY, descend = () => true } = options;
    await this.connection.batch().send(operation);
    const { version } = this;
    const nodes: TreeNode[] = [];
    let complete = true;
    for (let level = [root], below = 0; level.length > 0; below++) {
      complete =
        (await this.load(level, { info: options.fresh ? "fresh" : true, children: true }, operation)) && complete;
      for (const node of level) nodes.push(node);
      const open = below < depth ? level.filter((node) => !node.parent || (isKnown(node) && descend(node))) : [];
      level = open.flatMap((node) => node.children ?? []).slice(0, limit - nodes.length);
    }
    return { nodes: nodes.filter(isKnown), disturbed: !complete || version !== this.version };
  }

  /** Finds a child in a model whose siblings are ordered by address, reading few of them. */
  async findChild(parent: TreeNode, address: bigint, operation: Operation): Promise<KnownNode | undefined> {
    await this.load([parent], { children: true }, operation);
    for (;;) {
      const found = this.known(address);
      if (found || parent.removed) return found;
      const siblings = parent.children ?? [];
      const start = siblings.findLastIndex((node) => node.info !== undefined && node.info.id.address < address) + 1;
      const end = siblings.findIndex((node) => node.info !== undefined && node.info.id.address > address);
      const between = siblings.slice(start, end < 0 ? undefined : end);
      const stride = Math.ceil(between.length / SEARCH_FAN_OUT);
      const samples = between.filter((_, index) => index % stride === stride >> 1);
      if (samples.length === 0 || !(await this.load(samples, { info: true }, operation))) return this.known(address);
    }
  }

  /** Reads the nodes along a path that the probe has just reported. */
  async reach(path: Path, operation: Operation): Promise<void> {
    const steps = path.map((_, level) => path.slice(0, level + 1));
    const batch = this.connection.batch();
    this.#count(batch, [[], ...steps]);
    this.#read(batch, steps);
    await batch.send(operation);
  }

  #count(batch: Batch, paths: readonly Path[]): void {
    batch.counts(this.model, paths, ({ path, rows }) => {
      const node = this.at(path);
      if (node && !node.children && rows >= 0) node.children = newNodes(node, 0, rows);
    });
  }

  #read(batch: Batch, paths: readonly Path[]): void {
    const indexes = paths.map((path) => ({ path, column: TYPE_COLUMN }));
    batch.cells(this.model, indexes, (cell) => {
      const node = this.at(cell.path);
      const info = objectInfo(cell);
      if (!node || !info) return;
      info.id.row = node;
      node.info = info;
      this.#byAddress.set(info.id.address, node);
    });
  }

  #follow(type: number, reader: Reader): void {
    if (type === Message.rowsAdded || type === Message.rowsRemoved) {
      const parent = this.at(readIndex(reader).path);
      const first = reader.i32();
      const count = reader.i32() - first + 1;
      if (parent?.children && type === Message.rowsAdded) {
        const added = newNodes(parent, first, count);
        for (const [index, part] of chunks(added, ROWS_PER_REQUEST).entries()) {
          parent.children.splice(first + index * ROWS_PER_REQUEST, 0, ...part);
        }
        this.events.emit("added", added);
      } else if (parent?.children) {
        for (const node of parent.children.splice(first, count)) this.#forget(node);
      }
      if (type === Message.rowsRemoved) this.events.emit("removed");
      this.version++;
    } else if (type === Message.reset || type === Message.layoutChanged || type === Message.rowsMoved) {
      this.#forget(this.root);
      this.root = new TreeNode(undefined, 0);
      this.version++;
      this.events.emit("reset");
    }
  }

  #forget(node: TreeNode): void {
    node.removed = true;
    if (node.info && this.#byAddress.get(node.info.id.address) === node) this.#byAddress.delete(node.info.id.address);
    for (const child of node.children ?? []) this.#forget(child);
  }
}

function newNodes(parent: TreeNode, first: number, count: number): TreeNode[] {
  if (count > MAX_ROWS) throw new WireError(`a count of ${count} rows`);
  return Array.from({ length: count }, (_, index) => new TreeNode(parent, first + index));
}

/** The nodes' paths. Each further attempt also asks for more rows around them, where they may be by then. */
function withNeighbours(nodes: readonly TreeNode[], attempt: number): Path[] {
  if (attempt < 2) return nodes.map((node) => node.path);
  const margin = 2 ** attempt;
  const wanted = new Set(nodes);
  for (const node of nodes) {
    const row = node.path.at(-1) ?? 0;
    for (const near of node.parent?.children?.slice(Math.max(0, row - margin), row + margin) ?? []) wanted.add(near);
  }
  return [...wanted].map((node) => node.path);
}
