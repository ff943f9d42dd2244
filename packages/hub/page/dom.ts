// The page makes elements and text nodes, and never parses a string as markup.

export function part<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${kind.name} #${id}.`);
  return found;
}

export function byId(id: string): HTMLElement {
  return part(id, HTMLElement);
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string | undefined)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child !== undefined));
  return element;
}

/** Leaves the same text alone, so that a selection in it lasts. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function clock(time: number): string {
  return new Date(time).toLocaleTimeString([], { hourCycle: "h23" });
}

export function duration(milliseconds: number): string {
  if (milliseconds < 0.95) return `${milliseconds.toFixed(1)} ms`;
  return milliseconds < 999.5 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}

/** Runs a change to a list, and keeps its end in view unless the reader has scrolled up. */
export function followingEnd(list: HTMLElement, limit: number, change: () => void): void {
  const follow = (): void => {
    if (!list.classList.contains("away")) list.scrollTop = list.scrollHeight;
  };
  if (!list.onscroll) new ResizeObserver(follow).observe(list);
  list.onscroll ??= () =>
    void list.classList.toggle("away", list.scrollHeight - list.scrollTop - list.clientHeight > 24);
  change();
  while (list.childElementCount > limit) list.firstElementChild?.remove();
  follow();
}

export interface Pill {
  /** Undefined for the pill that follows the agent. */
  value: string | undefined;
  text: string;
  state?: string;
  pressed: boolean;
}

/** A row of buttons. They are reused, so that the keyboard focus survives an update. */
export function showPills(row: HTMLElement, pills: readonly Pill[], press: (value: string | undefined) => void): void {
  const buttons = row.querySelectorAll("button");
  for (const [index, { value, text, state = "", pressed }] of pills.entries()) {
    const button = buttons[index] ?? row.appendChild(make("button", ""));
    setText(button, text);
    button.title = state === "follow" ? "Show what the agent last used" : state;
    button.dataset.state = state;
    button.ariaPressed = String(pressed);
    button.onclick = () => press(value);
  }
  for (const spare of [...buttons].slice(pills.length)) spare.remove();
}
