import type { Fields, Pause } from "@qt-mcp-hub/protocol";
import type { Frame, Stop } from "./backend.ts";
import { sourceAround } from "./source-lines.ts";

const TOP_FRAMES = 5;
const FUNCTION_CHARACTERS = 300;

export interface StopReport {
  message: string;
  /** The `stop` of operation reports and of the status. */
  fields: Fields;
  pause: Pause;
}

/** A frame for a reply. Templates can make one name longer than a whole stack should be. */
export function shortened<T extends { function?: string }>(frame: T): T {
  const name = frame.function ?? "";
  return name.length > FUNCTION_CHARACTERS ? { ...frame, function: `${name.slice(0, FUNCTION_CHARACTERS)}…` } : frame;
}

export function briefFrame(frame: Frame): { function?: string; file?: string; line?: number; module?: string } {
  const { function: name = frame.address, file, line, module } = shortened(frame);
  return { function: name, file, line, module: file === undefined ? module : undefined };
}

/** The innermost frame whose source is at hand: a crash inside a library is understood from its caller. */
function firstWithSource(frames: readonly Frame[]): { level: number; source: string[] } | undefined {
  for (const frame of frames) {
    const source = sourceAround(frame);
    if (source !== undefined) return { level: frame.level, source };
  }
  return undefined;
}

export function describeStop({ reason, thread, signal, crashed, frames, details }: Stop): StopReport {
  const { level = 0, source } = firstWithSource(frames) ?? {};
  const top = frames.slice(0, Math.max(TOP_FRAMES, level + 2)).map(briefFrame);
  const { function: name, file, line } = top[0] ?? {};
  const head = { reason, signal, crashed, function: name, file, line };
  const more = { ...details, source, source_frame_level: level || undefined };
  const cause = crashed ? `Crashed with ${signal} and held for inspection` : `Stopped (${signal ?? reason})`;
  return {
    message: `${cause}${name ? ` in ${name}` : ""}${file ? ` at ${file}:${line}` : ""}.`,
    // After a step the callers are the same as before, so they would only cost context.
    fields: { ...head, thread_id: thread, frames: reason === "step" ? undefined : top, ...more },
    pause: { ...head, frames: top, details: more },
  };
}
