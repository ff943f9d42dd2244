import type { StackLine, Stop } from "../src/inspector/messages.ts";
import { baseName, byId, make } from "./dom.ts";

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

/** Where the debugger holds the application, if it does. */
export function showStop(stop: Stop | undefined): void {
  const panel = byId("stop");
  panel.hidden = !stop;
  if (!stop) return;
  panel.classList.toggle("crashed", stop.crashed);
  byId("stop-body").replaceChildren(
    make("p", "title", stop.title),
    make("div", "source", ...stop.source.map(sourceLine)),
    ...stop.stacks.flatMap(({ language, frames }) => [
      make("h3", "", `${language} stack`),
      make("ol", "", ...frames.map(frameRow)),
    ]),
  );
}
