import { byId, part } from "./dom.ts";

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  sessionStorage.setItem("theme", dataset.theme);
}

export interface KeyActions {
  copy(what: string): void;
  unpin(): void;
}

/** The theme switch, and the keys that work anywhere but in a text field. */
export function bindKeys({ copy, unpin }: KeyActions): void {
  const theme = sessionStorage.getItem("theme");
  if (theme) document.documentElement.dataset.theme = theme;
  byId("theme").onclick = switchTheme;
  // Not every browser lets the keyboard reach a region that scrolls.
  for (const region of document.querySelectorAll<HTMLElement>(".scroll")) region.tabIndex = 0;

  const press = (id: string) => (): void => byId(id).click();
  const shortcuts: Record<string, (() => void) | undefined> = {
    "/": () => {
      byId("filter").focus();
      part("filter", HTMLInputElement).select();
    },
    Escape: unpin,
    c: () => copy("locator"),
    s: () => copy("source"),
    i: () => copy("id"),
    "+": press("zoom-in"),
    "=": press("zoom-in"),
    "-": press("zoom-out"),
    "0": press("zoom-fit"),
    t: switchTheme,
  };
  document.onkeydown = (event) => {
    const shortcut = shortcuts[event.key];
    if (!shortcut || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    shortcut();
  };
}
