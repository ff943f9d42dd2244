import { HubError } from "@qt-mcp-hub/protocol";

/** No probe can answer this call, though the application's bridge may. */
export class NoProbeError extends HubError {
  constructor(reason: string) {
    super("UNSUPPORTED", reason);
  }
}

export function goneError(): HubError {
  return new HubError("WIDGET_NOT_FOUND", "That element no longer exists. Find it again.");
}

export function isGone(error: unknown): boolean {
  return error instanceof HubError && error.code === "WIDGET_NOT_FOUND";
}

/** For a `catch`. */
export function ignoreGone(error: unknown): undefined {
  if (isGone(error)) return undefined;
  throw error;
}
