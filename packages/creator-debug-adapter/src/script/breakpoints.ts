import { HubError, isErrorCode } from "@qt-mcp-hub/protocol";
import { type Breakpoint, type Breakpoints, NOT_SET, type NumberedRequest } from "../breakpoints.ts";

/** What a script debugger has made of a request. */
export interface BreakpointStatus extends Pick<Breakpoint, "pending" | "hits" | "actual_line" | "message"> {
  /** The error code, if it cannot be set at all. */
  refusal?: string;
}

/** The list of a script back end, which is told the whole of it after each change. */
export class ScriptBreakpoints implements Breakpoints {
  readonly #entries = new Map<number, { request: NumberedRequest; status: BreakpointStatus }>();
  readonly #adding = new Set<number>();

  /** `onUnset` hears of one that turns out not to work when no call is waiting for it. */
  constructor(
    private readonly apply: () => Promise<void>,
    private readonly onUnset: (breakpoint: Breakpoint) => void,
  ) {}

  get requests(): NumberedRequest[] {
    return [...this.#entries.values()].map(({ request }) => request);
  }

  statusOf(id: number): BreakpointStatus | undefined {
    return this.#entries.get(id)?.status;
  }

  /** Takes those from before the launch. They are applied when the application connects. */
  adopt(requests: readonly NumberedRequest[], message: string): void {
    for (const request of requests) this.#entries.set(request.id, { request, status: { pending: true, message } });
  }

  async add(request: NumberedRequest): Promise<Breakpoint> {
    this.adopt([request], "It takes effect once the application can answer.");
    this.#adding.add(request.id);
    try {
      await this.apply();
      const status = this.statusOf(request.id) ?? { pending: false };
      if (isErrorCode(status.refusal)) throw new HubError(status.refusal, status.message ?? "");
      return listed({ request, status });
    } catch (error) {
      await this.remove(request.id).catch(() => undefined);
      throw error;
    } finally {
      this.#adding.delete(request.id);
    }
  }

  update(id: number, status: BreakpointStatus): void {
    const entry = this.#entries.get(id);
    if (entry === undefined) return;
    const isNews = status.refusal !== undefined && entry.status.refusal === undefined && !this.#adding.has(id);
    entry.status = status;
    if (isNews) this.onUnset(listed(entry));
  }

  /** For a one-shot breakpoint that has been hit. */
  forget(id: number): boolean {
    return this.#entries.delete(id);
  }

  async list(): Promise<Breakpoint[]> {
    return [...this.#entries.values()].map(listed);
  }

  async remove(id: number): Promise<boolean> {
    if (!this.forget(id)) return false;
    await this.apply();
    return true;
  }
}

function listed({ request, status }: { request: NumberedRequest; status: BreakpointStatus }): Breakpoint {
  const { refusal, pending, hits = 0, actual_line, message } = status;
  return { ...request, pending, hits, actual_line, message: refusal ? `${NOT_SET} ${message}` : message };
}
