import type { TreeNode } from "../src/inspector/messages.ts";
import { byId, make, part, setText } from "./dom.ts";

/** The words for an element: its role or class, its caption and its name. */
export function describe({ role, className, caption, name }: TreeNode): HTMLElement[] {
  return [
    make("span", "role", role === "generic" ? className : role),
    ...(caption ? [make("span", "caption", caption)] : []),
    ...(name ? [make("span", "name", `#${name}`)] : []),
  ];
}

export interface TreeActions {
  point(node: TreeNode | undefined): void;
  /** Undefined selects nothing. */
  pin(node: TreeNode | undefined): void;
}

/** The element tree, as a flat list with one tab stop and arrow keys. */
export class Tree {
  readonly #list = byId("tree");
  readonly #filter = part("filter", HTMLInputElement);
  readonly #collapsed = new Set<string>();
  #nodes: readonly TreeNode[] = [];
  #rows: { node: TreeNode; row: HTMLElement }[] = [];
  #current: string | undefined;
  /** The filter at the last Enter. The same one again goes on to the next match. */
  #searched = "";

  constructor(private readonly actions: TreeActions) {
    this.#filter.oninput = () => this.#render();
    this.#filter.onkeydown = (event) => {
      if (event.key !== "ArrowDown" && event.key !== "Enter") return;
      event.preventDefault();
      if (this.#rows.length > 0) this.#list.focus();
      this.#goToMatch(event.shiftKey ? -1 : 1);
    };
    this.#list.onkeydown = (event) => this.#press(event);
    this.#list.onpointerleave = () => actions.point(undefined);
    // Rows can be replaced between a press and its release, which would swallow a click.
    this.#list.onpointerdown = ({ target }) => {
      const node = this.#nodeAt(target);
      if (node && target instanceof Element && target.matches("[aria-expanded] .twisty")) this.#toggle(node);
      else this.#pin(node);
    };
    this.#list.onpointermove = ({ target }) => actions.point(this.#nodeAt(target));
  }

  show(nodes: readonly TreeNode[]): void {
    this.#nodes = nodes;
    this.#render();
  }

  /** Marks the element, and opens and scrolls the tree to it. */
  select(key: string | undefined): void {
    this.#current = key;
    const closed = this.#ancestorsOf(key).filter((ancestor) => this.#collapsed.delete(ancestor.key));
    if (closed.length > 0) this.#render();
    const row = this.#mark();
    // Only the list scrolls, and not under the pointer, which would then be on another element.
    if (!row || row.matches(":hover")) return;
    const [view, { top, bottom }] = [this.#list.getBoundingClientRect(), row.getBoundingClientRect()];
    this.#list.scrollTop += Math.min(top - view.top, Math.max(bottom - view.top - this.#list.clientHeight, 0));
  }

  get #wanted(): string {
    return this.#filter.value.trim().toLowerCase();
  }

  #goToMatch(step: 1 | -1): void {
    const index = this.#rows.findIndex(({ node }) => node.key === this.#current);
    const goesOn = this.#wanted === this.#searched && index >= 0;
    this.#searched = this.#wanted;
    this.actions.pin(this.#rows.at(goesOn ? (index + step) % this.#rows.length : 0)?.node);
  }

  #nodeAt(target: EventTarget | null): TreeNode | undefined {
    const row = target instanceof Element ? target.closest("[role=treeitem]") : null;
    return this.#rows.find((each) => each.row === row)?.node;
  }

  #pin(node: TreeNode | undefined): void {
    if (node) this.actions.pin(node);
  }

  /** From the parent up. */
  #ancestorsOf(key: string | undefined): TreeNode[] {
    const index = this.#nodes.findIndex((node) => node.key === key);
    let depth = this.#nodes[index]?.depth ?? 0;
    const ancestors: TreeNode[] = [];
    for (const node of this.#nodes.slice(0, Math.max(index, 0)).reverse()) {
      if (node.depth >= depth) continue;
      ancestors.push(node);
      depth = node.depth;
    }
    return ancestors;
  }

  #toggle({ key }: TreeNode): void {
    if (!this.#collapsed.delete(key)) this.#collapsed.add(key);
    this.#render();
  }

  #press(event: KeyboardEvent): void {
    const index = this.#rows.findIndex(({ node }) => node.key === this.#current);
    const { node, row } = this.#rows[index] ?? {};
    const go = (to: number) => (): void => this.#pin(this.#rows[to]?.node);
    const toggle = (): void => node && this.#toggle(node);
    const moves: Record<string, (() => void) | undefined> = {
      ArrowDown: go(index + 1),
      ArrowUp: go(Math.max(index - 1, 0)),
      Enter: () => this.#wanted && this.#goToMatch(event.shiftKey ? -1 : 1),
      Home: go(0),
      End: go(this.#rows.length - 1),
      ArrowRight: row?.ariaExpanded === "false" ? toggle : go(row?.ariaExpanded ? index + 1 : index),
      ArrowLeft: row?.ariaExpanded === "true" ? toggle : () => this.#pin(this.#ancestorsOf(node?.key)[0]),
    };
    const move = moves[event.key];
    if (!move || event.altKey) return;
    event.preventDefault();
    move();
  }

  #render(): void {
    const wanted = this.#wanted;
    const matches = ({ role, className, caption = "", name = "" }: TreeNode): boolean =>
      `${role} ${className} ${caption} #${name}`.toLowerCase().includes(wanted);
    let hiddenBelow = Number.POSITIVE_INFINITY;
    this.#rows = this.#nodes.flatMap((node, index) => {
      if (wanted ? !matches(node) : node.depth > hiddenBelow) return [];
      const collapsed = this.#collapsed.has(node.key);
      hiddenBelow = collapsed ? node.depth : Number.POSITIVE_INFINITY;
      const states = node.states.map((state) => make("span", "state", state));
      const row = make("div", "row", make("span", "twisty"), ...describe(node), ...states);
      const depth = wanted ? 0 : node.depth;
      row.id = `node-${index}`;
      row.role = "treeitem";
      row.ariaLevel = String(depth + 1);
      row.style.setProperty("--depth", String(depth));
      if (!wanted && (this.#nodes[index + 1]?.depth ?? 0) > depth) row.ariaExpanded = String(!collapsed);
      return [{ node, row }];
    });
    this.#list.replaceChildren(...this.#rows.map(({ row }) => row));
    this.#mark();
  }

  #mark(): HTMLElement | undefined {
    this.#list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    const index = this.#rows.findIndex(({ node }) => node.key === this.#current);
    const { length } = this.#rows;
    const matches = length === 0 ? "No match" : index < 0 ? `${length} found` : `${index + 1} of ${length}`;
    setText(byId("matches"), this.#wanted ? matches : "");
    const row = this.#rows[index]?.row;
    row?.setAttribute("aria-selected", "true");
    this.#list.setAttribute("aria-activedescendant", row?.id ?? "");
    return row;
  }
}
