import { connect, type Socket } from "node:net";
import { HubError } from "@qt-mcp-hub/protocol";
import { type Response, responseReader } from "./frames.ts";

/** The frame never left, so that sending it again cannot double a request. */
export class NotSentError extends HubError {
  constructor(reason: string) {
    super("APPLICATION_NOT_CONNECTED", `The application's bridge cannot be reached (${reason}). Start it again.`);
  }
}

interface Exchange {
  id: string | undefined;
  sent: boolean;
  resolve(response: Response): void;
  reject(error: unknown): void;
}

/** One socket to a bridge, with one exchange at a time. */
export class Connection {
  readonly #socket: Socket;
  #exchange: Exchange | undefined;
  #closed = false;

  /** `onDrop` is called when the other end, and not `close`, ends it. */
  constructor(
    port: number,
    private readonly onDrop: () => void,
  ) {
    const read = responseReader((response) => this.#receive(response));
    this.#socket = connect({ host: "127.0.0.1", port, noDelay: true })
      .on("data", (chunk: Buffer) => {
        try {
          read(chunk);
        } catch (error) {
          this.close(error);
        }
      })
      .on("error", (error) => this.#dropped(error.message))
      .on("end", () => this.#dropped("it closed the connection"));
  }

  get isOpen(): boolean {
    return !this.#closed;
  }

  /** A handshake has no id. */
  exchange(frame: Buffer, id: string | undefined): Promise<Response> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw new NotSentError("it closed the connection");
      const exchange: Exchange = { id, sent: false, resolve, reject };
      this.#exchange = exchange;
      this.#socket.write(frame, (error) => {
        exchange.sent = !error;
      });
    });
  }

  close(reason: unknown): void {
    this.#closed = true;
    this.#socket.destroy();
    this.#exchange?.reject(reason);
    this.#exchange = undefined;
  }

  #receive(response: Response): void {
    const exchange = this.#exchange;
    const aboutTheStream = !response.ok && response.id === undefined;
    if (!exchange || (response.id !== exchange.id && !aboutTheStream)) return;
    this.#exchange = undefined;
    if (aboutTheStream) this.close(undefined);
    exchange.resolve(response);
  }

  #dropped(reason: string): void {
    if (this.#closed) return;
    const lost = `The connection dropped before the reply (${reason}). The request may have run, so it is not repeated.`;
    const mayHaveRun = this.#exchange?.sent && this.#exchange.id !== undefined;
    this.close(mayHaveRun ? new HubError("APPLICATION_NOT_CONNECTED", lost) : new NotSentError(reason));
    this.onDrop();
  }
}
