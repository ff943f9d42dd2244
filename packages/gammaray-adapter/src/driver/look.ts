import { setTimeout as pause } from "node:timers/promises";
import { type Application, HubError, type Operation, UnresponsiveError } from "@qt-mcp-hub/protocol";
import { type Batch, grid } from "../probe/batch.ts";
import { DRIVER_NAME, goneError } from "../probe/keys.ts";
import { rowsOf } from "../probe/models.ts";
import { isKnown, type KnownNode, objectInfo } from "../probe/object-tree.ts";

import type { Probe } from "../probe/probe.ts";
import { Column, propertiesOf, type Subject } from "../probe/properties.ts";
import { type Argument, arg } from "../wire/arguments.ts";
import type { Path } from "../wire/cells.ts";
import { type ObjectId, valueAs } from "../wire/values.ts";
import { isPassword, Values } from "./values.ts";

/** A QObject, with the way to show it in one of the probe's inspectors. */
export interface Handle extends Subject {
  readonly node: KnownNode;
}

/** What a driver keeps between calls. */
export interface Memory {
  readonly app: Application;
  readonly probe: Probe;
  /** The prefix of its keys. */
  readonly name: string;
  /** Each class with those that it inherits, most derived first. */
  readonly lineages: Map<string, readonly string[]>;
  /** What each password field held when it was last read, by its address. */
  readonly passwords: Map<bigint, string>;
  /** Unknown until tried: probe 3.1 fails every call of a method. */
  canInvoke?: boolean;
}

export const SIGNAL_MONITOR = "SignalMonitorInterface/1.0";
/** The probe's own objects describe a class in ten rows, of which this is the last. */
const SUPERCLASS_ROW = 9;
const DEEPEST_CLASS = 20;
const OBJECT_ROLE = 259;
const ATTEMPTS = 20;
const LIST_SLACK = 8;
const POLL_MS = 5;
const UNHURRIED: Operation = { signal: new AbortController().signal, timeoutMs: 2 ** 31 - 1 };

const listHints = new WeakMap<KnownNode, Map<string, { path: Path; count: number }>>();

/** One call's access to the application's objects. It holds the connection's lock. */
export class Look {
  readonly probe: Probe;

  constructor(
    readonly memory: Memory,
    public operation: Operation,
  ) {
    this.probe = memory.probe;
  }

  /** From here on the call runs to its end, whoever still waits: half a click would leave a button held down. */
  commit(): void {
    this.operation.signal.throwIfAborted();
    this.operation = UNHURRIED;
  }

  get committed(): boolean {
    return this.operation === UNHURRIED;
  }

  batch(): Batch {
    return this.probe.connection.batch();
  }

  async keysOf(ids: readonly ObjectId[]): Promise<string[]> {
    const keys = await this.probe.keys.keysOf(ids, this.operation);
    return keys.map((key) => key.replace(DRIVER_NAME, this.memory.name));
  }

  async keyOf({ node }: Handle): Promise<string> {
    return (await this.keysOf([node.info.id]))[0] ?? "";
  }

  /** A key is that of an object, and for a part without one of its own goes on with `/` and the way to the part. */
  async resolve(key: string): Promise<{ id: ObjectId; part: string[] }> {
    const [owner = "", ...part] = key.split("/");
    return { id: await this.probe.keys.resolve(owner.replace(this.memory.name, DRIVER_NAME), this.operation), part };
  }

  handle(node: KnownNode): Handle {
    return { ...this.probe.objects.subjectFor(node), node };
  }

  /** Undefined if there is no such object, or none any more. */
  async find(id: { address: bigint } | undefined): Promise<Handle | undefined> {
    const node = id?.address ? await this.probe.objects.locate(id.address, this.operation) : undefined;
    return node && this.handle(node);
  }

  async findAll(ids: readonly (ObjectId | undefined)[]): Promise<Handle[]> {
    const handles: (Handle | undefined)[] = [];
    for (const id of ids) handles.push(await this.find(id));
    return handles.filter((handle) => handle !== undefined);
  }

  async need(id: { address: bigint } | undefined): Promise<Handle> {
    const handle = await this.find(id);
    if (!handle) throw goneError();
    return handle;
  }

  /** The QObject children of an object from `find`, or the objects that have no parent. */
  async children(parent?: Handle): Promise<Handle[]> {
    const { tree } = this.probe.objects;
    const node = parent?.node ?? tree.root;
    await tree.load([node], { children: true }, this.operation);
    await tree.load([...(node.children ?? [])], { info: true }, this.operation);
    return (node.children ?? []).filter(isKnown).map((child) => this.handle(child));
  }

  /** The objectName of an object from `find`, or else its QML id. */
  async nameOf({ node }: Handle): Promise<string | undefined> {
    // Its row may move while the request is on its way.
    for (let attempt = 0; attempt < ATTEMPTS && !node.removed; attempt++) {
      const batch = this.batch();
      const cells = batch.cells(this.probe.objects.tree.model, [{ path: node.path, column: 0 }]);
      await batch.send(this.operation);
      const [cell] = cells.value;
      if (cell && objectInfo(cell)?.id.address === node.info.id.address)
        return cell.text.startsWith("0x") ? undefined : cell.text;
    }
    return undefined;
  }

  /** Undefined for an object that is gone. */
  async readAll<H extends Handle>(
    handles: readonly H[],
    names: readonly string[] | ((handle: H) => readonly string[]),
  ): Promise<(Values | undefined)[]> {
    const read = await this.probe.properties.read(handles, names, this.operation);
    return handles.map((handle, index) => {
      const values = read[index] && new Values(read[index]);
      if (values?.has("text") && isPassword(values)) this.memory.passwords.set(addressOf(handle), values.text("text"));
      return values;
    });
  }

  async read(handle: Handle, ...names: string[]): Promise<Values> {
    const [values] = await this.readAll([handle], names);
    if (!values) throw goneError();
    return values;
  }

  /** The object that a property points to. */
  async follow(handle: Handle, name: string): Promise<Handle | undefined> {
    return this.find((await this.read(handle, name)).object(name));
  }

  /** Selects the object and sends what `ask` adds, in one write. */
  async ask<T>(handle: Handle, ask: (batch: Batch) => T): Promise<T> {
    const [answer] = await this.probe.properties.inspect([handle], (batch) => [ask(batch)], this.operation);
    for (const result of answer ?? []) return result;
    throw goneError();
  }

  /** Where a property's row is, and how many rows it has below it: the entries of a list. */
  async listAt(handle: Handle, name: string): Promise<{ path: Path; count: number }> {
    const path = (await this.read(handle, name)).all.get(name)?.path;
    const counts = path && (await this.ask(handle, (batch) => batch.counts(`${handle.base}.properties`, [path])));
    return { path: path ?? [], count: Math.max(0, counts?.value[0]?.rows ?? 0) };
  }

  /** The objects in a list property, in its order. It takes one write where the list is much as it was last time. */
  async entries(handle: Handle, name: string): Promise<ObjectId[]> {
    const model = `${handle.base}.properties`;
    const hints = listHints.get(handle.node) ?? new Map<string, { path: Path; count: number }>();
    listHints.set(handle.node, hints);
    for (let hint = hints.get(name), asked = false; ; hint = undefined, asked = true) {
      const { path, count } = hint ?? (await this.listAt(handle, name));
      if (path.length === 0) return [];
      const [label, counts, cells] = await this.ask(
        handle,
        (batch) =>
          [
            batch.cells(model, [{ path, column: Column.name }]),
            batch.counts(model, [path]),
            batch.cells(model, grid(path, 0, count + LIST_SLACK, [Column.name])),
          ] as const,
      );
      const now = counts.value[0]?.rows ?? 0;
      if (!asked && (label.value[0]?.text !== name || now > cells.value.length)) continue;
      hints.set(name, { path, count: now });
      return cells.value.flatMap(({ roles }) => valueAs("object", roles.get(OBJECT_ROLE)) ?? []);
    }
  }

  /** The first rows below each of some property rows: the fields of a value, or the properties of an object. */
  async below(handle: Handle, parents: readonly Path[], rows: number, first = 0): Promise<Values[]> {
    const model = `${handle.base}.properties`;
    const answers = await this.ask(handle, (batch) =>
      parents.map((path) => batch.cells(model, grid(path, first, rows, [Column.name, Column.value]))),
    );
    return answers.map(({ value }) => new Values(propertiesOf(rowsOf(value))));
  }

  /**
   * Like `ask`, for a change. The selection goes ahead in a write of its own, so that the change never reaches an
   * object whose row has taken this one's place. If the probe has dropped the selection by then, nothing happens.
   */
  async change<T>(handle: Handle, change: (batch: Batch) => T): Promise<T> {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      await this.probe.properties.select(handle, this.operation);
      const batch = this.batch();
      const held = batch.counts(`${handle.base}.properties`, [[]]);
      const result = change(batch);
      await batch.send(this.operation);
      if ((held.value[0]?.rows ?? 0) > 0) return result;
    }
    throw new HubError("TIMEOUT", "Objects come and go too fast for the probe to hold on to this one. Try again.");
  }

  /** Unlike a write to the probe's model, this lets the probe see the objects that the change creates. */
  async set(handle: Handle, name: string, value: Argument): Promise<void> {
    const extension = `${handle.base}.propertiesExtension`;
    await this.change(handle, (batch) => batch.call(extension, "setProperty", arg.string(name), arg.variant(value)));
  }

  /** For dynamic properties, and the getters and setters that the probe adds to a class's real properties. */
  async setExtra(handle: Handle, name: string, value: Argument): Promise<void> {
    const path = (await this.read(handle, name)).all.get(name)?.path;
    if (!path) return;
    await this.change(handle, (batch) =>
      batch.setData(`${handle.base}.properties`, { path, column: Column.value }, value),
    );
  }

  /** Finds out what the objects' classes inherit, for `classes` and `isA`. */
  async learn(handles: readonly Handle[]): Promise<void> {
    const { lineages } = this.memory;
    for (const handle of handles) {
      if (lineages.has(handle.className)) continue;
      const path = (await this.readAll([handle], ["metaObject"]))[0]?.all.get("metaObject")?.path;
      if (!path) continue;
      const indexes = Array.from({ length: DEEPEST_CLASS }, (_, level) => ({
        path: [...path, ...Array<number>(level + 1).fill(SUPERCLASS_ROW)],
        column: Column.value,
      }));
      const ask = (batch: Batch) => batch.cells(`${handle.base}.properties`, indexes);
      const [cells] = await this.probe.properties.inspect([handle], ask, this.operation);
      const names = [handle.className, ...(cells?.value ?? []).map(({ text }) => text)];
      if (names.includes("QObject")) lineages.set(handle.className, names.slice(0, names.indexOf("QObject") + 1));
    }
  }

  classes({ info }: KnownNode): readonly string[] {
    return this.memory.lineages.get(info.className) ?? [info.className];
  }

  isA(node: KnownNode | undefined, ...classNames: string[]): boolean {
    return node !== undefined && this.classes(node).some((name) => classNames.includes(name));
  }

  /** The entry of a table for the most derived class that has one. */
  byClass<T>(node: KnownNode, table: Readonly<Record<string, T>>): T | undefined {
    const name = this.classes(node).find((each) => Object.hasOwn(table, each));
    return name === undefined ? undefined : table[name];
  }

  /** The application object. */
  async application(): Promise<Handle> {
    const named = (await this.children()).filter(({ className }) => /App/.test(className));
    await this.learn(named);
    const found = named.find(({ node }) => this.isA(node, "QCoreApplication"));
    if (found) return found;
    // A subclass can have any name, but it owns the session manager.
    for (const handle of await this.children()) {
      if ((await this.children(handle)).some(({ className }) => className === "QSessionManager")) return handle;
    }
    throw goneError();
  }

  /**
   * Resolves once the application's event loop has delivered what was posted to it. No number of barriers shows that:
   * the probe goes on reading its socket for as long as something is there. A tick of its clock, 40 ms away, does.
   */
  async delivered(): Promise<void> {
    const { connection } = this.probe;
    if (!connection.has(SIGNAL_MONITOR)) return this.batch().send(this.operation);
    const clock = (running: boolean): Batch => this.batch().call(SIGNAL_MONITOR, "sendClockUpdates", arg.bool(running));
    let stop = (): void => undefined;
    const batch = clock(true);
    const ticked = new Promise<void>((resolve) => {
      batch.mark(() => {
        stop = connection.onSignal(SIGNAL_MONITOR, "clock", () => resolve());
      });
    });
    try {
      await batch.send(this.operation);
      await connection.patiently(ticked, this.operation, () => new UnresponsiveError(this.operation.timeoutMs));
    } finally {
      stop();
      clock(false).post();
    }
  }

  /** For what the window system answers in its own time, and the probe does not announce. False if it never held. */
  async until(limitMs: number, holds: () => Promise<boolean>): Promise<boolean> {
    let expired = false;
    const cancel = this.memory.app.watchdog(limitMs, () => {
      expired = true;
    });
    try {
      while (!(await holds())) {
        if (expired) return false;
        await pause(POLL_MS);
      }
      return true;
    } finally {
      cancel();
    }
  }
}

export function addressOf({ node }: { node: KnownNode }): bigint {
  return node.info.id.address;
}
