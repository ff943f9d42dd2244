import { type Fields, maxTokensArgument, replyCharacters } from "@qt-mcp-hub/protocol";
import { z } from "zod";

export const pageArguments = { offset: z.int().min(0).optional(), max_tokens: maxTokensArgument };

export interface PageRequest {
  offset?: number;
  limit?: number;
  max_tokens?: number;
}

/** The rest of a reply's allowance is for its other fields and events. */
const SHARE = 0.85;

/** The leading items that fit a reply, and at least one. Only those are rendered, since an id has a cost. */
export function fitting<T, Shown>(items: readonly T[], render: (item: T) => Shown, maxTokens?: number): Shown[] {
  let room = replyCharacters(maxTokens) * SHARE;
  const shown: Shown[] = [];
  for (const item of items) {
    const rendered = render(item);
    room -= JSON.stringify(rendered).length + 1;
    if (room < 0 && shown.length > 0) break;
    shown.push(rendered);
  }
  return shown;
}

/** Says what a reply left out and how to get it. */
export function remainder(total: number, end: number, advice = "narrow the request"): Fields {
  if (end >= total) return {};
  return { next_offset: end, truncated: `${total - end} more: pass offset=${end}, or ${advice}.` };
}

export function pageOf<T, Shown>(
  items: readonly T[],
  render: (item: T) => Shown,
  { offset = 0, limit = Infinity, max_tokens }: PageRequest,
  advice?: string,
): { shown: Shown[]; rest: Fields } {
  const shown = fitting(items.slice(offset, offset + limit), render, max_tokens);
  return { shown, rest: remainder(items.length, offset + shown.length, advice) };
}
