import { type Fields, HubError } from "@qt-mcp-hub/protocol";

/** The steps of a launch, in order. A failure names the one that it reached. */
export type Stage = "resolve" | "prepare" | "start" | "connect" | "window";

export function launchFailed(stage: Stage, message: string, details: Fields = {}): HubError {
  return new HubError("LAUNCH_FAILED", message, { stage, ...details });
}
