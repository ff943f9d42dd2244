// Starts the bridge in a Python process that is already running, by having gdb call into the interpreter.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { isCurrent, joinBridge, readNote, readRecord, sharedRecordFolder, watchFor } from "@qt-mcp-hub/bridge-client";
import { type Application, cString, type Declined, type Hub, inject, readProcessFile } from "@qt-mcp-hub/protocol";

const BINDING_LIBRARY = /\/(PyQt5|PyQt6|PySide6)\/QtCore\b/;

/** Paths travel as hexadecimal, so that Python can take none of their characters for syntax. */
function bootstrap(hub: Hub, folder: string): string {
  const path = (text: string): string =>
    `__import__('os').fsdecode(bytes.fromhex('${Buffer.from(text).toString("hex")}'))`;
  const load = `exec(__import__('pathlib').Path(${path(hub.asset("python", "attach.py"))}).read_bytes(), g)`;
  const start = `g['main'](${path(hub.asset("python"))}, ${path(folder)})`;
  // Only the start of a thread happens at the arbitrary point where gdb stopped the process.
  return `__import__('_thread').start_new_thread(lambda g: (${load}, ${start}), ({},))`;
}

function commandsToRun(python: string): string[] {
  const code = cString(python);
  return [
    // A thread that holds the GIL may be in the middle of anything, but will soon run bytecode, and with it this call.
    "set $busy = (int) PyGILState_Check()",
    `set $done = $busy ? (int) Py_AddPendingCall(&PyRun_SimpleString, ${code}) == 0 : 0`,
    "set $gil = $busy ? 0 : (int) PyGILState_Ensure()",
    `set $done = $busy ? $done : (int) PyRun_SimpleString(${code}) == 0`,
    "call $busy ? (void) 0 : (void) PyGILState_Release($gil)",
  ];
}

export async function attach(app: Application, hub: Hub, signal: AbortSignal): Promise<Declined | undefined> {
  const { pid } = app;
  if (pid === undefined) return { declined: "Its process is not known." };
  const folder = sharedRecordFolder();
  const existing = readRecord(folder, pid);
  if (existing && (await isCurrent(existing))) return void joinBridge(app, existing);

  const maps = readProcessFile(pid, "maps");
  if (maps && !BINDING_LIBRARY.test(maps)) return { declined: `Process ${pid} has not loaded PyQt or PySide.` };
  const note = `${pid}.failed`;
  rmSync(join(folder, note), { force: true });
  const commands = commandsToRun(bootstrap(hub, folder));
  const problem = await inject(hub, app, { pid, libraries: ["libpython"], commands }, signal);
  if (problem !== undefined) return { declined: problem };

  const outcome = await watchFor(folder, signal, () => {
    const record = readRecord(folder, pid);
    return record && record.token !== existing?.token ? record : readNote(folder, note) || undefined;
  });
  if (typeof outcome === "string") return { declined: `The bridge could not start in process ${pid}. ${outcome}` };
  return void joinBridge(app, outcome);
}
