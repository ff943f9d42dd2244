// Which element is at a point of the picture.
import type { Hit, Point, TreeNode } from "../src/inspector/messages.ts";

const ANSWERS_KEPT = 500;

/** The innermost elements at a point, in the topmost popup there, with the most likely one first. */
function candidatesAt(nodes: readonly TreeNode[], { x, y }: Point): TreeNode[] {
  const holds = ({ box }: TreeNode): boolean =>
    box !== undefined && x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
  const top = nodes.findLastIndex((node) => node.depth === 0 && holds(node));
  const innermost = new Set<TreeNode>();
  const ancestors: TreeNode[] = [];
  for (const node of nodes.slice(Math.max(top, 0))) {
    ancestors.length = node.depth;
    if (holds(node)) {
      for (const ancestor of ancestors) innermost.delete(ancestor);
      innermost.add(node);
    }
    ancestors.push(node);
  }
  // A plain container over a control is most often clear.
  const isPlain = ({ role }: TreeNode): number => Number(role === "generic");
  return [...innermost].sort((a, b) => isPlain(a) - isPlain(b) || b.stacking - a.stacking);
}

export interface Found {
  node: TreeNode | undefined;
  /** Several elements overlap here, so only the application knows which one a click would reach. */
  overlap: boolean;
  /** It has said so before. */
  answered: boolean;
}

export class HitTest {
  nodes: readonly TreeNode[] = [];
  /** The application's answers, by the elements that overlapped. */
  readonly #answers = new Map<string, string | undefined>();

  at(point: Point): Found {
    const candidates = candidatesAt(this.nodes, point);
    const overlap = HitTest.#nameOf(candidates);
    const answer = this.#answers.get(overlap);
    const node = this.nodes.find(({ key }) => key === answer) ?? candidates[0];
    return { node, overlap: candidates.length > 1, answered: this.#answers.has(overlap) };
  }

  learn(hit: Hit): void {
    if (this.#answers.size >= ANSWERS_KEPT) this.#answers.clear();
    this.#answers.set(HitTest.#nameOf(candidatesAt(this.nodes, hit)), hit.key);
  }

  static #nameOf(candidates: readonly TreeNode[]): string {
    return JSON.stringify(candidates.map(({ key }) => key));
  }
}
