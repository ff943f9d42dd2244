import { type Operation, TIMED_OUT, within } from "@qt-mcp-hub/protocol";
import { arg } from "../wire/arguments.ts";
import { Role } from "../wire/cells.ts";
import { type ObjectId, type SourceLocation, valueAs } from "../wire/values.ts";
import { type Batch, chunks, grid } from "./batch.ts";
import type { Connection } from "./connection.ts";
import { goneError } from "./keys.ts";
import { isKnown, type KnownNode, ObjectTree, type TreeNode } from "./object-tree.ts";
import type { ObjectInspector } from "./objects.ts";
import type { Properties, PropertyValues, Subject } from "./properties.ts";
import { RemoteView } from "./remote-view.ts";
import { SceneGraphGuard } from "./scene-graph-guard.ts";

export const ITEM_MODEL = "QuickItemModel";
/** The last object that the Qt Quick plugin registers before it can be used. */
export const QUICK_VIEW = "QuickRemoteView";

/** "Out of view" is judged against clipping ancestors and the top-level item, and can be wrong. */
export const ItemFlag = { invisible: 1, zeroSize: 2, outOfView: 8, activeFocus: 32 } as const;

/** Without an id the probe shows an address, or a property that holds the item, which may hold another soon. */
const NO_NAME = /^(0x[0-9a-f]+|activeFocus(Item|Control)|currentItem|parent)$/;
const WINDOW_MODEL = "QuickWindowModel";
const SPARE_WINDOWS = 8;
/**
 * From 3.2 on, selecting a window or a render mode makes the probe rebuild the scene graph. It takes note in one
 * frame and rebuilds in the next, and the third shows the result.
 */
export const REBUILD_FRAMES = 3;
/** A window that was hidden just now draws nothing more, and does not say so. */
export const FRAME_MS = 1_000;
const ITEMS_PER_WRITE = 500;
const ATTEMPTS = 8;

/** Selects by id, which is safe for an object that is gone. Every tool of the probe searches its model for it. */
export function selectById(batch: Batch, id: { address: bigint }): Batch {
  return batch.call("ToolManagerInterface", "selectObject", arg.object(id), arg.string("GammaRay::ObjectInspector"));
}

/** Qt Quick windows, and the items of the selected one. The caller holds the connection's lock. */
export class QuickInspector {
  /** Its one top-level row is the window's content item. */
  readonly items: ObjectTree;
  readonly view: RemoteView;
  readonly guard: SceneGraphGuard;
  #window: { address: bigint; root: TreeNode } | undefined;
  #windowsSeen = new Set<bigint>();
  /** With a render thread: the window that was last selected by id, for whatever reason. */
  #turnedTo: bigint | undefined;
  readonly #prepared = new WeakSet<TreeNode>();

  constructor(
    private readonly connection: Connection,
    private readonly properties: Properties,
    private readonly objects: ObjectInspector,
  ) {
    this.items = new ObjectTree(connection, ITEM_MODEL);
    this.view = new RemoteView(connection, QUICK_VIEW);
    this.guard = new SceneGraphGuard(connection, this.items);
    this.guard.release(connection.batch()).post();
  }

  /** Hidden ones too, in no particular order. Read their properties through the object inspector. */
  async windows(operation: Operation): Promise<ObjectId[]> {
    // Counted and read in one write, since a window that opens in between would push another out of the page.
    for (let rows = SPARE_WINDOWS; ; ) {
      const batch = this.connection.batch().monitor(WINDOW_MODEL);
      const [counts, cells] = [batch.counts(WINDOW_MODEL, [[]]), batch.cells(WINDOW_MODEL, grid([], 0, rows, [0]))];
      await batch.send(operation);
      const total = counts.value[0]?.rows ?? 0;
      const windows = cells.value.flatMap(({ roles }) => valueAs("object", roles.get(Role.objectId)) ?? []);
      this.#windowsSeen = new Set(windows.map(({ address }) => address));
      if (total <= rows) return windows;
      rows = total + SPARE_WINDOWS;
    }
  }

  /** The address of the window that `items` and `view` show. */
  get selectedWindow(): bigint | undefined {
    return this.#window?.root === this.items.root && this.items.root.children?.length
      ? this.#window.address
      : undefined;
  }

  /** Makes `items` and `view` show a window, and returns its content item. Nodes of another window become removed. */
  async selectWindow(window: { address: bigint }, operation: Operation): Promise<KnownNode> {
    if (this.selectedWindow !== window.address) {
      await this.#finishRebuild(operation);
      this.#turnedTo = undefined;
      this.#windowsSeen.add(window.address);
      // By id, since a row that has just gone would crash the application.
      await this.selectObject(window, operation);
      await this.items.reach([0], operation);
      this.guard.noteWindow();
    }
    const content = this.items.at([0]);
    if (!isKnown(content) || content.info.parentAddress !== window.address) {
      this.#window = undefined;
      throw goneError();
    }
    this.#window = { address: window.address, root: this.items.root };
    return content;
  }

  /** A rebuild that is still due hits the next selected window instead, from the render thread of this one. */
  async #finishRebuild(operation: Operation): Promise<void> {
    if (this.#turnedTo === undefined || !this.guard.mayHaveRenderThread) return;
    const window = await this.objects.read(this.#turnedTo, ["visibility"], operation);
    if (/^(Hidden|Minimized)$/.test(window?.values.get("visibility")?.text ?? "Hidden")) return;
    for (let frame = 0; frame < REBUILD_FRAMES; frame++) {
      const drawn = await within(FRAME_MS, operation.signal, (signal) => this.view.capture({ ...operation, signal }));
      if (drawn === TIMED_OUT) return;
    }
  }

  /** Whether selecting the object by id would turn to another window, which with a render thread takes care. */
  isRiskyToSelect({ address }: { address: bigint }): boolean {
    return this.guard.mayHaveRenderThread && this.#windowsSeen.has(address) && address !== this.#turnedTo;
  }

  /** `selectById` for any object, with the scene graph kept out of it. */
  async selectObject(id: { address: bigint }, operation: Operation): Promise<void> {
    await this.guard.learn(operation);
    await this.selectIn(this.connection.batch(), id).send(operation);
  }

  selectIn(batch: Batch, id: { address: bigint }): Batch {
    if (this.isRiskyToSelect(id)) {
      this.guard.outlastFrame(batch);
      this.#turnedTo = id.address;
    }
    return this.guard.release(selectById(this.guard.release(batch), id));
  }

  /** Finds an item and selects its window. Undefined for an object that is gone, is no item or is in no window. */
  async locate(id: { address: bigint }, operation: Operation): Promise<KnownNode | undefined> {
    const known = this.items.known(id.address);
    if (known) return known;
    const { values } = (await this.objects.read(id.address, ["window", "childrenRect"], operation)) ?? {};
    const window = values?.has("childrenRect") ? values.get("window")?.object : undefined;
    if (!window) return undefined;
    await this.selectWindow(window, operation);
    for (let attempt = 0; attempt < ATTEMPTS && !this.items.known(id.address); attempt++) {
      const batch = this.guard.shield(this.connection.batch()).clearSelection(ITEM_MODEL);
      const selected = batch.selectedBy(ITEM_MODEL, () => selectById(batch, id));
      await this.guard.release(batch).send(operation);
      const [path] = selected.value;
      if (!path) break;
      await this.items.reach(path, operation);
    }
    return this.items.known(id.address);
  }

  subject(item: KnownNode): Subject & { item: KnownNode } {
    return {
      item,
      base: "QuickItem",
      className: item.info.className,
      gone: () => item.removed,
      select: (batch, way) =>
        way === "by_id"
          ? this.items.selectThrough(this.guard.shield(batch), item, () => this.selectIn(batch, item.info.id))
          : this.items.select(this.guard.shield(batch), item, way !== "kept"),
    };
  }

  /** Those of the named properties that each item has; undefined for one that is gone. */
  async read(
    items: readonly KnownNode[],
    names: readonly string[] | ((item: KnownNode) => readonly string[]),
    operation: Operation,
  ): Promise<(PropertyValues | undefined)[]> {
    await this.prepare(items, operation);
    const subjects = items.map((item) => this.subject(item));
    return this.properties.read(subjects, ({ item }) => (typeof names === "function" ? names(item) : names), operation);
  }

  /** Each item's objectName or else QML id, and where it was created; undefined for one that is gone. */
  async labels(items: readonly KnownNode[], operation: Operation): Promise<(ItemLabel | undefined)[]> {
    await this.prepare(items, operation);
    const labels = new Map<TreeNode, ItemLabel>();
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const open = items.filter((item) => !item.removed && !labels.has(item));
      if (open.length === 0) break;
      const writes = chunks(open, ITEMS_PER_WRITE).map(async (part) => {
        const batch = this.connection.batch();
        const paths = part.map((item) => item.path);
        const found: { node?: TreeNode; text: string; path: string }[] = [];
        const versions: number[] = [];
        const indexes = paths.map((path) => ({ path, column: 0 }));
        batch.cells(ITEM_MODEL, indexes, ({ path, text }) => {
          versions[0] = this.items.version;
          found.push({ node: this.items.at(path), text, path: path.join() });
        });
        const locations = batch.locations(ITEM_MODEL, paths);
        await batch.mark(() => versions.push(this.items.version)).send(operation);
        if (versions[0] !== versions[1]) return;
        const sources = new Map(paths.map((path, index) => [path.join(), locations.value[index]]));
        for (const { node, text, path } of found) {
          if (node) labels.set(node, { name: NO_NAME.test(text) ? undefined : text, ...sources.get(path) });
        }
      });
      await Promise.all(writes);
    }
    return items.map((item) => labels.get(item));
  }

  /**
   * Call it before anything that makes the probe name these items. To find a QML id it reads the properties of the
   * enclosing component; a ComboBox then builds its popup unseen by the probe, for good. Reading `popup` first
   * builds it in sight.
   */
  async prepare(items: readonly KnownNode[], operation: Operation): Promise<void> {
    const enclosing = new Set<KnownNode>();
    for (const item of items) {
      let node: TreeNode | undefined = item;
      for (; isKnown(node) && !this.#prepared.has(node) && !enclosing.has(node); node = node.parent)
        enclosing.add(node);
    }
    if (enclosing.size === 0) return;
    const subjects = [...enclosing].map((item) => this.subject(item));
    await this.properties.learn(subjects, operation);
    const withPopup = subjects.filter(({ className }) => this.properties.has(className, "popup"));
    if (withPopup.length > 0) await this.properties.read(withPopup, ["popup"], operation);
    for (const item of enclosing) this.#prepared.add(item);
  }
}

export interface ItemLabel {
  name?: string;
  created?: SourceLocation;
  /** The file of its type, if that is written in QML. */
  declared?: SourceLocation;
}
