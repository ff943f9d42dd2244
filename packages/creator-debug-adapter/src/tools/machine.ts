import { defineAppTool, HubError, maxTokensArgument, replyCharacters, type Tool } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { authorizeRead } from "../memory-policy.ts";
import type { Sessions } from "../sessions.ts";
import { hex, parseAddress } from "../untrusted.ts";
import { DATA_TIMEOUT_MS, fitting, OPERATION_TIMEOUT_MS, timeoutArgument } from "./shared.ts";

/** Hex takes two characters a byte, and tokenises at about half the rate of other text. */
const REPLY_CHARACTERS_A_BYTE = 4;

export function machineTools(sessions: Sessions): Tool[] {
  const reading = { profile: "diagnostics", effect: "read", needs: sessions, when: "alive" } as const;

  const registers = defineAppTool({
    name: "debugger_get_registers",
    description: "Registers in the selected frame, by names (pc and sp always work) or group.",
    ...reading,
    input: z.object({
      names: z.array(z.string()).max(1000).optional(),
      group: z.string().optional(),
      timeout_ms: timeoutArgument,
      max_tokens: maxTokensArgument,
    }),
    async run({ names, group, timeout_ms = DATA_TIMEOUT_MS, max_tokens }, { target: session, signal }) {
      session.require("registers");
      const data = await session.read(timeout_ms, signal, async (place) => {
        const query = { names: names?.length ? names : undefined, group: group || undefined };
        const { registers: all, ...rest } = await session.backend.registers(place, query);
        const shown = fitting(all, max_tokens);
        const notes = [
          shown.length < all.length && `${all.length - shown.length} more were left out: pass names or group.`,
          place.frame > 0 && "Registers that a call does not preserve may hold an inner frame's values.",
        ];
        const frame = {
          frame_level: place.frame,
          values_for_frame_level: place.frame,
          live_cpu_values: place.frame === 0,
        };
        return { registers: shown, ...rest, ...frame, note: notes.filter(Boolean).join(" ") || undefined };
      });
      return { data };
    },
  });

  const memory = defineAppTool({
    name: "debugger_read_memory",
    description: "Read target memory, within the server's memory policy. A long read gives next_address.",
    ...reading,
    input: z.object({
      address: z.string(),
      length: z.int().min(1),
      encoding: z.enum(["hex", "base64"]).default("hex"),
      timeout_ms: timeoutArgument,
      max_tokens: maxTokensArgument,
    }),
    async run(
      { length: requested, encoding, timeout_ms = OPERATION_TIMEOUT_MS, ...args },
      { target: session, signal },
    ) {
      session.require("memory_read");
      const { backend, setup } = session;
      const first = parseAddress(args.address);
      const width = backend.environment.target_word_width ?? 64;
      if (first + BigInt(requested) > 1n << BigInt(width)) {
        throw new HubError("INVALID_ARGUMENT", `The range runs past the end of the ${width}-bit address space.`);
      }
      const fits = Math.floor(replyCharacters(args.max_tokens) / REPLY_CHARACTERS_A_BYTE);
      const length = Math.min(requested, setup.policy.maxReadBytes, fits);
      const last = first + BigInt(length - 1);
      const access = authorizeRead(setup.policy, backend.environment.target_kind, { first, last });
      const data = await session.read(timeout_ms, signal, async () => {
        const segments = await backend.readMemory(first, length);
        const truncated = length < requested;
        const limit = length === setup.policy.maxReadBytes ? "--max-read-bytes" : "max_tokens";
        return {
          address: hex(first),
          requested_length: requested,
          length,
          bytes_read: segments.reduce((sum, segment) => sum + ("bytes" in segment ? segment.length : 0), 0),
          truncated,
          next_address: truncated ? hex(last + 1n) : undefined,
          note: truncated ? `${limit} allows ${length} bytes a call. Go on from next_address.` : undefined,
          encoding,
          access,
          segments: segments.map((segment) => ({
            address: hex(first + BigInt(segment.offset)),
            offset: segment.offset,
            length: segment.length,
            readable: "bytes" in segment,
            ...("bytes" in segment ? { data: segment.bytes.toString(encoding) } : { reason: segment.reason }),
          })),
        };
      });
      return { data };
    },
  });

  return [registers, memory];
}
