// Runs an application with the native bridge built under AddressSanitizer.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Environment, filesIn, loadedLibraries } from "@qt-mcp-hub/protocol";

const REPORT = "sanitizer-report";
const REPORT_LINES = 60;

/** For the hub, which builds the bridge. */
export const SANITIZED_BUILD: Environment = { QT_MCP_BRIDGE_FLAGS: "-g -fsanitize=address -fno-omit-frame-pointer" };

/** For the application, which was built without the sanitizer and so must load its runtime first. */
export function sanitizedLaunch(folder: string): Environment {
  // Qt keeps much until the end, and deletes some objects through a smaller base class.
  const options = [`log_path=${join(folder, REPORT)}`, "detect_leaks=0", "new_delete_type_mismatch=0"];
  return {
    LD_PRELOAD: execFileSync("g++", ["-print-file-name=libasan.so"], { encoding: "utf8" }).trim(),
    ASAN_OPTIONS: options.join(":"),
  };
}

/** A run would otherwise pass without having checked anything. */
export function requireSanitizedBridge(pid: number): void {
  const bridge = loadedLibraries(pid)?.find((library) => library.includes("libqtmcp-core"));
  if (bridge && readFileSync(bridge).includes("__asan_report")) return;
  throw new Error(`Process ${pid} has no native bridge that was built under AddressSanitizer.`);
}

export function sanitizerReports(folder: string): string[] {
  return filesIn(folder)
    .filter((file) => file.startsWith(REPORT))
    .map((file) => readFileSync(join(folder, file), "utf8").split("\n").slice(0, REPORT_LINES).join("\n"));
}
