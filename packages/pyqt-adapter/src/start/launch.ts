import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { type BridgeRecord, joinBridge, pidsIn, readNote, readRecord, watchFor } from "@qt-mcp-hub/bridge-client";
import {
  type Application,
  type Declined,
  filesIn,
  type Hub,
  type Inspection,
  isAlive,
  type LaunchPlan,
  launchFailed,
  MAX_WAIT_MS,
} from "@qt-mcp-hub/protocol";
import { addStartupHook, kindOfProgram } from "./program.ts";

function failureIn(folder: string): string | undefined {
  const [pid] = pidsIn(folder, "failed");
  const reason = pid === undefined ? undefined : readNote(folder, `${pid}.failed`);
  return reason || undefined;
}

function stageOf(folder: string, expected: boolean): string {
  const failure = failureIn(folder);
  if (failure) return `The Python bridge said: ${failure}`;
  const files = filesIn(folder);
  if (files.some((name) => name.endsWith(".logs"))) return "It created its QApplication.";
  if (files.includes("qt-imported")) {
    return "It imported Qt but created no QApplication. A program that allows one instance may have handed over to a running copy.";
  }
  if (files.includes("hook-ran")) return "Python started, but imported no GUI module of PyQt5, PyQt6 or PySide6.";
  const subject = expected ? "Python" : "If it runs Python, that";
  return `${subject} did not load the bridge: -I, -E, -S and a wrapper that sets PYTHONPATH prevent it. Leave those out, or use hub_attach.`;
}

/** Follows the process with the UI, also when it replaces itself with exec. */
async function follow(app: Application, folder: string, previous?: BridgeRecord): Promise<void> {
  const record = await watchFor(folder, app.closed, () => {
    const records = (previous ? [previous.pid] : pidsIn(folder, "json")).map((pid) => readRecord(folder, pid));
    const found = records.find((each) => each && each.token !== previous?.token && isAlive(each.pid));
    if (!found && !previous && failureIn(folder)) throw launchFailed("connect", "The Python bridge could not start.");
    return found;
  });
  const bridge = joinBridge(app, record, () => follow(app, folder, record).catch(() => undefined));
  // A failure here is the loss of the bridge, which is followed like any other.
  bridge.connect({ signal: app.closed, timeoutMs: MAX_WAIT_MS }).catch(() => undefined);
}

export function prepareLaunch(plan: LaunchPlan, app: Application, required: boolean, hub: Hub): Inspection | Declined {
  const kind = kindOfProgram(plan.executable, plan.args);
  if (kind === "native" && !required) {
    return { declined: `${basename(plan.executable)} is not a Python program. If it starts one, pass inspect "pyqt".` };
  }
  const folder = join(app.directory, "python");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  addStartupHook(plan.env, hub);
  plan.env.PYQT_MCP_RECORD_DIR = folder;
  // Python holds back what it prints to a pipe, and a crash would lose it.
  plan.env.PYTHONUNBUFFERED ??= "1";

  const expected = required || kind === "python";
  // The folder goes with the application, before the launch is explained.
  let lastStage: string | undefined;
  app.onClose(() => {
    lastStage = stageOf(folder, expected);
  });
  return { expected, connect: () => follow(app, folder), stage: () => lastStage ?? stageOf(folder, expected) };
}
