import type { Emission } from "@qt-mcp-hub/protocol";
import { grid } from "../probe/batch.ts";
import { Role, textOf } from "../wire/cells.ts";
import { valueAs } from "../wire/values.ts";
import { type Handle, type Look, SIGNAL_MONITOR } from "./look.ts";
import { unsupported } from "./toolkit.ts";

const HISTORY = "SignalHistoryModel";
const EVENTS_COLUMN = 2;
const EVENTS_ROLE = 262;
const NAMES_ROLE = 265;
/** An event is its time in milliseconds, times this, plus the number of its signal. */
const SIGNALS = 0x10000;
const ROWS_PER_READ = 1_000;
/** The probe adds a new object to its history a moment late. */
const LISTING_MS = 2_000;
const EMISSIONS_KEPT = 1_000;
const UNKNOWN_ARGUMENT = "<not recorded>";

interface Watch {
  row: number;
  /** How many of the object's events have been looked at. */
  seen: number;
  signatures: Set<string>;
}

/** Reads the probe's history of all signals, which has their times but not their arguments. Rows never move. */
export class SignalWatcher {
  readonly #watches = new Map<string, Watch>();
  #emissions: Emission[] = [];
  #dropped = 0;

  async watch(look: Look, key: string, object: Handle, signature: string): Promise<void> {
    if (!look.probe.connection.has(HISTORY)) {
      throw unsupported("This probe runs without its signal monitor. Take it out of GAMMARAY_DisabledPlugins.");
    }
    if (!this.#watches.has(key))
      this.#watches.set(key, { row: await rowOf(look, object), seen: 0, signatures: new Set() });
    await this.#collect(look);
    this.#watches.get(key)?.signatures.add(signature);
  }

  async unwatch(look: Look, key: string, signature: string): Promise<void> {
    await this.#collect(look);
    const watch = this.#watches.get(key);
    if (watch?.signatures.delete(signature) && watch.signatures.size === 0) this.#watches.delete(key);
  }

  async drain(look: Look): Promise<{ emissions: Emission[]; dropped: number }> {
    await this.#collect(look);
    const drained = { emissions: this.#emissions, dropped: this.#dropped };
    this.#emissions = [];
    this.#dropped = 0;
    return drained;
  }

  async #collect(look: Look): Promise<void> {
    if (this.#watches.size === 0) return;
    const batch = look.batch().monitor(HISTORY);
    const asked = [...this.#watches].map(([key, watch]) => ({
      key,
      watch,
      cells: batch.cells(HISTORY, [{ path: [watch.row], column: EVENTS_COLUMN }]),
    }));
    // The probe's clock runs from the start of the application.
    const clock = batch.monitor(HISTORY, false).call(SIGNAL_MONITOR, "timeout").emitted(SIGNAL_MONITOR, "clock");
    await batch.send(look.operation);
    const start = Date.now() - Number(clock.value[0]?.[0] ?? 0);
    const found: Emission[] = [];
    for (const { key, watch, cells } of asked) {
      const roles = cells.value[0]?.roles;
      const events = roles?.get(EVENTS_ROLE);
      if (!Array.isArray(events)) continue;
      const names = valueAs("map", roles?.get(NAMES_ROLE))?.entries;
      for (const event of events.slice(watch.seen).map(Number)) {
        const signal = textOf(names?.get(event % SIGNALS));
        if (!watch.signatures.has(signal)) continue;
        const args = signal.endsWith("()") ? [] : signal.split(",").map(() => UNKNOWN_ARGUMENT);
        found.push({ time: start + Math.floor(event / SIGNALS), key, signal, args });
      }
      watch.seen = events.length;
    }
    const all = this.#emissions.concat(found.sort((a, b) => a.time - b.time));
    this.#dropped += Math.max(0, all.length - EMISSIONS_KEPT);
    this.#emissions = all.slice(-EMISSIONS_KEPT);
  }
}

async function rowOf(look: Look, { node }: Handle): Promise<number> {
  let row: number | undefined;
  let next = 0;
  await look.until(LISTING_MS, async () => {
    for (let more = true; more && row === undefined; ) {
      const batch = look.batch().monitor(HISTORY);
      const cells = batch.cells(HISTORY, grid([], next, ROWS_PER_READ, [0]));
      await batch.monitor(HISTORY, false).send(look.operation);
      row = cells.value.find(
        ({ roles }) => valueAs("object", roles.get(Role.objectId))?.address === node.info.id.address,
      )?.path[0];
      next += cells.value.length;
      more = cells.value.length === ROWS_PER_READ;
    }
    return row !== undefined;
  });
  if (row === undefined) throw unsupported("The probe keeps no history of this object's signals.");
  return row;
}
