import type { Tool } from "@qt-mcp-hub/protocol";

const LINES = [
  "Start a Qt program (.py, .qml or a binary; no edits needed) with hub_launch.",
  "Read what is on screen with qt_get_ui_snapshot, and afterwards only qt_get_ui_changes. Pictures cost far more.",
  'Act directly by locator, such as {"role":"button","text":"Save"}: actions wait for their element and report what they verified. Put several steps, and a final wait_for, in one qt_batch.',
  "To see why an action crashes or misbehaves, give hub_launch debug:true and use debugger_add_breakpoint: the action's own reply has the stop. After an edit, hub_restart.",
  "For a QML item that is not seen or has a wrong value, use gammaray_explain_item.",
  "For a program without a UI, a core file or a board, use debugger_start.",
  "Replies carry what happened meanwhile in events. Pass app only when several applications run.",
];

/** The cheap workflow, less the lines about tools that this server does not list. */
export function instructionsFor(tools: readonly Tool[]): string {
  const names = new Set(tools.map((tool) => tool.name));
  return LINES.filter((line) =>
    (line.match(/\b(hub|qt|gammaray|debugger)_\w+/g) ?? []).every((name) => names.has(name)),
  ).join("\n");
}
