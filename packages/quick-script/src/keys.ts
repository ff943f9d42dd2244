// Keys for objects. A key is never given out twice.
import type { Known } from "./objects.ts";
import { isAlive } from "./qt.ts";
import { session } from "./session.ts";

/** By the number in the key. An object that this would keep alive is not in it, and is looked for in the scenes. */
let holders: (Known | undefined)[] = [];
let issued = 0;
let held = 0;
let sweepAt = 0;

function sweep(): void {
  const kept: typeof holders = [];
  held = 0;
  for (const name of Object.keys(holders)) {
    const known = holders[Number(name)];
    if (!known || known.key !== session.prefix + name || !isAlive(known.object)) continue;
    kept[Number(name)] = known;
    held++;
  }
  holders = kept;
  sweepAt = 2 * held + 256;
}

/** With another `slot`, the object stands for another row, and so gets another key. */
export function keyOf(known: Known, slot = ""): string {
  if (known.key && known.slot === slot) return known.key;
  if (held > sweepAt) sweep();
  known.key = session.prefix + ++issued;
  known.slot = slot;
  if (!known.collectable) {
    holders[issued] = known;
    held++;
  }
  return known.key;
}

export function isOwn(key: string): boolean {
  return key.startsWith(session.prefix);
}

export function holderOf(key: string): Known | undefined {
  const number = key.slice(session.prefix.length);
  const known = /^\d{1,9}$/.test(number) ? holders[Number(number)] : undefined;
  return known?.key === key && isAlive(known.object) ? known : undefined;
}

/** The live objects that have a key. */
export function keyed(): Known[] {
  return Object.keys(holders)
    .map((name) => holderOf(session.prefix + name))
    .filter((known) => known !== undefined);
}
