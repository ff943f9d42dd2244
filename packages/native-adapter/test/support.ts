import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { findProgram } from "@qt-mcp-hub/protocol";
import { onTestFinished } from "vitest";
import { BRIDGE_CACHE } from "../../../scripts/lib/client.ts";
import { compile, inProject, programPath, scratchFolder, type TestHub } from "../../../tests/support/hub.ts";

export const OFFSCREEN = { QT_QPA_PLATFORM: "offscreen" };
export const PATIENT = { timeout_ms: 50_000 };

export const fixture = (name: string) => inProject("packages/native-adapter/test/fixtures", name);

/** A program with one button, which turns its own text from "Go" into "Done". */
export function tiny(major = 6, flags: string[] = []) {
  return compile(fixture("linked/tiny.cpp"), { packages: [`Qt${major}Widgets`], flags });
}

export async function expectDrivable(hub: TestHub) {
  await hub.call("qt_click", { locator: { text: "Go" }, ...PATIENT });
  await hub.call("qt_wait_for", { locator: { text: "Done" }, ...PATIENT });
}

/** A cache elsewhere that already has the bridge for Qt 6. */
export function copyOfBridgeCache(copy: string) {
  const listing = execFileSync(process.execPath, [programPath(), "build-bridge", "6"], { encoding: "utf8" });
  const built = listing.trim().split(": ")[1];
  cpSync(built, join(copy, relative(BRIDGE_CACHE, built)), { recursive: true });
  return copy;
}

export function script(text: string, name = "start") {
  const path = join(scratchFolder(), name);
  writeFileSync(path, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return path;
}

/** A search path with only these programs. */
export function pathWith(...programs: string[]) {
  const folder = scratchFolder();
  for (const name of programs) symlinkSync(findProgram(name), join(folder, name));
  return folder;
}

/** Starts a program as its user would, and waits for its first output. */
export async function startProgram(command: string, args: string[] = [], env = {}) {
  const child = spawn(command, args, {
    env: { ...process.env, ...OFFSCREEN, ...env },
    stdio: ["ignore", "pipe", "ignore"],
  });
  onTestFinished(() => void child.kill());
  await once(child.stdout, "data");
  return child;
}

/** The paths of the bridge's libraries in a process. */
export function bridgeLibrariesIn(pid: number) {
  return [...new Set(readFileSync(`/proc/${pid}/maps`, "utf8").match(/\/.*libqtmcp-\w+\.so/g))].sort();
}
