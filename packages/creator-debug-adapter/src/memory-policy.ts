import { HubError } from "@qt-mcp-hub/protocol";
import type { TargetKind } from "./backend.ts";
import { hex, parseAddress } from "./untrusted.ts";

export const MEMORY_ACCESS = ["none", "process", "any"] as const;

/** Both ends are inside. */
export interface Range {
  first: bigint;
  last: bigint;
}

export interface MemoryPolicy {
  access: (typeof MEMORY_ACCESS)[number];
  ranges: readonly Range[];
  maxReadBytes: number;
}

export interface Permission {
  permission: "granted" | "restricted" | "denied";
  permission_reason: string;
}

export function parseRanges(text: string): Range[] {
  return text
    .split(",")
    .filter((part) => part.trim() !== "")
    .map((part) => {
      const ends = part.split("-");
      const [first, last] = ends.map((end) => parseAddress(end, "Each end of a range"));
      if (ends.length !== 2 || first === undefined || last === undefined || last < first) {
        throw new HubError(
          "INVALID_ARGUMENT",
          `"${part.trim()}" is not a range. Write first-last, lowest first, such as 0x20000000-0x2001ffff.`,
        );
      }
      return { first, last };
    });
}

function describeRanges(ranges: readonly Range[]): string {
  return ranges.map(({ first, last }) => `${hex(first)}-${hex(last)}`).join(", ");
}

/** Whether any read on such a target, by an expression too, has to stay inside the listed ranges. */
export function confines(policy: MemoryPolicy, kind: TargetKind): boolean {
  return policy.access !== "any" && kind !== "process";
}

export function permissionFor(policy: MemoryPolicy, kind: TargetKind): Permission {
  if (policy.access === "none") {
    return { permission: "denied", permission_reason: "The server runs with --memory-access none." };
  }
  if (!confines(policy, kind)) {
    const scope = policy.access === "any" ? "any address, memory-mapped I/O included" : "the memory of a process";
    return { permission: "granted", permission_reason: `--memory-access ${policy.access} allows ${scope}.` };
  }
  const target = kind === "bare_metal" ? "a bare-metal target" : "a target of unknown kind";
  if (policy.ranges.length === 0) {
    return {
      permission: "denied",
      permission_reason: `On ${target} a read can change a peripheral. List its RAM in --readable-ranges or in the kit.`,
    };
  }
  return {
    permission: "restricted",
    permission_reason: `On ${target} a read must lie inside one of: ${describeRanges(policy.ranges)}.`,
  };
}

/** Names the rule that allows the read, or throws. */
export function authorizeRead(policy: MemoryPolicy, kind: TargetKind, { first, last }: Range): string {
  const { permission, permission_reason } = permissionFor(policy, kind);
  if (permission === "granted") return policy.access === "any" ? "any_memory" : "process_memory";
  if (permission === "restricted" && policy.ranges.some((range) => range.first <= first && last <= range.last)) {
    return "allowed_range";
  }
  throw new HubError("PERMISSION_DENIED", `${describeRanges([{ first, last }])} was not read. ${permission_reason}`);
}
