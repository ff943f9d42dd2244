import type { Details, TreeNode } from "../src/inspector/messages.ts";
import { baseName, byId, make, part, setText } from "./dom.ts";
import { describe } from "./tree.ts";

const COPIED_MS = 1_200;

/** The selected element's locator, source line, id and properties. */
export class DetailsPanel {
  readonly #filter = part("property-filter", HTMLInputElement);
  readonly #values = new Map<string, string | undefined>();
  #properties: Details["properties"] | undefined;
  /** The application is still being asked about the selected element. */
  #pending = false;
  /** What to copy as soon as it has answered. */
  #wanted: string | undefined;

  /** `hold` keeps the selection where it is, for a copy that has to wait. */
  constructor(private readonly hold: () => void) {
    this.#filter.oninput = () => this.#renderProperties();
    for (const button of document.querySelectorAll<HTMLButtonElement>("[data-copies]")) {
      button.onclick = () => this.copy(button.dataset.copies ?? "");
    }
  }

  /** `details` is absent until the hub has read them, which it cannot do unless the application is `live`. */
  show(node: TreeNode | undefined, details: Details | undefined, live: boolean): void {
    byId("hint").hidden = node !== undefined;
    byId("element").hidden = node === undefined;
    const className = node && node.role !== "generic" ? [make("span", "muted", node.className)] : [];
    byId("heading").replaceChildren(...(node ? describe(node) : []), ...className);
    this.#pending = node !== undefined && !details && live;
    const pending = this.#pending ? "…" : "none";
    this.#showValue("locator", details?.locator, details?.locator ?? pending);
    this.#showValue("source", node?.source, node?.source ? baseName(node.source) : "not known");
    this.#showValue("id", details?.id, details?.id ?? pending);
    const unread = details || live ? "" : "Locators and properties are read from a running application.";
    setText(byId("caution"), details?.caution ?? unread);
    if (this.#wanted && !this.#pending) this.copy(this.#wanted);
    if (details?.properties === this.#properties) return;
    this.#properties = details?.properties;
    this.#renderProperties();
  }

  /** Copies the locator, the source line or the id. */
  copy(name: string): void {
    this.#wanted = this.#pending ? name : undefined;
    const value = this.#values.get(name);
    const button = byId(name).nextElementSibling;
    if (this.#pending) this.hold();
    else if (value !== undefined && button instanceof HTMLElement) void this.#write(value, button);
  }

  cancelCopy(): void {
    this.#wanted = undefined;
  }

  #showValue(name: string, value: string | undefined, shown: string): void {
    const field = byId(name);
    this.#values.set(name, value);
    // A locator breaks between its fields.
    const parts = shown.split(/(?<=,)(?=")/).flatMap((piece) => [piece, make("wbr", "")]);
    if (field.textContent !== shown) field.replaceChildren(...parts);
    field.title = value ?? "";
    field.classList.toggle("muted", value === undefined);
    field.nextElementSibling?.toggleAttribute("disabled", value === undefined);
  }

  async #write(value: string, button: HTMLElement): Promise<void> {
    button.textContent = await navigator.clipboard.writeText(value).then(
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
