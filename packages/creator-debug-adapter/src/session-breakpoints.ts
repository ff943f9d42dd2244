import type { Backend, Place } from "./backend.ts";
import type { Breakpoint, Breakpoints, NumberedRequest } from "./breakpoints.ts";
import { languagesOf } from "./languages.ts";

/** The breakpoints of all of a session's back ends as one list. One that several of them have keeps one id. */
export class SessionBreakpoints implements Breakpoints {
  /** Those of the run before, until a back end for their language has joined. */
  readonly #kept = new Map<number, NumberedRequest>();

  constructor(private readonly backends: () => readonly Backend[]) {}

  keep(requests: readonly NumberedRequest[]): void {
    for (const request of requests) this.#kept.set(request.id, request);
  }

  async add(request: NumberedRequest, place?: Place): Promise<Breakpoint> {
    const all = this.backends();
    const fitting = all.filter(({ language }) => languagesOf(request).includes(language));
    // Qt Creator takes every language's.
    const takers = fitting.length > 0 ? fitting : all.slice(0, 1);
    const outcomes = await Promise.allSettled(takers.map(({ breakpoints }) => breakpoints.add(request, place)));
    const added = outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
    const refusal = outcomes.find((outcome) => outcome.status === "rejected");
    if (refusal === undefined || added.some(({ pending }) => !pending)) return added.reduce(merged);
    if (added.length > 0) await this.remove(request.id);
    throw refusal.reason;
  }

  async list(): Promise<Breakpoint[]> {
    const byId = new Map<number, Breakpoint>();
    for (const { breakpoints } of this.backends()) {
      for (const each of await breakpoints.list()) {
        const other = byId.get(each.id);
        byId.set(each.id, other ? merged(other, each) : each);
      }
    }
    for (const id of byId.keys()) this.#kept.delete(id);
    const kept = [...this.#kept.values()].map((request) => ({ ...request, pending: true, hits: 0 }));
    return [...byId.values(), ...kept].sort((first, second) => first.id - second.id);
  }

  /** The back end that stopped has spent its own copy of a one-shot breakpoint. */
  async onHit(id: unknown): Promise<void> {
    if (typeof id !== "number" || this.backends().length === 1) return;
    if ((await this.list()).some((each) => each.id === id && each.one_shot)) await this.remove(id);
  }

  async remove(id: number): Promise<boolean> {
    const removed = await Promise.all(this.backends().map(({ breakpoints }) => breakpoints.remove(id)));
    return this.#kept.delete(id) || removed.includes(true);
  }
}

function merged(first: Breakpoint, second: Breakpoint): Breakpoint {
  const telling = first.pending && !second.pending ? second : first;
  return { ...telling, hits: (first.hits ?? 0) + (second.hits ?? 0) };
}
