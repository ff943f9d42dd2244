// A client of the bridge that shares no code with the product's, and keeps to no rule.
import { randomUUID } from "node:crypto";
import { connect, type Socket } from "node:net";
import { onTestFinished } from "vitest";

export function header(length: number) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(length);
  return bytes;
}

export function frame(content: unknown) {
  const payload = Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify(content));
  return Buffer.concat([header(payload.length), payload]);
}

export async function* framesOf(socket: Socket) {
  let buffered = Buffer.alloc(0);
  try {
    for await (const chunk of socket) {
      buffered = Buffer.concat([buffered, chunk]);
      while (buffered.length >= 4 && buffered.length >= 4 + buffered.readUInt32BE()) {
        const end = 4 + buffered.readUInt32BE();
        yield JSON.parse(buffered.toString("utf8", 4, end));
        buffered = buffered.subarray(end);
      }
    }
  } catch (error) {
    // A reset is one more way to close.
    if (error instanceof SyntaxError) throw error;
  }
}

export class RawClient {
  readonly socket: Socket;
  readonly #frames;

  constructor(port: number) {
    this.socket = connect({ host: "127.0.0.1", port, noDelay: true }).on("error", () => undefined);
    this.#frames = framesOf(this.socket);
    onTestFinished(() => void this.socket.destroy());
  }

  static async open({ port, token }: { port: number; token: string }) {
    const client = new RawClient(port);
    const reply = await client.exchange({ type: "handshake", protocol: "pyqt-mcp/1", token });
    if (!reply?.ok) throw new Error(`The handshake failed: ${JSON.stringify(reply)}`);
    return client;
  }

  /** Undefined once the bridge has closed the connection. */
  async next() {
    return (await this.#frames.next()).value;
  }

  exchange(content: unknown) {
    this.socket.write(frame(content));
    return this.next();
  }

  request(method: unknown, params: unknown = {}, timeout: unknown = 60) {
    return this.exchange({ id: randomUUID(), method, params, timeout });
  }

  async result(method: string, params: object = {}) {
    const reply = await this.request(method, params);
    if (!reply?.ok) throw new Error(`${method} failed: ${JSON.stringify(reply)}`);
    return reply.result;
  }

  async keyOf(name: string): Promise<string> {
    return (await this.result("query", { object_name: name })).elements[0].key;
  }
}
