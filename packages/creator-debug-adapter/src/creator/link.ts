import { type Finding, HubError } from "@qt-mcp-hub/protocol";
import type { Breakpoints } from "../breakpoints.ts";
import type { Sessions } from "../sessions.ts";
import type { Started, StartRequest } from "../start.ts";

export class CreatorLink {
  constructor(private readonly sessions: Sessions) {}
  get configured(): boolean {
    return this.sessions.settings.creatorUrl !== undefined;
  }
  async start(_request: StartRequest, _signal: AbortSignal): Promise<Started> {
    throw new HubError("UNSUPPORTED", "The Qt Creator back end is not written yet.");
  }
  async breakpoints(_signal: AbortSignal): Promise<Breakpoints> {
    throw new HubError("UNSUPPORTED", "The Qt Creator back end is not written yet.");
  }
  async discover(_signal: AbortSignal): Promise<void> {}
  async diagnose(): Promise<Finding[]> {
    return [];
  }
  async dispose(): Promise<void> {}
}
