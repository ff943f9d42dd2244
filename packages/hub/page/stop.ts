import type { AppSummary, StackLine, Stop } from "../src/inspector/messages.ts";
import { baseName, byId, make, setText } from "./dom.ts";

function sourceLine(line: string): HTMLElement {
  const [, number = "", mark, text = line] = /^(\d+)([>:]) ?(.*)$/s.exec(line) ?? [];
  return make("div", mark === ">" ? "current" : "", make("span", "number", number), text);
}

function frameRow({ function: name = "??", file, line }: StackLine): HTMLElement {
  const position = line === undefined ? "" : `:${line}`;
  const place = file === undefined ? undefined : make("span", "muted", baseName(file) + position);
  const row = make("li", "", make("span", "function", name), place);
  row.title = file === undefined ? name : `${name} at ${file}${position}`;
  return row;
}

function stopParts({ source, stacks }: Stop): HTMLElement[] {
  const lists = stacks.flatMap(({ language, frames }) => [
    make("h3", "", `${language} stack`),
    make("ol", "", ...frames.map(frameRow)),
  ]);
  return [make("div", "source", ...source.map(sourceLine)), make("div", "stacks", ...lists)];
}

/** Where the debugger holds the application, or the error that it ended with. */
export function showStop(app: AppSummary | undefined): void {
  const { stop, lastError } = app ?? {};
  const [panel, body] = [byId("stop"), byId("stop-body")];
  panel.hidden = !stop && !lastError;
  panel.classList.toggle("crashed", stop?.crashed ?? true);
  setText(byId("stop-title"), stop?.title ?? "The end of its stderr");
  setText(byId("stop-language"), stop?.language ?? "");
  body.replaceChildren(...(stop ? stopParts(stop) : [make("pre", "traceback", lastError)]));
  // A traceback ends with its cause.
  if (!stop) body.scrollTop = body.scrollHeight;
}
