// The links of a Text or TextEdit, and where they are in it.
import type { Point, Rect } from "@qt-mcp-hub/protocol";
import type { DocumentLink } from "./host.ts";
import { Format } from "./kinds.ts";
import { contains, placeOf } from "./places.ts";
import { type Item, invoke, numberOf, range, stringOf } from "./qt.ts";
import { ask } from "./session.ts";
import { bounded, fingerprint, fromMarkup, matcher } from "./text.ts";
import type { Node } from "./tree.ts";

const Align = { right: 0x02, centre: 0x04, bottom: 0x40, middle: 0x80 };
const ANCHOR = /<a\s[^<>]*?href\s*=\s*(?:"([^"]*)"|'([^']*)')[^<>]*>([\s\S]*?)(?=<\/a\s*>|<a\s|$)/gi;
const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };
/** In pixels, and less than any letter is wide. */
const PROBE_STEP = 3;
const PROBED = Symbol("probed");
const PARSED = Symbol("parsed");

export interface Link {
  /** Ends when other text takes its place. */
  id: string;
  href: string;
  text: string;
  /** In the item: the rectangle around all its lines, and a point on it. Neither is known before it is laid out. */
  place(): { rect: Rect; spot?: Point };
}

export interface Wanted {
  at?: number;
  text?: string;
  by_role?: boolean;
}

interface StyledAnchor {
  id: string;
  start: number;
  href: string;
  text: string;
}

interface Stretch {
  href: string;
  rect: Rect;
}

function idOf(start: number, href: string, text: string): string {
  return `${start}.${fingerprint(`${href} ${text}`)}`;
}

function middleOf({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

function linkAt(item: Item, { x, y }: Point): string {
  return invoke<string>(item, "linkAt", x, y);
}

/** Where padding and alignment put content of this size. */
function cornerOf({ item, is }: Node, width: number, height: number): Point {
  const [left, top] = [numberOf(item.leftPadding), numberOf(item.topPadding)];
  const spareWidth = item.width - left - numberOf(item.rightPadding) - width;
  const spareHeight = item.height - top - numberOf(item.bottomPadding) - height;
  const [across, down] = [item.effectiveHorizontalAlignment, item.verticalAlignment];
  const x = spareWidth * (across === Align.right ? 1 : across === Align.centre ? 0.5 : 0);
  const y = spareHeight * (down === Align.bottom ? 1 : down === Align.middle ? 0.5 : 0);
  return { x: left + (is.QQuickTextEdit ? Math.max(x, 0) : x), y: top + y };
}

function heightsSeen(node: Node): number[] | undefined {
  const { room, visible } = placeOf(node);
  if (!room || !visible) return undefined;
  const [top, bottom] = [room.y, room.y + room.height].map((y) => node.item.mapFromItem(null, room.x, y).y);
  const above = cornerOf(node, 0, numberOf(node.item.contentHeight)).y;
  return [numberOf(top) - above, numberOf(bottom) - above].sort((a, b) => a - b);
}

function documentLinks(node: Node, wanted: Wanted, gaps: string[]): Link[] {
  const found = ask("links", node.item, { ...wanted, seen: heightsSeen(node) });
  gaps.push(...found.gaps);
  const corner = found.links.length > 0 ? cornerOf(node, found.width, found.height) : { x: 0, y: 0 };
  const moved = (rect: Rect): Rect => ({ ...rect, x: rect.x + corner.x, y: rect.y + corner.y });
  return found.links.map(({ start, href, text, rect, spot }: DocumentLink) => ({
    id: idOf(start, href, text),
    href: bounded(href),
    text: bounded(text),
    place() {
      const point = middleOf(moved(spot));
      // A TextEdit's own linkAt is off by its padding.
      // https://github.com/qt/qtdeclarative/blob/v6.7.2/src/quick/items/qquicktextedit.cpp#L3582-L3586
      const drawn = node.is.QQuickTextEdit ? spot.width > 0 : linkAt(node.item, point) === href;
      return { rect: moved(rect), spot: drawn ? point : undefined };
    },
  }));
}

/** The links that a strip of the item crosses, from left to right. */
function probeStrip(item: Item, strip: Rect): Stretch[] {
  const found: Stretch[] = [];
  let open: Stretch | undefined;
  for (let x = strip.x; x < strip.x + strip.width; x += PROBE_STEP) {
    const href = invoke<string>(item, "linkAt", x + PROBE_STEP / 2, strip.y + strip.height / 2);
    if (href === "") open = undefined;
    else if (open?.href === href) open.rect.width += PROBE_STEP;
    else {
      open = { href, rect: { ...strip, x, width: PROBE_STEP } };
      found.push(open);
    }
  }
  return found;
}

/** Styled text tells nothing of its layout but the link at a point, so this asks along each line. */
function scanLines(node: Node): Stretch[] {
  const { item } = node;
  const height = numberOf(item.contentHeight);
  const corner = cornerOf(node, numberOf(item.contentWidth), height);
  // Qt 5, and Qt 6 before a fix for 6.11, may take the clicks of aligned text at the item's left edge.
  // https://github.com/qt/qtdeclarative/commit/25ebdb58c9e0d965ef836d6c720844587febc160
  const [x, y] = [Math.min(0, corner.x), corner.y];
  const width = corner.x + numberOf(item.contentWidth) - x;
  const step = Math.max(2, Math.min(height / Math.max(1, numberOf(item.lineCount)) / 2, 10));
  const backwards = /^[^A-Za-z]*[\u0590-\u08ff]/.test(fromMarkup(stringOf(item.text)));
  const stretches: Stretch[] = [];
  let above: Stretch[] = [];
  range(Math.round(height / step)).forEach((strip) => {
    const row = probeStrip(item, { x, y: y + strip * step, width, height: step });
    above = (backwards ? row.reverse() : row).map((each) => {
      const same = above.find(
        ({ href, rect }) => href === each.href && rect.x === each.rect.x && rect.width === each.rect.width,
      );
      if (same) same.rect.height += step;
      else stretches.push(each);
      return same ?? each;
    });
  });
  return stretches;
}

function stretchesOf(node: Node): Stretch[] {
  const { item } = node;
  const { x, y } = cornerOf(node, numberOf(item.contentWidth), numberOf(item.contentHeight));
  const layout = [x, y, item.width, item.contentWidth, item.contentHeight, item.font, item.text].join();
  let known = item[PROBED] as { layout: string; stretches: Stretch[] } | undefined;
  if (known?.layout !== layout) {
    known = { layout, stretches: scanLines(node) };
    item[PROBED] = known;
  }
  return known.stretches;
}

function around(rects: readonly Rect[]): Rect {
  const [x, y] = [Math.min(...rects.map((each) => each.x)), Math.min(...rects.map((each) => each.y))];
  const right = Math.max(...rects.map((each) => each.x + each.width));
  return { x, y, width: right - x, height: Math.max(...rects.map((each) => each.y + each.height)) - y };
}

/** Links with one target share its stretches in their order, each by the length of its text. */
function shareOf(stretches: readonly Stretch[], lengths: readonly number[], which: number): Rect[] {
  if (stretches.length === lengths.length) return stretches.slice(which, which + 1).map(({ rect }) => rect);
  const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);
  const scale = sum(stretches.map(({ rect }) => rect.width)) / sum(lengths);
  const [from, to] = [sum(lengths.slice(0, which)) * scale, sum(lengths.slice(0, which + 1)) * scale];
  let passed = 0;
  return stretches
    .map(({ rect }) => rect)
    .filter(({ width }) => {
      passed += width;
      return passed - width / 2 >= from && passed - width / 2 < to;
    });
}

function anchorsOf(item: Item, markup: string): StyledAnchor[] {
  const known = item[PARSED] as { markup: string; anchors: StyledAnchor[] } | undefined;
  if (known?.markup === markup) return known.anchors;
  const anchors: StyledAnchor[] = [];
  ANCHOR.lastIndex = 0;
  for (let found = ANCHOR.exec(markup); found; found = ANCHOR.exec(markup)) {
    const [href, text] = [found[1] || found[2], fromMarkup(found[3] ?? "").replace(/\s+/g, " ")];
    if (href) anchors.push({ id: idOf(found.index, href, text), start: found.index, href, text });
  }
  item[PARSED] = { markup, anchors };
  return anchors;
}

function styledLinks(node: Node, markup: string, { at, text: needle }: Wanted): Link[] {
  const all = anchorsOf(node.item, markup);
  const matches = matcher(needle ?? "");
  let stretches: Stretch[] | undefined;
  const placeLink = (link: StyledAnchor): ReturnType<Link["place"]> => {
    stretches ??= placeOf(node).visible ? stretchesOf(node) : [];
    const namesakes = all.filter(({ href }) => href === link.href);
    const own = stretches.filter(({ href }) => href === link.href);
    const lengths = namesakes.map(({ text }) => text.length || 1);
    const rects = shareOf(own, lengths, namesakes.indexOf(link));
    return rects[0] ? { rect: around(rects), spot: middleOf(rects[0]) } : { rect: NOWHERE };
  };
  return all
    .filter(({ start, text }) => (at === undefined ? matches(text) : start === at))
    .map((link) => ({ id: link.id, href: bounded(link.href), text: bounded(link.text), place: () => placeLink(link) }));
}

export function linksOf(node: Node, wanted: Wanted, gaps: string[] = []): Link[] {
  const { is, item } = node;
  const format = is.QQuickText || is.QQuickTextEdit ? item.textFormat : Format.plain;
  if (format === Format.plain) return [];
  if (is.QQuickTextEdit || format === Format.markdown) return documentLinks(node, wanted, gaps);
  const markup = stringOf(item.text);
  if (!markup.includes("<") || !/href/i.test(markup)) return [];
  return format === Format.rich ? documentLinks(node, wanted, gaps) : styledLinks(node, markup, wanted);
}

/** `point` is in the item. */
export function linkUnder(node: Node, point: Point): Link | undefined {
  const { is, item } = node;
  const isThere = (link: Link): boolean => contains(link.place().rect, point);
  if (is.QQuickTextEdit)
    return linksOf(node, { at: invoke<number>(item, "positionAt", point.x, point.y) }).find(isThere);
  const href = is.QQuickText ? linkAt(item, point) : "";
  return href === "" ? undefined : linksOf(node, {}).find((each) => each.href === href && isThere(each));
}
