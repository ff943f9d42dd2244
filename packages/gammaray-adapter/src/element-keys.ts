import type { Application, Operation } from "@qt-mcp-hub/protocol";
import { goneError } from "./probe/errors.ts";
import { isObjectKey } from "./probe/keys.ts";
import type { Probe } from "./probe/probe.ts";
import type { ObjectId } from "./wire/values.ts";

/**
 * Gets from the probe's objects to the keys behind element ids, and back. Those are the bridge's keys, so that all
 * tools share their ids. The probe's own serve where there is no bridge, and for objects that are no elements.
 */
export class ElementKeys {
  constructor(
    private readonly app: Application,
    private readonly probe: Probe,
  ) {}

  async keysOf(objects: readonly ObjectId[], operation: Operation): Promise<string[]> {
    const { connection, keys } = this.probe;
    const own = await keys.keysOf(objects, operation);
    const bridge = this.app.ui?.process;
    if (!bridge || objects.length === 0) return own;
    const shared = await bridge.keysAt(
      objects.map(({ address }) => address),
      operation,
    );
    // An object may have died before the bridge looked, and left its address to another.
    await connection.batch().send(operation);
    const current = await keys.areCurrent(own, operation);
    return own.map((key, index) => (current[index] && shared[index]) || key);
  }

  async idOf(object: ObjectId, operation: Operation): Promise<string> {
    const [key = ""] = await this.keysOf([object], operation);
    return this.app.ids.idOf(key);
  }

  /**
   * Undefined for an element that has no object, and `WIDGET_NOT_FOUND` for one that is gone. Call it again once the
   * probe has found the address, to be sure of what it found.
   */
  async addressOf(key: string, operation: Operation): Promise<bigint | undefined> {
    if (isObjectKey(key)) return (await this.probe.keys.resolve(key, operation)).address;
    const bridge = this.app.ui?.process;
    if (!bridge) throw goneError();
    return bridge.addressOf(key, operation);
  }
}
