import { grid } from "../probe/batch.ts";
import { rowsOf } from "../probe/models.ts";
import { arg } from "../wire/arguments.ts";
import type { Handle, Look } from "./look.ts";

const SIGNATURE_ROLE = 259;
const KIND_ROLE = 258;
/** QMetaMethod::Signal */
const SIGNAL = 1;
/** A direct call that opens a dialog would stop the probe from answering until the dialog is closed. */
const QUEUED = 2;

export async function methodsOf(look: Look, handle: Handle): Promise<{ signature: string; isSignal: boolean }[]> {
  const model = `${handle.base}.methods`;
  const counts = await look.ask(handle, (batch) => batch.counts(model, [[]]));
  const cells = await look.ask(handle, (batch) => batch.cells(model, grid([], 0, counts.value[0]?.rows ?? 0, [0, 1])));
  const rows = rowsOf(cells.value);
  return rows.map(({ cells: [name, kind] }) => ({
    signature: String(name?.roles.get(SIGNATURE_ROLE)),
    isSignal: kind?.roles.get(KIND_ROLE) === SIGNAL,
  }));
}

/** Calls a slot or emits a signal that has no arguments. False if the object has none, or the probe cannot. */
export async function invoke(look: Look, handle: Handle, name: string): Promise<boolean> {
  if (look.memory.canInvoke === false) return false;
  const row = (await methodsOf(look, handle)).findLastIndex(({ signature }) => signature === `${name}()`);
  if (row < 0) return false;
  look.commit();
  const { base } = handle;
  const [before, after] = await look.change(handle, (batch) => {
    const failures = batch.counts(`${base}.methodLog`, [[]]);
    batch.select(`${base}.methods`, [[row]]).call(`${base}.methodsExtension`, "activateMethod");
    batch.call(`${base}.methodsExtension`, "invokeMethod", arg.enum("Qt::ConnectionType", QUEUED));
    return [failures, batch.counts(`${base}.methodLog`, [[]])] as const;
  });
  await look.delivered();
  look.memory.canInvoke = after.value[0]?.rows === before.value[0]?.rows;
  return look.memory.canInvoke;
}
