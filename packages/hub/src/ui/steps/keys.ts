// Key names as QKeySequence writes them.
import { HubError, type KeyStroke } from "@qt-mcp-hub/protocol";
import { didYouMean } from "../locate/text.ts";

const SHIFT = 0x0200_0000;
const CONTROL = 0x0400_0000;
const ALT = 0x0800_0000;
const META = 0x1000_0000;
const MODIFIERS = new Map([
  ["shift", SHIFT],
  ["ctrl", CONTROL],
  ["control", CONTROL],
  // Qt reports the Command key as Control.
  ["cmd", CONTROL],
  ["alt", ALT],
  ["meta", META],
  ["num", 0x2000_0000],
]);

const SPECIAL = 0x0100_0000;
const NAMED_KEYS: [names: string, key: number, text?: string][] = [
  ["Escape Esc", SPECIAL, "\x1b"],
  ["Tab", SPECIAL + 0x01, "\t"],
  ["Backtab", SPECIAL + 0x02],
  ["Backspace", SPECIAL + 0x03, "\b"],
  // Qt's own Enter is the one on the keypad, which is not what people mean.
  ["Return Enter", SPECIAL + 0x04, "\r"],
  ["Insert Ins", SPECIAL + 0x06],
  ["Delete Del", SPECIAL + 0x07, "\x7f"],
  ["Pause", SPECIAL + 0x08],
  ["Print", SPECIAL + 0x09],
  ["Home", SPECIAL + 0x10],
  ["End", SPECIAL + 0x11],
  ["Left ArrowLeft", SPECIAL + 0x12],
  ["Up ArrowUp", SPECIAL + 0x13],
  ["Right ArrowRight", SPECIAL + 0x14],
  ["Down ArrowDown", SPECIAL + 0x15],
  ["PageUp PgUp", SPECIAL + 0x16],
  ["PageDown PgDown", SPECIAL + 0x17],
  ["Shift", SPECIAL + 0x20],
  ["Control Ctrl", SPECIAL + 0x21],
  ["Meta", SPECIAL + 0x22],
  ["Alt", SPECIAL + 0x23],
  ["Menu", SPECIAL + 0x55],
  ["Back", SPECIAL + 0x61],
  ["Forward", SPECIAL + 0x62],
  ["Space", 0x20, " "],
  ["Plus", 0x2b, "+"],
  ["Comma", 0x2c, ","],
  ["Minus", 0x2d, "-"],
  ...Array.from({ length: 35 }, (_, index): [string, number] => [`F${index + 1}`, SPECIAL + 0x30 + index]),
];
const KEYS = NAMED_KEYS.flatMap(([names, key, text = ""]) => names.split(" ").map((name) => ({ name, key, text })));

/** Such as `Ctrl+Shift`. */
export function parseModifiers(names = ""): number {
  let modifiers = 0;
  for (const name of names.split(/[+,|\s]+/).filter(Boolean)) {
    const modifier = MODIFIERS.get(name.toLowerCase());
    if (modifier === undefined) {
      throw new HubError("INVALID_ARGUMENT", `${JSON.stringify(name)} is no modifier. Use Ctrl, Shift, Alt or Meta.`);
    }
    modifiers |= modifier;
  }
  return modifiers;
}

/** One key with its modifiers, such as `Ctrl+S`, `Return` or `Ctrl++`. */
export function parseKey(combination: string): KeyStroke {
  const split = combination.length > 1 ? combination.lastIndexOf("+", combination.length - 2) : -1;
  const modifiers = parseModifiers(combination.slice(0, Math.max(split, 0)));
  const written = combination.slice(split + 1);
  const name = (written.trim() || written).replace(/^(Qt[.:]+)?Key_(?=.)/, "");
  const typed = (text: string): string => (modifiers & (CONTROL | ALT | META) ? "" : text);

  const wanted = name.replace(/[ _]/g, "").toLowerCase();
  const named = KEYS.find((key) => key.name.toLowerCase() === wanted);
  if (named?.name === "Tab" && modifiers & SHIFT) return { key: SPECIAL + 0x02, modifiers, text: "" };
  if (named) return { key: named.key, modifiers, text: typed(named.text) };
  const upper = [...name.toUpperCase()].length === 1 ? name.toUpperCase() : name;
  const key = upper.codePointAt(0);
  if (key !== undefined && key >= 0x20 && [...name].length === 1) {
    return { key, modifiers, text: typed(modifiers & SHIFT ? upper : name) };
  }
  const names = KEYS.map((each) => each.name);
  throw new HubError(
    "INVALID_ARGUMENT",
    `${JSON.stringify(name)} is no key.${didYouMean(name, names)} Write one such as "Return" or "Ctrl+S"; qt_type_text types text.`,
  );
}
