import { type Hub, messageOf, type Option } from "@qt-mcp-hub/protocol";
import { MEMORY_ACCESS, type MemoryPolicy, parseRanges } from "./memory-policy.ts";

const DEFAULT_MAX_READ_BYTES = 4096;
const LARGEST_MAX_READ_BYTES = 262_144;

export const OPTIONS: readonly Option[] = [
  { flag: "gdb", variable: "QT_MCP_GDB", value: "PROGRAM", description: "The gdb to run when no kit names one" },
  { flag: "kits", variable: "QT_MCP_KITS", value: "FILE", description: "JSON file of kits for debugger_start" },
  {
    flag: "creator-url",
    variable: "QT_MCP_CREATOR_URL",
    value: "URL",
    description: "Debug in a running Qt Creator, through its MCP server",
  },
  {
    flag: "memory-access",
    variable: "QT_MCP_MEMORY_ACCESS",
    value: MEMORY_ACCESS.join("|"),
    description: "Which memory may be read (default: process)",
  },
  {
    flag: "readable-ranges",
    variable: "QT_MCP_READABLE_RANGES",
    value: "FIRST-LAST,...",
    description: "What may be read on bare-metal and unknown targets",
  },
  {
    flag: "max-read-bytes",
    variable: "QT_MCP_MAX_READ_BYTES",
    value: "N",
    description: `The most that one debugger_read_memory returns (default: ${DEFAULT_MAX_READ_BYTES})`,
  },
  {
    flag: "allow-inferior-calls",
    variable: "QT_MCP_ALLOW_INFERIOR_CALLS",
    description: "Let expressions call the target's functions",
  },
];

export interface Settings {
  gdb?: string;
  kitFile?: string;
  creatorUrl?: URL;
  policy: MemoryPolicy;
  allowCalls: boolean;
}

/** Throws for a bad value, which stops start-up. */
export function readSettings(hub: Hub): Settings {
  function read<T>(flag: string, parse: (text: string) => T): T | undefined {
    const text = hub.option(flag)?.trim();
    try {
      return text ? parse(text) : undefined;
    } catch (error) {
      throw new Error(`--${flag}: ${messageOf(error)}`);
    }
  }
  return {
    gdb: read("gdb", String),
    kitFile: read("kits", String),
    creatorUrl: read("creator-url", parseUrl),
    policy: {
      access: read("memory-access", parseAccess) ?? "process",
      ranges: read("readable-ranges", parseRanges) ?? [],
      maxReadBytes: read("max-read-bytes", parseByteCount) ?? DEFAULT_MAX_READ_BYTES,
    },
    // A called function can change the program, which a read-only server promises not to do.
    allowCalls: hub.option("allow-inferior-calls") === "true" && !hub.readOnly,
  };
}

function parseAccess(text: string): MemoryPolicy["access"] {
  const access = MEMORY_ACCESS.find((name) => name === text.toLowerCase());
  if (access === undefined) throw new Error(`"${text}" is not one of ${MEMORY_ACCESS.join(", ")}.`);
  return access;
}

function parseByteCount(text: string): number {
  const count = Number(text);
  if (Number.isInteger(count) && count >= 1 && count <= LARGEST_MAX_READ_BYTES) return count;
  throw new Error(`"${text}" is not a whole number from 1 to ${LARGEST_MAX_READ_BYTES}.`);
}

function parseUrl(text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw new Error(`"${text}" is not a URL such as http://127.0.0.1:3001/.`);
}
