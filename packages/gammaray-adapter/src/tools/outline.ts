// A tree as indented text, cut level by level to fit a reply.
import { maxTokensArgument, replyCharacters } from "@qt-mcp-hub/protocol";
import { z } from "zod";

export const treeArguments = {
  depth: z.int().min(0).optional(),
  window: z.string().optional(),
  max_tokens: maxTokensArgument,
};

/** Room for the reply's first block. */
const HEADER_CHARACTERS = 600;

export function outlineCharacters(maxTokens: number | undefined): number {
  const characters = replyCharacters(maxTokens);
  return characters - Math.min(HEADER_CHARACTERS, characters / 2);
}

export interface Branch<T> {
  parent(node: T): T | undefined;
  /** Ends with its id. Called only for nodes that are about to be shown. */
  line(node: T): string;
  /** Including those that were not read. */
  childCount(node: T): number;
  compare?(a: T, b: T): number;
}

/** The nodes that match, and their ancestors, in the order given. */
export function withAncestors<T>(nodes: readonly T[], matches: readonly T[], parent: (node: T) => T | undefined): T[] {
  const kept = new Set<T>();
  for (const match of matches) {
    for (let node: T | undefined = match; node !== undefined && !kept.has(node); node = parent(node)) kept.add(node);
  }
  return nodes.filter((node) => kept.has(node));
}

interface Line<T> {
  node: T;
  text: string;
  indent: string;
  children: Line<T>[] | undefined;
}

/** `nodes` are level by level, the root first. A node with children that are not shown has `(+N)` before its id. */
export function renderOutline<T>(nodes: readonly T[], branch: Branch<T>, characters: number) {
  const parents = new Map<T | undefined, Line<T>>();
  const stack: Line<T>[] = [];
  let used = 0;
  let full = false;
  for (const node of nodes) {
    const parent = parents.get(branch.parent(node));
    if (!parent && stack.length > 0) continue;
    const line = { node, text: branch.line(node), indent: parent ? `${parent.indent}  ` : "", children: undefined };
    used += line.indent.length + line.text.length + (branch.childCount(node) > 0 ? " (+10)\n".length : 1);
    full = used > characters && parent !== undefined;
    if (full) break;
    parents.set(node, line);
    if (!parent) stack.push(line);
    else if (parent.children) parent.children.push(line);
    else parent.children = [line];
  }
  const { compare } = branch;
  const lines: string[] = [];
  let hidden = 0;
  for (let line = stack.pop(); line !== undefined; line = stack.pop()) {
    const { node, text, indent, children } = line;
    const missing = Math.max(0, branch.childCount(node) - (children?.length ?? 0));
    hidden += missing;
    lines.push(indent + (missing > 0 ? text.replace(/\S+$/, `(+${missing}) $&`) : text));
    if (compare) children?.sort((a, b) => compare(a.node, b.node));
    for (const child of children?.reverse() ?? []) stack.push(child);
  }
  return { text: lines.join("\n"), shown: lines.length, hidden, full };
}

export function cutNote({ hidden, full }: { hidden: number; full: boolean }): string | undefined {
  if (hidden === 0 && !full) return undefined;
  return "Not all is shown: (+N) marks N more children. Pass a line's id as root, or raise depth or max_tokens.";
}

export const DISTURBED = "The scene changed during the walk, so what came or moved meanwhile may be missing.";
