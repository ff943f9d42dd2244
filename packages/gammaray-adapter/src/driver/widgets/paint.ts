// Tabs, menu entries and rows are no objects, and no property tells where they are. The probe can record how a widget
// paints itself, which shows each text and the area that it is clipped to.
import type { Point, Rect } from "@qt-mcp-hub/protocol";
import { grid } from "../../probe/batch.ts";
import { rowsOf } from "../../probe/models.ts";
import { boundsOf, contains, cornersOf, plus, type Transform } from "../geometry.ts";
import type { Survey, Widget } from "./survey.ts";

export interface Painted {
  /** The separate texts in the area, such as an entry's caption and its shortcut. */
  texts: string[];
  /** In the window's coordinates. */
  area: Rect;
}

const NUMBER = /-?\d+(?:\.\d+)?(?:e[-+]?\d+)?/g;
const TEXT = /^position: (\S+), (\S+), text: "(.*)", font: /s;
/** For a text that nothing clips, whose size the recording does not have. */
const GUESSED = { ascent: 11, height: 14, character: 6 };
const COMMANDS_READ = 20_000;

const numbersIn = (text: string): number[] => (text.match(NUMBER) ?? []).map(Number);

function transformOf(argument: string): Transform {
  const [a = 1, b = 0, , c = 0, d = 1, , x = 0, y = 0] = numbersIn(argument);
  return (point) => ({ x: a * point.x + c * point.y + x, y: b * point.x + d * point.y + y });
}

/** Reads pairs of a command's name and its arguments, as the probe words them. */
function paintedTexts(commands: readonly (readonly [string, string])[], whole: Rect): Painted[] {
  const painted: Painted[] = [];
  const saved: Transform[] = [];
  let transform: Transform = (point) => point;
  let clip: Rect | undefined;
  /** Qt draws a text in pieces where its font changes, as at a mnemonic. */
  let piece: Point | undefined;
  for (const [name, argument] of commands) {
    if (name === "Save") saved.push(transform);
    else if (name === "Restore") transform = saved.pop() ?? transform;
    else if (name === "SetTransform") transform = transformOf(argument);
    else if (name === "Translate") {
      const [before, [x = 0, y = 0]] = [transform, numbersIn(argument)];
      transform = (point) => before(plus(point, { x, y }));
    } else if (/^Clip(Rect|Region)$/.test(name) && argument.startsWith("Replace")) {
      const [x = 0, y = 0, width = 0, height = 0] = numbersIn(argument);
      const area = boundsOf(cornersOf({ x, y, width, height }).map(transform));
      clip = width < whole.width || height < whole.height ? area : undefined;
    }
    if (name === "Save" || name === "Restore") piece = undefined;
    const [, x, y, text] = (name.startsWith("DrawText") && TEXT.exec(argument)) || [];
    if (text === undefined) continue;
    const at = { x: Number(x), y: Number(y) };
    const anchor = transform({ x: at.x + 1, y: at.y - 3 });
    const last = painted.at(-1);
    const area = contains(clip, anchor) ? clip : undefined;
    if (last && piece?.y === at.y && at.x > piece.x && (!area || last.area === area)) {
      last.texts.push(`${last.texts.pop()}${text}`);
      if (!area) last.area.width += text.length * GUESSED.character;
    } else if (last && last.area === area) last.texts.push(text);
    else {
      const guess = {
        x: at.x,
        y: at.y - GUESSED.ascent,
        width: text.length * GUESSED.character,
        height: GUESSED.height,
      };
      painted.push({ texts: [text], area: area ?? boundsOf(cornersOf(guess).map(transform)) });
    }
    piece = at;
  }
  // Some styles draw a disabled text twice.
  return painted.map(({ texts, area }) => ({ texts: [...new Set(texts)], area: plus(area, whole) }));
}

/** What a visible widget paints, without its children, in the order of painting. */
export async function paintOf(survey: Survey, widget: Widget): Promise<Painted[]> {
  await survey.read([widget]);
  if (!survey.values(widget).flag("visible")) return [];
  const analyzer = `${widget.base}.painting.analyzer`;
  const model = `${analyzer}.paintBufferModel`;
  const { look } = survey;
  const record = (rows: number) =>
    look.ask(widget, (batch) => {
      batch.monitor(model).call(analyzer, "requestUpdate");
      const answers = { counts: batch.counts(model, [[]]), cells: batch.cells(model, grid([], 0, rows, [0, 1])) };
      batch.monitor(model, false);
      return answers;
    });
  const count = (await record(0)).counts.value[0]?.rows ?? 0;
  const commands = rowsOf((await record(Math.min(count * 2, COMMANDS_READ))).cells.value);
  const pairs = commands.map(({ cells: [name, argument] }) => [name?.text ?? "", argument?.text ?? ""] as const);
  return paintedTexts(pairs, survey.place(widget).rect);
}
