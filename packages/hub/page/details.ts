import type { Details, TreeNode } from "../src/inspector/messages.ts";
import { baseName, byId, make, part, setText } from "./dom.ts";
import { describe } from "./tree.ts";

const COPIED_MS = 1_200;

/** The selected element's locator, source line, id and properties. */
export class DetailsPanel {
  readonly #filter = part("property-filter", HTMLInputElement);
  readonly #values = new Map<string, string | undefined>();
  #properties: Details["properties"] | undefined;

  constructor() {
    this.#filter.oninput = () => this.#renderProperties();
    for (const button of document.querySelectorAll<HTMLButtonElement>("[data-copies]")) {
      button.onclick = () => this.#copy(button);
    }
  }

  /** `details` is absent until the hub has read them, which it cannot do unless the application is `live`. */
  show(node: TreeNode | undefined, details: Details | undefined, live: boolean): void {
    byId("hint").hidden = node !== undefined;
    byId("element").hidden = node === undefined;
    const className = node && node.role !== "generic" ? [make("span", "muted", node.className)] : [];
    byId("heading").replaceChildren(...(node ? describe(node) : []), ...className);
    const pending = !details && live ? "…" : "none";
    this.#showValue("locator", details?.locator, details?.locator ?? pending);
    this.#showValue("source", node?.source, node?.source ? baseName(node.source) : "not known to the runtime");
    this.#showValue("id", details?.id, details?.id ?? pending);
    const unread = details || live ? "" : "Locators and properties are read from a running application.";
    setText(byId("caution"), details?.caution ?? unread);
    if (details?.properties === this.#properties) return;
    this.#properties = details?.properties;
    this.#renderProperties();
  }

  #showValue(name: string, value: string | undefined, shown: string): void {
    const field = byId(name);
    this.#values.set(name, value);
    setText(field, shown);
    field.title = value ?? "";
    field.classList.toggle("muted", value === undefined);
    field.nextElementSibling?.toggleAttribute("disabled", value === undefined);
  }

  async #copy(button: HTMLButtonElement): Promise<void> {
    button.textContent = await navigator.clipboard.writeText(this.#values.get(button.dataset.copies ?? "") ?? "").then(
      () => "Copied",
      () => "Refused",
    );
    setTimeout(() => setText(button, "Copy"), COPIED_MS);
  }

  #renderProperties(): void {
    const wanted = this.#filter.value.trim().toLowerCase();
    const rows = (this.#properties ?? [])
      .filter(({ name }) => name.toLowerCase().includes(wanted))
      .map(({ name, type, value }) => {
        const swatch = /^#[\da-f]{6}$/i.test(value) ? make("span", "swatch") : undefined;
        swatch?.style.setProperty("background", value);
        const row = make("tr", "", make("th", "", name), make("td", "", swatch, value));
        row.title = `${type} ${name}`;
        return row;
      });
    byId("properties").replaceChildren(...rows);
  }
}
