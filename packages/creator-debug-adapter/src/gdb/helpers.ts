// The calls into our Python inside gdb (python/qt_mcp_gdb).
import { type Fields, HubError, isErrorCode } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import type { Place } from "../backend.ts";
import { at, GdbError, type MiClient } from "./mi-client.ts";
import { textOf } from "./mi-parser.ts";

const Answer = z.object({
  result: z.unknown().optional(),
  code: z.string().optional(),
  message: z.string().optional(),
});

export async function callHelper<T>(mi: MiClient, place: Place, request: Fields, shape: z.ZodType<T>): Promise<T> {
  const fields = await mi.send(`-qt-mcp ${at(place)} ${Buffer.from(JSON.stringify(request)).toString("hex")}`);
  const { result, code, message } = Answer.parse(
    JSON.parse(Buffer.from(textOf(fields, "reply") ?? "", "base64").toString()),
  );
  if (message === undefined) return shape.parse(result);
  throw isErrorCode(code) ? new HubError(code, message) : new GdbError(message);
}
