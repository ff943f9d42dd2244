// Keys for objects. A key is never given out twice.
import type { Known } from "./objects.ts";
import { isAlive } from "./qt.ts";
import { session } from "./session.ts";

/** By the number in the key. An object that this would keep alive is not in it, and is looked for in the scenes. */
let holders: { number: number; key: string; known: Known }[] = [];
let issued = 0;
let sweepAt = 0;

function sweep(): void {
  holders = holders.filter(({ key, known }) => known.key === key && isAlive(known.object));
  sweepAt = 2 * holders.length + 256;
}

/** With another `slot`, the object stands for another row, and so gets another key. */
export function keyOf(known: Known, slot = ""): string {
  if (known.key && known.slot === slot) return known.key;
  if (holders.length > sweepAt) sweep();
  known.key = session.prefix + ++issued;
  known.slot = slot;
  if (!known.collectable) holders.push({ number: issued, key: known.key, known });
  return known.key;
}

export function isOwn(key: string): boolean {
  return key.startsWith(session.prefix);
}

export function holderOf(key: string): Known | undefined {
  const wanted = Number(key.slice(session.prefix.length));
  let [low, high] = [0, holders.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((holders[middle]?.number ?? 0) < wanted) low = middle + 1;
    else high = middle;
  }
  const known = holders[low]?.known;
  return known?.key === key && isAlive(known.object) ? known : undefined;
}

/** The live objects of a class that have a key. */
export function keyed(className: string): Known[] {
  return holders.filter(({ known }) => known.type.is[className] && isAlive(known.object)).map(({ known }) => known);
}
