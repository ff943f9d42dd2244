import type { Breakpoint, Breakpoints, NumberedRequest } from "./breakpoints.ts";
import { isOnlyFor } from "./languages.ts";

/** Breakpoints set while there is no session. The next one takes them. */
export class WaitingBreakpoints implements Breakpoints {
  readonly #requests = new Map<number, NumberedRequest>();

  get requests(): NumberedRequest[] {
    return [...this.#requests.values()];
  }

  async add(request: NumberedRequest): Promise<Breakpoint> {
    this.#requests.set(request.id, request);
    return waiting(request);
  }

  async list(): Promise<Breakpoint[]> {
    return this.requests.map(waiting);
  }

  async remove(id: number): Promise<boolean> {
    return this.#requests.delete(id);
  }
}

function waiting(request: NumberedRequest): Breakpoint {
  const python = isOnlyFor("python", request) && "hub_launch of a Python program";
  const qml = isOnlyFor("qml", request) && "hub_launch with debug, or hub_restart";
  return {
    ...request,
    pending: true,
    hits: 0,
    message: `Waiting for the next ${python || qml || "debugger session"}.`,
  };
}
