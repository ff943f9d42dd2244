// Frames of the bridge's wire: a 4-byte big-endian length, then that many bytes of UTF-8 JSON.
import { FrameReader, HubError } from "@qt-mcp-hub/protocol";
import { z } from "zod";

export const PROTOCOL = "pyqt-mcp/1";
export const MAX_FRAME_BYTES = 16 * 1024 * 1024;
const HEADER_BYTES = 4;

const id = z.union([z.string(), z.number()]).optional();
const stall = z.object({ time: z.number(), ms: z.number(), wait_ms: z.number() });
export type WireStall = z.output<typeof stall>;
const responseSchema = z.discriminatedUnion("ok", [
  z.object({ ok: z.literal(true), id, result: z.unknown().optional(), stalls: z.array(stall).optional() }),
  z.object({ ok: z.literal(false), id, error: z.looseObject({ code: z.string(), message: z.string() }) }),
]);
export type Response = z.output<typeof responseSchema>;

export function encodeFrame(message: object): Buffer {
  const json = JSON.stringify(message);
  const length = Buffer.byteLength(json);
  if (length > MAX_FRAME_BYTES) {
    throw new HubError("INVALID_ARGUMENT", `The request has ${length} bytes, and the limit is ${MAX_FRAME_BYTES}.`);
  }
  const frame = Buffer.allocUnsafe(HEADER_BYTES + length);
  frame.writeUInt32BE(length);
  frame.write(json, HEADER_BYTES);
  return frame;
}

function outOfStep(what: string): HubError {
  return new HubError("PROTOCOL_ERROR", `The bridge's port sent ${what}. The next call reconnects.`);
}

function payloadLength(header: Buffer): number {
  const length = header.readUInt32BE();
  if (length === 0 || length > MAX_FRAME_BYTES) throw outOfStep(`a frame of ${length} bytes`);
  return length;
}

/** A GammaRay probe appends this to every window's title, from where bindings and signals carry it anywhere. */
const PROBE_TITLE_SUFFIX = / ?\(Injected by GammaRay\)/g;

function decode(payload: Buffer): Response {
  try {
    return responseSchema.parse(JSON.parse(payload.toString().replace(PROBE_TITLE_SUFFIX, "")));
  } catch {
    throw outOfStep("a frame that is not a response");
  }
}

/** Returns a function that takes the stream's chunks. Once it has thrown `PROTOCOL_ERROR`, the stream is useless. */
export function responseReader(onResponse: (response: Response) => void): (chunk: Buffer) => void {
  const frames = new FrameReader(HEADER_BYTES, payloadLength);
  return (chunk) => frames.push(chunk, (_header, payload) => onResponse(decode(payload)));
}
