import { EventEmitter } from "eventemitter3";
import type { Applications } from "../apps/applications.ts";
import type { Run } from "../apps/run.ts";

/** Each holds its logs and its last picture. */
const REMOVED_RUNS_KEPT = 3;
const RUN_EVENTS = ["paused", "resumed", "exited", "drivers", "log", "output", "exception"] as const;

/** The hub's applications, and the last few that it has dropped: a person still wants to see how those ended. */
export class ShownRuns {
  readonly events = new EventEmitter<{ changed: [] }>();
  /** By id, in the order of their first start. */
  readonly #runs = new Map<string, Run>();
  readonly #removed: Run[] = [];
  /** The same ids, with the one that the agent last started or used at the end. */
  readonly #used = new Set<string>();

  constructor(applications: Applications) {
    for (const run of applications.all()) this.#add(run);
    for (const run of applications.all()) if (!run.exit) this.noteUse(run.id);
    applications.events.on("added", (run) => this.#add(run)).on("removed", (run) => this.#noteRemoved(run));
  }

  get all(): Run[] {
    return [...this.#runs.values()];
  }

  get lastUsed(): Run | undefined {
    return this.find([...this.#used].at(-1));
  }

  find(id: string | undefined): Run | undefined {
    return id === undefined ? undefined : this.#runs.get(id);
  }

  noteUse(id: string): void {
    if (!this.#runs.has(id)) return;
    this.#used.delete(id);
    this.#used.add(id);
  }

  #add(run: Run): void {
    this.#runs.set(run.id, run);
    this.noteUse(run.id);
    for (const event of RUN_EVENTS) run.events.on(event, () => this.events.emit("changed"));
    this.events.emit("changed");
  }

  #noteRemoved(run: Run): void {
    const neverRan = run.pid === undefined && run.drivers.length === 0;
    if (!neverRan) this.#removed.push(run);
    const dropped = neverRan ? [run] : this.#removed.splice(0, this.#removed.length - REMOVED_RUNS_KEPT);
    for (const { id } of dropped) {
      this.#runs.delete(id);
      this.#used.delete(id);
    }
    this.events.emit("changed");
  }
}
