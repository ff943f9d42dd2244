import type { Registry } from "./registry.ts";
import { TOOL_NAMES } from "./unlisted.ts";

const LINES = [
  "Start a Qt program (.py, .qml or a binary; no edits needed) with hub_launch.",
  "Read what is on screen with qt_get_ui_snapshot, and afterwards only qt_get_ui_changes. Pictures cost far more.",
  'Act directly by locator, such as {"role":"button","text":"Save"}: actions wait for their element and report what they verified. Put several steps, and a final wait_for, in one qt_batch.',
  "To see why an action crashes or misbehaves, use debugger_add_breakpoint: the action's own reply has the stop. C++ and QML need hub_launch debug:true, and QML its breakpoints before that.",
  "After an edit, hub_reload; else hub_restart with replay:true. If a reply has blocked_ms, qt_profile tells why.",
  "For a QML item that is not seen or has a wrong value, use gammaray_explain_item.",
  "For a program without a UI, a core file or a board, use debugger_start.",
  "Most tools are not in your list: find one with hub_tools, and run it with hub_call.",
  "Replies carry what happened meanwhile in events. Pass app only when several applications run.",
];

/** The cheap workflow, less the lines about tools that this server does not offer. */
export function instructionsFor(registry: Registry): string {
  const listed = new Set(registry.listed().map((tool) => tool.name));
  const isUnlisted = (name: string): boolean => listed.has("hub_call") && registry.exposure(name) === "unlisted";
  return LINES.filter((line) => (line.match(TOOL_NAMES) ?? []).every((name) => listed.has(name) || isUnlisted(name)))
    .map((line) => line.replace(TOOL_NAMES, (name) => (isUnlisted(name) ? `${name} through hub_call` : name)))
    .join("\n");
}
