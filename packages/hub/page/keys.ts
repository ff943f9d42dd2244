import { byId } from "./dom.ts";

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  sessionStorage.setItem("theme", dataset.theme);
}

/** The theme switch, and the keys that work anywhere but in a text field. */
export function bindKeys(unpin: () => void): void {
  const theme = sessionStorage.getItem("theme");
  if (theme) document.documentElement.dataset.theme = theme;
  byId("theme").onclick = switchTheme;
  // Not every browser lets the keyboard reach a region that scrolls.
  for (const region of document.querySelectorAll<HTMLElement>(".scroll")) region.tabIndex = 0;

  const copy = (what: string) => (): void => document.querySelector<HTMLElement>(`[data-copies=${what}]`)?.click();
  const shortcuts: Record<string, (() => void) | undefined> = {
    "/": () => byId("filter").focus(),
    Escape: unpin,
    c: copy("locator"),
    s: copy("source"),
    i: copy("id"),
    t: switchTheme,
  };
  document.onkeydown = (event) => {
    const shortcut = shortcuts[event.key];
    if (!shortcut || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    shortcut();
  };
}
