import { HubError } from "@qt-mcp-hub/protocol";
import type { Breakpoint, BreakpointRequest, Breakpoints } from "../breakpoints.ts";
import type { CreatorClient } from "./client.ts";
import { BreakpointList, Outcome } from "./shapes.ts";
import { type CreatorGuard, checkPlain } from "./untrusted.ts";

export const NO_WATCH_EXPRESSION = "Qt Creator's MCP server takes no expression for a watchpoint. Use watchAddress.";

/** The IDE's own list, which it keeps with or without a session. */
export class CreatorBreakpoints implements Breakpoints {
  constructor(
    private readonly client: CreatorClient,
    private readonly guard: CreatorGuard,
  ) {}

  async add({ id: _ours, language: _language, ...request }: BreakpointRequest & { id?: number }): Promise<Breakpoint> {
    if (request.type === "watchExpression") throw new HubError("UNSUPPORTED", NO_WATCH_EXPRESSION);
    const address = request.address === undefined ? undefined : Number(request.address);
    if (request.size !== undefined || !Number.isSafeInteger(address ?? 0)) {
      throw new HubError("UNSUPPORTED", "Qt Creator's MCP server takes neither a size nor an address above 2^53.");
    }
    for (const text of [request.file?.replaceAll("\\", "/"), request.function, request.condition]) checkPlain(text);
    const condition = request.condition && this.guard.expression(request.condition);
    if (request.type === "watchAddress") this.guard.checkRead("A watchpoint");
    if (request.function?.trimStart().startsWith("*")) {
      throw new HubError("INVALID_ARGUMENT", "function must be a name. Use address for an address.");
    }
    const file = request.file?.replaceAll("\\", "/");
    const { id, error } = await this.client.call("add_breakpoint", { ...request, file, address, condition }, Outcome);
    if (id === undefined || error) throw new HubError("INVALID_ARGUMENT", `The breakpoint cannot be set: ${error}`);
    return { ...request, id, message: "Qt Creator has it in its list, and does not tell whether it could be placed." };
  }

  async list(): Promise<Breakpoint[]> {
    return (await this.client.call("get_breakpoints", {}, BreakpointList)).breakpoints;
  }

  async remove(id: number): Promise<boolean> {
    return (await this.client.call("delete_breakpoint", { id }, Outcome)).success;
  }
}
