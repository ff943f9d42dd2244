import { intersection, type Point, type Rect, type UiElement, unlessGone } from "@qt-mcp-hub/protocol";
import { goneError } from "../../probe/keys.ts";
import { shortTypeName } from "../../probe/names.ts";
import type { KnownNode } from "../../probe/object-tree.ts";
import { chainOf } from "../chain.ts";
import { boundsOf, cornersOf, inReadingOrder, isEmpty, ORIGIN, type Transform } from "../geometry.ts";
import type { Handle, Look } from "../look.ts";
import { Values } from "../values.ts";
import { type Hints, readWithHints } from "./captions.ts";
import { CAPTIONED, FIELDS } from "./kinds.ts";
import { dropSpares, slotOf } from "./reuse.ts";
import { itemHandle, quickOf, type Stage } from "./stage.ts";
import { type Item, isOf, itemsUnder, knownUnder } from "./structure.ts";
import { PLACEMENT, toParent } from "./transforms.ts";

export interface Place {
  toWindow: Transform;
  rect: Rect;
  /** The part of the window that its ancestors leave to it, and the part that it leaves to its children. */
  room: Rect | undefined;
  inner: Rect | undefined;
  visible: boolean;
  /** Visible but for its opacity, which keeps no input away. */
  present: boolean;
}

const STATE = ["objectName", "visible", "opacity", "enabled", "activeFocus", "clip"];

/** Where each item was when it was last described. */
const slots = new WeakMap<Item, string>();

/** The items of the selected window at one moment. Each is read at most once, and only when it is asked for. */
export class Scene {
  readonly #values = new Map<Item, Values>();
  readonly #hints = new Map<Item, Hints>();
  readonly #places = new Map<Item, Place>();
  /** The label that stands in for a control's missing text. */
  readonly #captions = new Map<Item, Item | undefined>();

  private constructor(
    readonly look: Look,
    readonly stage: Stage,
    readonly content: KnownNode,
  ) {}

  static async open(look: Look, stage: Stage): Promise<Scene> {
    return new Scene(look, stage, await quickOf(look).selectWindow(stage.handle.node.info.id, look.operation));
  }

  /** The same window, to be read anew. */
  again(): Scene {
    return new Scene(this.look, this.stage, this.content);
  }

  /** The object behind an element: the item, or the Popup that it shows. */
  async objectOf(item: Item): Promise<Handle> {
    return item.popup === undefined ? itemHandle(this.look, item.node) : this.look.need({ address: item.popup });
  }

  values(item: Item): Values {
    return this.#values.get(item) ?? new Values();
  }

  /** Of an item that `locate` was given. Undefined if it is gone. */
  place(item: Item | undefined): Place | undefined {
    return item && this.#places.get(item);
  }

  /** An item and everything in it, parents first, without the delegates that wait for a row. */
  async itemsUnder(root: Item | undefined, fresh = false): Promise<{ items: Item[]; disturbed: boolean }> {
    const node = root?.node ?? this.content;
    const found = await itemsUnder(this.look, node, fresh);
    return (await dropSpares(this.look, found.items)) ? itemsUnder(this.look, node) : found;
  }

  /** The rows or cells that a view shows, located. */
  async delegatesOf(view: Item): Promise<Item[]> {
    const { items } = await this.itemsUnder(view);
    const delegates = items.filter(({ role, holder }) => holder === view && (role === "row" || role === "cell"));
    await this.locate(delegates);
    return delegates.filter((delegate) => this.place(delegate)?.visible);
  }

  /** Whether a located item has gone to another row since it was described, so that its id means something else. */
  isReused(item: Item): boolean {
    return slots.has(item) && slots.get(item) !== slotOf(item, (each) => this.values(each));
  }

  /** Works out where items and their ancestors are. With `onlyVisible`, nothing inside a hidden item is read. */
  async locate(items: readonly Item[], onlyVisible = false): Promise<void> {
    const levels: Set<Item>[] = [];
    for (const item of items) {
      for (const [level, each] of chainOf(item).reverse().entries()) {
        if (!this.#places.has(each)) levels[level] = (levels[level] ?? new Set()).add(each);
      }
    }
    const groups = levels.map((level) => [...level]).filter(Boolean);
    const wanted = new Set(items);
    for (const group of onlyVisible ? groups : [groups.flat()]) {
      const open = group.filter(({ parent }) => !onlyVisible || !parent || this.place(parent)?.present);
      await this.#read(
        open,
        (item) => [...PLACEMENT, ...STATE, ...(item.kind.states ?? [])],
        (item) => wanted.has(item),
      );
      for (const item of open) await this.#settle(item);
    }
  }

  /** Reads just enough for `texts`. */
  async readTexts(items: readonly Item[]): Promise<void> {
    await this.#read(
      items.filter((item) => !this.#values.has(item)),
      () => [],
      () => true,
    );
    const bare = items.filter(
      (item) => CAPTIONED.includes(item.role) && !this.#ownText(item) && !this.#captions.has(item),
    );
    const inside = new Map<Item, Item[]>();
    for (const item of bare) {
      const all = knownUnder(item) ?? (await itemsUnder(this.look, item.node)).items;
      inside.set(
        item,
        all.filter((each) => each.role === "label" && each.control === item),
      );
    }
    const unread = [...inside.values()].flat().filter((label) => !this.#values.has(label));
    await this.#read(
      unread,
      () => ["visible"],
      () => false,
    );
    for (const [item, labels] of inside) {
      const worded = labels.filter((label) => this.#ownText(label));
      const shown = worded.filter((label) => this.values(label).flag("visible"));
      const choices = shown.length > 0 ? shown : worded;
      if (shown.length > 1) await this.locate(shown);
      const rectOf = (label: Item): Rect => this.place(label)?.rect ?? { ...ORIGIN, width: 0, height: 0 };
      this.#captions.set(item, choices.sort((a, b) => inReadingOrder(rectOf(a), rectOf(b)))[0]);
    }
  }

  texts(item: Item): Pick<UiElement, "text" | "label" | "placeholder"> & Hints {
    const caption = this.#captions.get(item);
    return {
      text: this.#ownText(caption ?? item) || undefined,
      // A form may wrap each field in a delegate that has its caption.
      label:
        item.control && FIELDS.includes(item.role) && CAPTIONED.includes(item.control.role)
          ? this.texts(item.control).text
          : undefined,
      placeholder: this.values(item).text("placeholderText") || undefined,
      ...this.#hints.get(item),
    };
  }

  /** The elements for those of the items that still exist, less labels that only repeat their control or dialog. */
  async describe(items: readonly Item[], onlyVisible = false): Promise<Map<Item, UiElement>> {
    await this.locate(items, onlyVisible);
    const placed = items.filter((item) => this.place(item));
    const holders = placed.flatMap((item) => item.holder ?? []);
    await this.readTexts([...new Set([...placed, ...placed.flatMap((item) => item.control ?? [])])]);
    const keys = await this.#keysOf([...new Set([...placed, ...holders])]);
    const elements = new Map<Item, UiElement>();
    for (const item of placed) {
      const [key, place] = [keys.get(item), this.place(item)];
      if (!key || !place) continue;
      const values = this.values(item);
      slots.set(
        item,
        slotOf(item, (each) => this.values(each)),
      );
      const { key: windowKey } = this.stage.element;
      elements.set(item, {
        key,
        parentKey: (item.holder && keys.get(item.holder)) ?? windowKey,
        windowKey,
        role: item.role,
        className: shortTypeName(item.classes[0] ?? ""),
        objectName: (item.popup === undefined && values.text("objectName")) || item.qmlId,
        ...this.texts(item),
        visible: place.visible,
        offscreen: (place.visible && !isEmpty(place.rect) && !intersection(place.rect, place.room)) || undefined,
        enabled: values.flag("enabled"),
        focused: values.flag("activeFocus") || undefined,
        ...item.kind.state?.(values),
        rect: place.rect,
        source: item.source,
      });
    }
    return elements;
  }

  /** Whether a described label only shows the text of its control, group or dialog. */
  repeats(label: Item): boolean {
    const owner = label.control ?? label.holder;
    if (label.role !== "label" || !owner || (!label.control && label.source !== undefined)) return false;
    const { text } = this.texts(label);
    return !text || text.replaceAll("&", "") === this.texts(owner).text?.replaceAll("&", "");
  }

  async element(item: Item): Promise<UiElement> {
    const element = (await this.describe([item])).get(item);
    if (!element) throw goneError();
    return element;
  }

  /** The spot that a person would point at, or that of a position in the item. Undefined if none of it shows. */
  spot(item: Item, position?: Point): Point | undefined {
    const place = this.place(item);
    if (place && position) return place.toWindow(position);
    const seen = place && intersection(place.rect, place.room);
    return seen && { x: Math.floor(seen.x + seen.width / 2), y: Math.floor(seen.y + seen.height / 2) };
  }

  #ownText(item: Item): string {
    return item.kind.text?.(this.values(item)) ?? "";
  }

  async #read(
    items: readonly Item[],
    more: (item: Item) => readonly string[],
    hinted: (item: Item) => boolean,
  ): Promise<void> {
    const names = (item: Item): string[] => [
      ...(item.popup === undefined ? (item.kind.texts ?? []) : []),
      ...more(item),
    ];
    const results = await readWithHints(this.look, items, names, (item) => hinted(item) && !this.#hints.has(item));
    for (const [index, item] of items.entries()) {
      const result = results[index];
      if (!result) continue;
      const popup = item.popup === undefined ? undefined : await this.look.find({ address: item.popup });
      const [own] = popup ? await this.look.readAll([popup], [...(item.kind.texts ?? []), "modal"]) : [];
      this.#values.set(item, own ? new Values(new Map([...result.values.all, ...own.all])) : result.values);
      if (hinted(item) && !this.#hints.has(item)) this.#hints.set(item, result.hints);
    }
  }

  async #settle(item: Item): Promise<void> {
    const values = this.values(item);
    const { rect: whole, visible: shown } = this.stage.element;
    const above = item.parent
      ? this.place(item.parent)
      : { toWindow: (point: Point) => point, inner: whole, visible: shown, present: shown };
    const step = values.has("x") && (await unlessGone(toParent(this.look, itemHandle(this.look, item.node), values)));
    if (!above || !step) return;
    const toWindow: Transform = (point) => above.toWindow(step(point));
    const rect = boundsOf(cornersOf({ ...ORIGIN, ...values.extent("width", "height") }).map(toWindow));
    // A view keeps some delegates outside itself, and does not draw them even if it does not clip.
    const clips = values.flag("clip") || isOf(item, "QQuickItemView", "QQuickTableView");
    const visible = above.visible && values.flag("visible") && values.number("opacity") > 0;
    this.#places.set(item, {
      toWindow,
      rect,
      room: above.inner,
      inner: clips ? intersection(rect, above.inner) : above.inner,
      visible,
      present: above.present && values.flag("visible"),
    });
  }

  async #keysOf(items: readonly Item[]): Promise<Map<Item, string | undefined>> {
    const ids = items.map(({ node, popup }) => ({ ...node.info.id, address: popup ?? node.info.id.address }));
    const keys = await this.look.keysOf(ids);
    return new Map(items.map((item, index) => [item, keys[index]]));
  }
}
