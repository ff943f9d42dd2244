// One Python process's debugger connection. Frames are a 4-byte big-endian length, then that many bytes of JSON.
import type { Socket } from "node:net";
import { FrameReader, HubError, isErrorCode } from "@qt-mcp-hub/protocol";
import { EventEmitter } from "eventemitter3";
import { z } from "zod";

const HEADER_BYTES = 4;
const HELLO_BYTES = 4_096;
const MAX_FRAME_BYTES = 16 * 1024 * 1024;

const Hello = z.object({ token: z.string(), pid: z.int(), version: z.string() });

const place = { function: z.string(), file: z.string(), line: z.number() };
export const Frames = z.array(z.object({ level: z.number(), ...place }));
export const Threads = z.array(z.object({ id: z.string(), name: z.string().optional(), state: z.string(), ...place }));

const Status = z.object({
  id: z.number(),
  hits: z.number(),
  spent: z.boolean(),
  pending: z.boolean(),
  actual_line: z.number().optional(),
  message: z.string().optional(),
  refusal: z.string().optional(),
});

const PeerEvent = z.discriminatedUnion("event", [
  z.object({ event: z.literal(["running", "returned", "forked"]) }),
  z.object({ event: z.literal("failed"), message: z.string() }),
  z.object({ event: z.literal("breakpoints"), breakpoints: z.array(Status) }),
  z.object({
    event: z.literal("stopped"),
    reason: z.string(),
    thread: z.string(),
    frames: Frames,
    details: z.record(z.string(), z.unknown()),
  }),
]);
export type PeerEvent = z.output<typeof PeerEvent>;

const Message = z.union([
  z.object({
    id: z.number(),
    result: z.unknown().optional(),
    error: z.object({ code: z.string(), message: z.string() }).optional(),
  }),
  PeerEvent,
]);

const LOST = new HubError("INVALID_STATE", "The Python debugger's connection has ended.");

export class PythonPeer extends EventEmitter<{ hello: [token: string]; event: [PeerEvent]; closed: [] }> {
  pid = 0;
  version = "";
  readonly #waiters = new Map<number, { resolve(result: unknown): void; reject(error: HubError): void }>();
  #lastId = 0;

  constructor(private readonly socket: Socket) {
    super();
    const frames = new FrameReader(HEADER_BYTES, (header) => {
      const length = header.readUInt32BE();
      if (length > (this.pid === 0 ? HELLO_BYTES : MAX_FRAME_BYTES)) throw new RangeError("The frame is too long.");
      return length;
    });
    socket
      .on("data", (chunk: Buffer) => {
        try {
          frames.push(chunk, (_header, payload) => this.#receive(JSON.parse(payload.toString())));
        } catch {
          this.close();
        }
      })
      .on("error", () => undefined)
      .on("close", () => {
        for (const waiter of this.#waiters.values()) waiter.reject(LOST);
        this.emit("closed");
      });
  }

  async request<T>(method: string, params: object, shape: z.ZodType<T>): Promise<T> {
    if (this.socket.destroyed) throw LOST;
    const id = ++this.#lastId;
    const payload = Buffer.from(JSON.stringify({ id, method, params }));
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt32BE(payload.length);
    this.socket.write(Buffer.concat([header, payload]));
    return shape.parse(await new Promise((resolve, reject) => this.#waiters.set(id, { resolve, reject })));
  }

  /** The process then takes its breakpoints out and runs on. */
  close(): void {
    this.socket.destroy();
  }

  #receive(json: unknown): void {
    if (this.socket.destroyed) return;
    if (this.pid === 0) {
      const hello = Hello.parse(json);
      [this.pid, this.version] = [hello.pid, hello.version];
      this.emit("hello", hello.token);
      return;
    }
    const message = Message.parse(json);
    if ("event" in message) {
      this.emit("event", message);
      return;
    }
    const { id, result, error } = message;
    const waiter = this.#waiters.get(id);
    this.#waiters.delete(id);
    if (error === undefined) waiter?.resolve(result);
    else waiter?.reject(new HubError(isErrorCode(error.code) ? error.code : "PROTOCOL_ERROR", error.message));
  }
}
