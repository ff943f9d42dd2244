import {
  type Command,
  currentEnvironment,
  type Finding,
  findProgram,
  messageOf,
  ptraceObstacle,
} from "@qt-mcp-hub/protocol";
import type { Core } from "../core.ts";
import { findDesktop, hasDisplay } from "../launch/desktop.ts";

function displayFindings(): Finding[] {
  if (process.platform !== "linux") return [{ subject: "display", status: "ok", detail: "the desktop" }];
  const own = currentEnvironment();
  const desktop = hasDisplay(own) ? own : findDesktop();
  const xvfb = findProgram("Xvfb");
  return [
    desktop
      ? { subject: "display", status: "ok", detail: `the desktop at ${desktop.WAYLAND_DISPLAY ?? desktop.DISPLAY}` }
      : {
          subject: "display",
          status: "warning",
          detail: "no desktop was found, so programs run headless",
          fix: "To see them, call hub_open_inspector, or set DISPLAY in the server's env.",
        },
    xvfb === undefined
      ? {
          subject: "headless",
          status: "warning",
          detail: "no Xvfb, so headless programs run offscreen, without OpenGL",
          fix: "Install Xvfb (Debian: apt install xvfb libgl1-mesa-dri).",
        }
      : { subject: "headless", status: "ok", detail: xvfb },
  ];
}

function ptraceFinding(): Finding {
  const fix = ptraceObstacle();
  if (fix === undefined) return { subject: "ptrace", status: "ok", detail: "running programs can be attached to" };
  return { subject: "ptrace", status: "warning", detail: "running programs cannot be attached to", fix };
}

export function doctorCommand(core: Core): Command {
  return {
    name: "doctor",
    usage: "",
    description:
      "Check what this machine has for each runtime, and say how to get the rest. Exits 1 if something is missing.",
    async run(args) {
      if (args.length > 0) throw new Error("doctor takes no arguments.");
      const byAdapter = await Promise.all(
        core.registry.adapters.map(async ({ name, diagnose }): Promise<Finding[]> => {
          try {
            return (await diagnose?.()) ?? [];
          } catch (error) {
            return [{ subject: name, status: "missing", detail: `the check failed: ${messageOf(error)}` }];
          }
        }),
      );
      const findings = [...byAdapter.flat(), ptraceFinding(), ...displayFindings()];
      for (const { status, subject, detail, fix } of findings) {
        process.stdout.write(`${status.padEnd(8)}${subject}: ${detail}\n${fix ? `        fix: ${fix}\n` : ""}`);
      }
      return findings.some(({ status }) => status === "missing") ? 1 : 0;
    },
  };
}
