import { execFile } from "node:child_process";
import { basename } from "node:path";
import { promisify } from "node:util";
import { kindOfProgram } from "@qt-mcp-hub/bridge-client";
import { type CommandLine, type Finding, findPython, isPython, messageOf } from "@qt-mcp-hub/protocol";

const BINDINGS = ["PyQt5", "PyQt6", "PySide6"];
const CHECK_TIMEOUT_MS = 20_000;

async function ask(python: string, code: string): Promise<string> {
  // From another folder, so that no file in the user's own shadows a module.
  const { stdout } = await promisify(execFile)(python, ["-c", code], { timeout: CHECK_TIMEOUT_MS, cwd: "/" });
  return stdout.trim();
}

function lastLine(error: unknown): string {
  return messageOf(error).trim().split("\n").at(-1) ?? "";
}

async function checkPython(python: string): Promise<Finding> {
  const version = await ask(python, "import platform; print(platform.python_version())").catch(lastLine);
  const [major = 0, minor = 0] = version.split(".").map(Number);
  const finding = { subject: "Python", detail: `${version} at ${python}` };
  if (major > 3 || (major === 3 && minor >= 9)) return { ...finding, status: "ok" };
  return { ...finding, status: "warning", fix: "Run the application with Python 3.9 or later." };
}

/** Undefined if it is not installed. Each has its own process, since two bindings cannot share one. */
async function checkBinding(python: string, subject: string): Promise<Finding | undefined> {
  try {
    const version = await ask(python, `from ${subject} import QtCore, QtWidgets; print(QtCore.qVersion())`);
    return { subject, status: "ok", detail: `Qt ${version}` };
  } catch (error) {
    const detail = lastLine(error);
    if (detail.endsWith(`No module named '${subject}'`)) return undefined;
    return { subject, status: "warning", detail, fix: `Reinstall ${subject} with its QtWidgets module.` };
  }
}

export async function diagnose(command?: CommandLine): Promise<Finding[]> {
  if (!command) return checkInstallation(findPython());
  const { executable, args } = command;
  if (kindOfProgram(executable, args) !== "python") return [];
  const subject = basename(isPython(executable) ? (args[0] ?? executable) : executable);
  const bridge: Finding = { subject, status: "ok", detail: "the Python bridge, which needs no compiler" };
  return [bridge, ...(isPython(executable) ? await checkInstallation(executable) : [])];
}

async function checkInstallation(python: string | undefined): Promise<Finding[]> {
  if (python === undefined) {
    return [{ subject: "Python", status: "missing", detail: "not on PATH", fix: "Install Python 3.9 or later." }];
  }
  const [interpreter, ...checked] = await Promise.all([
    checkPython(python),
    ...BINDINGS.map((binding) => checkBinding(python, binding)),
  ]);
  const bindings = checked.filter((finding) => finding !== undefined);
  const none: Finding = {
    subject: "Python Qt binding",
    status: "missing",
    detail: `${python} has none of ${BINDINGS.join(", ")}`,
    fix: "Activate the application's virtual environment, or run `pip install PySide6`.",
  };
  return [interpreter, ...(bindings.length > 0 ? bindings : [none])];
}
