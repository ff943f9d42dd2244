// A call's arguments for the timeline. Anything typed or set may be a password, so only what is known to name a
// thing is shown, and an argument that a new tool brings is hidden until it is listed here.
import type { Fields } from "@qt-mcp-hub/protocol";
import { shorten } from "../ui/locate/text.ts";

const HIDDEN = "•••";
const LONGEST_NAME = 120;
const LONGEST_SUMMARY = 600;
const MEMBERS_SHOWN = 20;
const DEEPEST = 4;

/** Arguments whose strings name something. */
const NAMES = new Set(
  `action app widget_id window root role label placeholder tooltip object_name class_name accessible_name title path
   name names state signal button modifiers direction command executable cwd inspect display route file function type
   node_id thread_id operation_id breakpoint_id`.split(/\s+/),
);
/** Arguments whose numbers are content too, such as a PIN. */
const CONTENT = /^(text|values?|keys?|args|env|params|expected|data|bytes)$/;
/** Tools whose `text` is searched for on the screen. */
const SEARCHES = new Set(["qt_find_widgets"]);
/** Single keys can spell a password; shortcuts and these cannot. */
const HARMLESS_KEY =
  /^((ctrl|meta)\+\S+|((shift|alt)\+)?(enter|return|tab|esc|escape|backspace|delete|up|down|left|right|home|end|page(up|down)|f\d+))$/i;

export interface Redacted {
  summary: string;
  /** Something was left out, which an error message might quote. */
  withheld: boolean;
}

export function redact(tool: string, args: Fields): Redacted {
  let withheld = false;
  const hide = (): string => {
    withheld = true;
    return HIDDEN;
  };
  const some = <T>(items: readonly T[], describe: (item: T) => string): string =>
    [...items.slice(0, MEMBERS_SHOWN).map(describe), ...(items.length > MEMBERS_SHOWN ? [hide()] : [])].join(", ");
  const members = (fields: object, searching: boolean, depth: number): string =>
    some(Object.entries(fields), ([name, value]) => `${shorten(name, 40)}: ${show(name, value, searching, depth)}`);

  function show(name: string, value: unknown, searching: boolean, depth: number): string {
    if (typeof value === "string") {
      const searched = searching && (name === "text" || name === "text_contains");
      const harmless = NAMES.has(name) || searched || (name === "key" && HARMLESS_KEY.test(value));
      return harmless ? JSON.stringify(shorten(value, LONGEST_NAME)) : hide();
    }
    if (CONTENT.test(name) || depth > DEEPEST) return hide();
    if (typeof value !== "object" || value === null) return String(value);
    if (Array.isArray(value)) return `[${some(value, (item) => show(name, item, false, depth + 1))}]`;
    return `{${members(value, name === "locator", depth + 1)}}`;
  }

  const { app: _shownApart, ...own } = args;
  const summary = shorten(members(own, SEARCHES.has(tool), 0), LONGEST_SUMMARY);
  return { summary, withheld };
}
