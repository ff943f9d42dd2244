import { intersection, type Rect, type UiElement, unlessGone } from "@qt-mcp-hub/protocol";
import { goneError } from "../../probe/keys.ts";
import { plainTitle } from "../../probe/names.ts";
import { isKnown, type KnownNode } from "../../probe/object-tree.ts";
import type { ObjectId } from "../../wire/values.ts";
import { chainOf } from "../chain.ts";
import { isEmpty, ORIGIN, plus } from "../geometry.ts";
import { GENERIC, type Kind } from "../kind.ts";
import { addressOf, type Handle, type Look } from "../look.ts";
import { withoutMarkup } from "../text.ts";
import { Values } from "../values.ts";
import { COMPOSITES, KINDS, PLUMBING } from "./kinds.ts";
import { paintOf } from "./paint.ts";

export interface Widget extends Handle {
  /** Undefined for a window. */
  readonly parent: Widget | undefined;
  /** The nearest ancestor that is an element. */
  readonly holder: Widget | undefined;
  readonly listed: boolean;
  /** It is inside a control that is one element. */
  readonly sealed: boolean;
  readonly depth: number;
  readonly kind: Kind;
}

export interface Place {
  rect: Rect;
  /** What its ancestors leave of it. */
  seen: Rect | undefined;
}

const STATE = ["objectName", "geometry", "visible", "enabled", "focus", "toolTip", "accessibleName"];
const WINDOW_STATE = ["windowTitle", "windowModified"];

/** By class, for each driver. */
const widgetClasses = new WeakMap<Look["memory"], Map<string, boolean>>();

export function windowOf(widget: Widget): Widget {
  return widget.parent ? windowOf(widget.parent) : widget;
}

/** The application's widgets at one moment. Each is read at most once, and only when it is asked for. */
export class Survey {
  readonly #widgets = new Map<KnownNode, Widget>();
  readonly #values = new Map<Widget, Values>();

  private constructor(
    readonly look: Look,
    readonly application: Handle,
    readonly windowIds: readonly ObjectId[],
  ) {}

  static async open(look: Look): Promise<Survey> {
    const application = await look.application();
    return new Survey(look, application, await look.entries(application, "topLevelWidgets"));
  }

  is(widget: Handle | undefined, ...classNames: string[]): boolean {
    return this.look.isA(widget?.node, ...classNames);
  }

  /** Undefined for an object that is gone or is no widget. */
  async find(id: { address: bigint } | undefined): Promise<Widget | undefined> {
    const handle = await this.look.find(id);
    return handle && this.#widgetOf(handle);
  }

  async need(id: { address: bigint } | undefined): Promise<Widget> {
    const widget = await this.find(id);
    if (!widget) throw goneError();
    return widget;
  }

  /** The widget that a property points to. */
  async follow(owner: Handle, name: string): Promise<Widget | undefined> {
    return this.find((await this.look.read(owner, name)).object(name));
  }

  async windows(includeHidden: boolean): Promise<Widget[]> {
    const found: Widget[] = [];
    for (const id of this.windowIds) {
      const handle = await this.look.find(id);
      if (handle) found.push(...[await this.#widgetOf(handle)].filter((widget) => widget !== undefined));
    }
    if (includeHidden) return found;
    const values = await this.look.readAll(found, ["visible"]);
    return found.filter((_, index) => values[index]?.flag("visible"));
  }

  /** Without those that are windows. */
  async children(widget: Widget): Promise<Widget[]> {
    const children: Widget[] = [];
    for (const handle of await this.look.children(widget)) {
      const child = await this.#widgetOf(handle);
      if (child?.parent) children.push(child);
    }
    return children;
  }

  /** The widget and those in it, parents first. With `onlyVisible`, nothing inside a hidden one is read. */
  async walk(root: Widget, { onlyVisible = false, fresh = false } = {}): Promise<Widget[]> {
    const { tree } = this.look.probe.objects;
    const all: Widget[] = [];
    for (let level = [root]; level.length > 0; ) {
      if (onlyVisible) await this.read(level);
      const open = onlyVisible ? level.filter((widget) => this.values(widget).flag("visible")) : level;
      all.push(...open);
      const nodes = open.map(({ node }) => node);
      await tree.load(nodes, { info: fresh && "fresh", children: true }, this.look.operation);
      await tree.load(
        nodes.flatMap((node) => node.children ?? []),
        { info: true },
        this.look.operation,
      );
      level = [];
      for (const widget of open) level.push(...(await this.children(widget)));
    }
    return all;
  }

  /** Reads widgets and their ancestors, for `values` and `place`. */
  async read(widgets: readonly Widget[]): Promise<void> {
    const unread = [...new Set(widgets.flatMap(chainOf))].filter((widget) => !this.#values.has(widget));
    const names = ({ kind, parent }: Widget) => [
      ...STATE,
      ...(kind.texts ?? []),
      ...(kind.states ?? []),
      ...(parent ? [] : WINDOW_STATE),
    ];
    const read = await this.look.readAll(unread, names);
    for (const [index, widget] of unread.entries()) if (read[index]) this.#values.set(widget, read[index]);
  }

  /** After a change that may have moved things. */
  forget(): void {
    this.#values.clear();
  }

  values(widget: Widget): Values {
    return this.#values.get(widget) ?? new Values();
  }

  place(widget: Widget): Place {
    const geometry = this.values(widget).rect("geometry");
    if (!widget.parent) return { rect: { ...geometry, ...ORIGIN }, seen: { ...geometry, ...ORIGIN } };
    const above = this.place(widget.parent);
    const rect = plus(geometry, above.rect);
    return { rect, seen: intersection(rect, above.seen) };
  }

  /** The elements for those of the widgets that still exist. */
  async describe(widgets: readonly Widget[]): Promise<Map<Widget, UiElement>> {
    await this.read(widgets);
    const live = widgets.filter((widget) => chainOf(widget).every((each) => this.#values.has(each)));
    const named = [...new Set(live.flatMap((widget) => [widget, widget.holder ?? widget, windowOf(widget)]))];
    const keys = await this.look.keysOf(named.map(({ node }) => node.info.id));
    const keyOf = new Map(named.map((widget, index) => [widget, keys[index] ?? ""]));
    const elements = new Map(live.map((widget) => [widget, this.#element(widget, (each) => keyOf.get(each) ?? "")]));
    for (const [widget, element] of elements) {
      // No property has a status bar's message.
      if (element.role === "statusbar") element.text = (await unlessGone(paintOf(this, widget)))?.[0]?.texts.join(" ");
    }
    return elements;
  }

  async element(widget: Widget): Promise<UiElement> {
    const element = (await this.describe([widget])).get(widget);
    if (!element) throw goneError();
    return element;
  }

  /** The element that a widget is, or is part of. */
  elementAround(widget: Widget): Promise<UiElement> {
    return this.element(widget.listed ? widget : (widget.holder ?? widget));
  }

  /** Qt hides a dock widget behind another's tab by moving it out of the window. */
  isParked(widget: Widget): boolean {
    const { x, y, width, height } = this.values(widget).rect("geometry");
    return widget.parent !== undefined && x + width <= 0 && y + height <= 0 && this.is(widget, "QDockWidget");
  }

  roleOf(widget: Widget): UiElement["role"] {
    if (widget.parent || widget.kind.role === "menu") return widget.kind.role;
    if (this.is(widget, "QDialog")) return "dialog";
    return widget.kind === GENERIC || widget.kind.role === "group" ? "window" : widget.kind.role;
  }

  #element(widget: Widget, keyOf: (widget: Widget) => string): UiElement {
    const values = this.values(widget);
    const { rect, seen } = this.place(widget);
    const role = this.roleOf(widget);
    const title = plainTitle(values.text("windowTitle")).replace("[*]", values.flag("windowModified") ? "*" : "");
    const visible = values.flag("visible") && !chainOf(widget).some((each) => this.isParked(each));
    return {
      key: keyOf(widget),
      parentKey: widget.holder && keyOf(widget.holder),
      windowKey: keyOf(windowOf(widget)),
      role,
      className: widget.className,
      objectName: values.text("objectName") || undefined,
      text: (role === "window" || role === "dialog" ? title : widget.kind.text?.(values)) || undefined,
      placeholder: values.text("placeholderText") || undefined,
      tooltip: withoutMarkup(values.text("toolTip")) || undefined,
      accessibleName: values.text("accessibleName") || undefined,
      visible,
      offscreen: (visible && !isEmpty(rect) && !seen) || undefined,
      enabled: values.flag("enabled"),
      focused: values.flag("focus") || undefined,
      ...widget.kind.state?.(values),
      rect,
    };
  }

  /** Only a widget can be painted. Asking this way runs none of the object's getters. */
  async #isWidget(handle: Handle): Promise<boolean> {
    const known = widgetClasses.get(this.look.memory) ?? new Map<string, boolean>();
    widgetClasses.set(this.look.memory, known);
    if (!known.has(handle.className)) {
      const settings = await unlessGone(this.look.ask(handle, (batch) => batch.settings(`${handle.base}.controller`)));
      const extensions = new Map(settings?.value).get("availableExtensions");
      if (Array.isArray(extensions))
        known.set(
          handle.className,
          extensions.some((name) => String(name).endsWith(".widgetAttributes")),
        );
    }
    return known.get(handle.className) ?? false;
  }

  async #widgetOf(handle: Handle): Promise<Widget | undefined> {
    const { look } = this;
    const { node } = handle;
    const known = this.#widgets.get(node);
    if (known || !(await this.#isWidget(handle))) return known;
    await look.learn([handle]);
    const isWindow = this.windowIds.some(({ address }) => address === addressOf(handle));
    const parent = !isWindow && isKnown(node.parent) ? await this.#widgetOf(look.handle(node.parent)) : undefined;
    const sealed = parent !== undefined && (parent.sealed || this.is(parent, ...COMPOSITES));
    const listed = !parent || !(sealed || PLUMBING.includes(node.info.objectName) || this.is(handle, "QHeaderView"));
    const holder = parent?.listed ? parent : parent?.holder;
    const kind = look.byClass(node, KINDS) ?? GENERIC;
    const widget = { ...handle, parent, holder, listed, sealed, kind, depth: holder ? holder.depth + 1 : 0 };
    this.#widgets.set(node, widget);
    return widget;
  }
}
