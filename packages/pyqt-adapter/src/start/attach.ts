// Starts the bridge in a Python process that is already running, by having gdb call into the interpreter.
import { rmSync } from "node:fs";
import { join } from "node:path";
import {
  type Application,
  type Declined,
  findProgram,
  type Hub,
  ptraceObstacle,
  readProcessFile,
  runInjector,
} from "@qt-mcp-hub/protocol";
import { readNote, readRecord, sharedRecordFolder, watchFor } from "../wire/records.ts";
import { isCurrent } from "./discovery.ts";
import { joinBridge } from "./join.ts";

const BINDING_LIBRARY = /\/(PyQt5|PyQt6|PySide6)\/QtCore\b/;
const INJECTED = "bridge-injected";

/** Paths travel as hexadecimal, so that neither gdb nor Python can take any of their characters for syntax. */
function bootstrap(hub: Hub, folder: string): string {
  const path = (text: string): string =>
    `__import__('os').fsdecode(bytes.fromhex('${Buffer.from(text).toString("hex")}'))`;
  const load = `exec(__import__('pathlib').Path(${path(hub.asset("python", "attach.py"))}).read_bytes(), g)`;
  const start = `g['main'](${path(hub.asset("python"))}, ${path(folder)})`;
  // Only the start of a thread happens at the arbitrary point where gdb stopped the process.
  return `__import__('_thread').start_new_thread(lambda g: (${load}, ${start}), ({},))`;
}

function gdbArguments(pid: number, code: string): string[] {
  const settings = ["debuginfod enabled off", "auto-load off", "auto-solib-add off", "language c"];
  const run = `(int) PyRun_SimpleString("${code}")`;
  const commands = [
    "sharedlibrary libpython",
    "sharedlibrary libc\\.",
    "set unwindonsignal on",
    // A thread that holds the GIL may be in the middle of anything, but will soon run bytecode, and with it this call.
    "set $busy = (int) PyGILState_Check()",
    `set $failed = $busy ? (int) Py_AddPendingCall(&PyRun_SimpleString, "${code}") : 1`,
    "set $gil = $busy ? 0 : (int) PyGILState_Ensure()",
    `set $failed = $busy ? $failed : ${run}`,
    "call $busy ? (void) 0 : (void) PyGILState_Release($gil)",
    `printf "${INJECTED} %d\\n", $failed`,
  ];
  return [
    ...["-nx", "-q", "-batch"],
    ...settings.flatMap((setting) => ["-iex", `set ${setting}`]),
    ...["-p", String(pid)],
    ...commands.flatMap((command) => ["-ex", command]),
  ];
}

/** Resolves to why it failed, if it did. */
async function inject(
  hub: Hub,
  app: Application,
  pid: number,
  folder: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const gdb = findProgram("gdb");
  if (gdb === undefined) return "Reaching into a running Python program needs gdb. Install it, or use hub_launch.";
  const { output } = await runInjector(
    hub,
    app,
    { pid, program: gdb, args: gdbArguments(pid, bootstrap(hub, folder)) },
    signal,
  );
  if (output.includes(`${INJECTED} 0`)) return undefined;
  return `gdb could not start the bridge in process ${pid}. Use hub_launch. gdb said: ${output}`;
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
  const problem = ptraceObstacle(pid) ?? (await inject(hub, app, pid, folder, signal));
  if (problem !== undefined) return { declined: problem };

  const outcome = await watchFor(folder, signal, () => {
    const record = readRecord(folder, pid);
    return record && record.token !== existing?.token ? record : readNote(folder, note) || undefined;
  });
  if (typeof outcome === "string") return { declined: `The bridge could not start in process ${pid}. ${outcome}` };
  return void joinBridge(app, outcome);
}
