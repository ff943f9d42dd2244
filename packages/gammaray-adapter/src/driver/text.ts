// Texts as a person reads them.
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " " };
const KNOWN_TAG =
  /<\/?(a|b|big|body|br|center|code|div|em|font|h[1-6]|html|i|img|li|p|pre|qt|s|small|span|strong|su[bp]|table|tt|u|[ou]l)\b[^<>]*>/i;

export function withoutMnemonic(text: string): string {
  return text.replace(/\s?\(&\w\)/g, "").replace(/&(&|(?=\S))/g, "$1");
}

function character(entity: string, name: string): string {
  if (!name.startsWith("#")) return ENTITIES[name] ?? entity;
  const code = Number(name.replace("#x", "0x").replace("#", ""));
  return code <= 0x10ffff ? String.fromCodePoint(code) : entity;
}

/** Like Qt, it takes a text for markup if it has a tag that Qt knows. */
export function withoutMarkup(text: string): string {
  if (!KNOWN_TAG.test(text)) return text;
  return text
    .replace(/<(head|style)\b.*?<\/\1>/gis, "")
    .replace(/\s+/g, " ")
    .replace(/<br\b[^<>]*>|<\/(p|div|li|tr|h[1-6])>/gi, "\n")
    .replace(/<[^<>]*>/g, "")
    .replace(/&(#x?[0-9a-f]+|\w+);/gi, character)
    .replace(/ ?\n ?/g, "\n")
    .trim();
}

/** Whether one of the texts has a query's lower-case, single-spaced text in it. */
export function mentions(texts: readonly (string | undefined)[], wanted: string): boolean {
  return texts.some((text) => text?.normalize().toLowerCase().replace(/\s+/g, " ").includes(wanted));
}

/** Whether `drawn` is `text` as Qt would paint it, perhaps shortened with an ellipsis. */
export function isDrawnAs(text: string, drawn: string): boolean {
  const [whole, shown] = [text.replace(/\s+/g, ""), drawn.replace(/\s+/g, "")];
  if (whole === shown) return true;
  // Numbers are drawn with the locale's separators.
  if (/^[-\d.,]+$/.test(shown)) return whole.replace(/[.,]/g, "") === shown.replace(/[.,]/g, "");
  const [head = "", tail] = shown.split(/…|\.\.\./);
  return tail !== undefined && whole.startsWith(head) && whole.endsWith(tail);
}
