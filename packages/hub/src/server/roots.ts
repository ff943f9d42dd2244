// Learns the project from the client's roots.
import {
  CLIENT_CAPABILITIES_META_KEY,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { isRecord, type Logger } from "@qt-mcp-hub/protocol";
import { followRoots, isProjectNamed } from "../files/project.ts";

const ANSWER_DEADLINE_MS = 3_000;

/** Runs before each call. What it returns is the answer in place of the call's. */
export type RootsCheck = (context: ServerContext) => Promise<InputRequiredResult | undefined>;

/** Up to revision 2025-11-25, the server sends a request of its own, and hears of changes. */
export function rootsByRequest(server: Server, logger: Logger): RootsCheck {
  let asked: Promise<void> | undefined;
  server.setNotificationHandler("notifications/roots/list_changed", () => {
    asked = undefined;
  });
  return async () => {
    if (isProjectNamed() || !server.getClientCapabilities()?.roots) return undefined;
    asked ??= server
      .listRoots(undefined, { timeout: ANSWER_DEADLINE_MS })
      .then(({ roots }) => followRoots(roots.map(({ uri }) => uri)))
      .catch((error: unknown) => logger.warn({ err: error }, "the client did not tell its roots"));
    await asked;
    return undefined;
  };
}

/** From revision 2026-07-28, the first call is sent back with the question, and the client repeats it with the answer. */
export function rootsByRetry(): RootsCheck {
  let known = false;
  return async ({ mcpReq }) => {
    const envelope: Record<string, unknown> = { ...mcpReq.envelope };
    const capabilities = envelope[CLIENT_CAPABILITIES_META_KEY];
    if (known || isProjectNamed() || !isRecord(capabilities) || !capabilities.roots) return undefined;
    if (!mcpReq.inputResponses) return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    const answer = inputResponse(mcpReq.inputResponses, "roots");
    if (answer.kind === "roots") followRoots(answer.roots.map(({ uri }) => uri));
    known = true;
    return undefined;
  };
}
