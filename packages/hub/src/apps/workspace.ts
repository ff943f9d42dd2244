import { mkdirSync, mkdtempSync, readdirSync, readlinkSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isAlive, privateTempDirectory } from "@qt-mcp-hub/protocol";

/** A local socket's path has 107 bytes, and folder and file names below the temp folder take up to this many. */
const ROOM_FOR_SOCKETS = 107 - 60;

/** Containers can share a temp folder, and a pid means something only in its own namespace. */
function pidNamespace(): string {
  try {
    return Number(/\d+/.exec(readlinkSync("/proc/self/ns/pid"))?.[0]).toString(36);
  } catch {
    return "0";
  }
}

/** This hub's private folder, made on first use. */
export class Workspace {
  #own: string | undefined;
  #count = 0;

  constructor(private readonly onCreate: (path: string) => void) {}

  /** Shared by all hubs of this user. */
  get base(): string {
    const fits = process.platform === "win32" || Buffer.byteLength(tmpdir()) <= ROOM_FOR_SOCKETS;
    return privateTempDirectory("qt-mcp-hub", fits ? tmpdir() : "/tmp");
  }

  newFolder(): string {
    if (this.#own === undefined) {
      this.#own = mkdtempSync(join(this.base, `${process.pid}-${pidNamespace()}-`));
      this.onCreate(this.#own);
    }
    const folder = join(this.#own, String(++this.#count));
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  }

  /** Removes what hubs that no longer run have left. */
  sweep(): void {
    const { base } = this;
    const namespace = pidNamespace();
    for (const name of readdirSync(base)) {
      const [, pid, owner] = /^(\d+)-(\w+)-/.exec(name) ?? [];
      if (owner === namespace && !isAlive(Number(pid))) rmSync(join(base, name), { recursive: true, force: true });
    }
  }

  remove(): void {
    if (this.#own !== undefined) rmSync(this.#own, { recursive: true, force: true });
  }
}
