import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import {
  type Application,
  HubError,
  isErrorCode,
  NO_LONGER_NEEDED,
  type Operation,
  Queue,
  UnresponsiveError,
} from "@qt-mcp-hub/protocol";
import { Connection, NotSentError } from "./connection.ts";
import { encodeFrame, PROTOCOL, type Response, type WireStall } from "./frames.ts";

export interface Endpoint {
  port: number;
  token: string;
}

/** What tells a debugger's stop from a freeze. */
export type Clock = Pick<Application, "state" | "watchdog">;

const LONGEST_TIMEOUT_MS = 3_600_000;
const PROBE_INTERVAL_MS = 1_000;

function resultOf(response: Response, timeoutMs: number): unknown {
  if (response.ok) return response.result;
  const { code, message, ...details } = response.error;
  if (code === "TIMEOUT") throw new UnresponsiveError(timeoutMs, details);
  throw new HubError(isErrorCode(code) ? code : "PROTOCOL_ERROR", message, details);
}

/**
 * Calls a bridge's methods, one at a time. Closing the connection is how it takes a request back: the bridge never
 * begins one whose client has left.
 */
export class BridgeClient {
  readonly #turns = new Queue();
  #connection: Connection | undefined;
  #greeted: Connection | undefined;
  #ended: HubError | undefined;
  #answers = 0;
  #probed = Number.NEGATIVE_INFINITY;

  /** `onLost` is called once, when the bridge turns out to be gone for good. */
  constructor(
    private readonly endpoint: Endpoint,
    private readonly clock: Clock,
    private readonly onLost: () => void = () => undefined,
    private readonly onStall: (stall: WireStall) => void = () => undefined,
  ) {}

  /** Connects, if need be. The bridge answers this even while its GUI thread is busy. */
  async connect(operation: Operation): Promise<void> {
    await this.#inTurn(operation, false, () => this.#open());
  }

  read(method: string, params: object, operation: Operation): Promise<unknown> {
    return this.#call(method, params, operation, false);
  }

  /** An abort takes it back unless it has begun. A debugger's stop does not: it runs, once, after the resume. */
  act(method: string, params: object, operation: Operation): Promise<unknown> {
    return this.#call(method, params, operation, true);
  }

  close(): void {
    this.#ended ??= new HubError("APPLICATION_NOT_CONNECTED", "The connection to the application was closed.");
    this.#connection?.close(this.#ended);
  }

  async #call(method: string, params: object, operation: Operation, acts: boolean): Promise<unknown> {
    const id = randomUUID();
    const timeoutMs = Math.min(Math.max(operation.timeoutMs, 1), LONGEST_TIMEOUT_MS);
    const frame = encodeFrame({ id, method, params, timeout: timeoutMs / 1000 });
    const response = await this.#inTurn({ signal: operation.signal, timeoutMs }, acts, async () => {
      const answer = await this.#send(frame, id);
      if (answer.ok) for (const stall of answer.stalls ?? []) this.onStall(stall);
      if (!answer.ok && answer.error.code === "TIMEOUT") this.#connection?.close(NO_LONGER_NEEDED);
      else this.#answers++;
      return answer;
    });
    return resultOf(response, timeoutMs);
  }

  async #send(frame: Buffer, id: string): Promise<Response> {
    const reused = this.#connection?.isOpen;
    const connection = await this.#open();
    try {
      return await connection.exchange(frame, id);
    } catch (error) {
      if (!(reused && error instanceof NotSentError)) throw error;
      return (await this.#open()).exchange(frame, id);
    }
  }

  async #open(): Promise<Connection> {
    if (this.#ended) throw this.#ended;
    if (this.#connection?.isOpen) return this.#connection;
    const connection = new Connection(this.endpoint.port, () => {
      if (this.#greeted === connection) this.#probe();
    });
    this.#connection = connection;
    try {
      const hello = encodeFrame({ type: "handshake", protocol: PROTOCOL, token: this.endpoint.token });
      const response = await connection.exchange(hello, undefined);
      if (!response.ok) throw new NotSentError(response.error.message);
    } catch (error) {
      if (error instanceof NotSentError) this.#lose(error);
      throw error;
    }
    this.#greeted = connection;
    return connection;
  }

  /** Tells a bridge that has ended from a connection that merely broke. */
  #probe(): void {
    if (performance.now() - this.#probed < PROBE_INTERVAL_MS) return;
    this.#probed = performance.now();
    this.connect({ signal: new AbortController().signal, timeoutMs: PROBE_INTERVAL_MS }).catch(() => undefined);
  }

  #lose(reason: HubError): void {
    if (this.#ended) return;
    this.#ended = reason;
    this.close();
    this.onLost();
  }

  #inTurn<T>({ signal, timeoutMs }: Operation, acts: boolean, task: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    // One call may ask about many elements at once.
    setMaxListeners(0, signal);
    return new Promise<T>((resolve, reject) => {
      let stage: "waiting" | "running" | "over" = "waiting";
      const end = (): void => {
        stage = "over";
        stopWatchdog();
        signal.removeEventListener("abort", onAbort);
      };
      const giveUp = (reason: unknown): void => {
        if (stage === "running") this.#connection?.close(reason);
        end();
        reject(reason);
      };
      const onAbort = (): void => {
        if (acts ? this.clock.state !== "paused" : stage === "waiting") giveUp(signal.reason);
        // A read that nobody waits for is left to finish, which spares a reconnect.
        else if (!acts) reject(signal.reason);
      };
      // Only silence is a freeze, and not a long queue that keeps moving.
      const watch = (answers: number): (() => void) =>
        this.clock.watchdog(timeoutMs, () => {
          if (this.#answers === answers) giveUp(new UnresponsiveError(timeoutMs));
          else stopWatchdog = watch(this.#answers);
        });
      let stopWatchdog = watch(this.#answers);
      signal.addEventListener("abort", onAbort);
      void this.#turns.run(async () => {
        if (stage === "over") return;
        stage = "running";
        await task().then(resolve, reject);
        end();
      });
    });
  }
}
