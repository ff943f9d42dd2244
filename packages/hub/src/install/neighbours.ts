// The other entries of ours that a host would load beside the one that is being written.
import { messageOf } from "@qt-mcp-hub/protocol";
import { readDocument } from "./config-file.ts";
import { type Reading, readEntry, unmentioned } from "./entries.ts";
import { isTable, valueAt } from "./format.ts";
import type { Host } from "./hosts.ts";

export interface Neighbour extends Reading {
  file: string;
  key: string;
}

/** From the files of both scopes. Throws if one cannot be read, since it may hold a limit. */
export function entriesOfOurs(host: Host, name: string): Neighbour[] {
  return [...new Set([host.file.project(), host.file.user()])].flatMap((file) => {
    try {
      const document = readDocument(file);
      const tables = [host.servers(document), ...(host.furtherServers?.() ?? [])].map((path) =>
        valueAt(document, path),
      );
      return tables
        .filter(isTable)
        .flatMap((servers) => Object.entries(servers))
        .map(([key, entry]) => ({ file, key, ...readEntry(entry) }))
        .filter(({ key, program }) => key === name || program !== undefined);
    } catch (error) {
      throw new Error(`${file} may limit the server, and ${messageOf(error)}`);
    }
  });
}

/** A new entry stands beside the others or in their place, so it must be as limited as each of them. */
export function refuseToWiden(neighbours: readonly Neighbour[], options: readonly string[]): void {
  for (const { file, key, program, limits } of neighbours) {
    const missing = unmentioned(limits, options).flat().join(" ");
    if (missing !== "") {
      const advice = `Put "-- ${missing}" after the host's name, or remove that entry`;
      throw new Error(`"${key}" in ${file} is limited by ${missing}, and a second entry would allow more. ${advice}`);
    }
    if (program === undefined) {
      throw new Error(`"${key}" in ${file} does not show what it allows, and a second entry could allow more`);
    }
  }
}
