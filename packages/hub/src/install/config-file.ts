// Reading and replacing a file that belongs to another program.
import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { systemCodeOf } from "@qt-mcp-hub/protocol";
import type { Format, Table } from "./format.ts";
import { jsonc } from "./jsonc.ts";
import { toml } from "./toml.ts";

const BYTE_ORDER_MARK = "\uFEFF";

/** Where the content really is, even if a link points to a file that is yet to be made. */
function followLinks(path: string): string {
  try {
    return fs.realpathSync(path);
  } catch (error) {
    if (systemCodeOf(error) !== "ENOENT") throw error;
    if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
    return followLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
  }
}

export class ConfigFile {
  /** Empty if there is no file, and without a byte order mark. */
  readonly text: string;
  readonly #path: string;
  readonly #stats: fs.Stats | undefined;
  readonly #mark: string;

  constructor(path: string) {
    this.#path = followLinks(path);
    this.#stats = fs.statSync(this.#path, { throwIfNoEntry: false });
    if (this.#stats && !this.#stats.isFile()) throw new Error("it is not a regular file");
    const bytes = this.#stats ? fs.readFileSync(this.#path) : Buffer.alloc(0);
    if (!isUtf8(bytes) || bytes.includes(0)) throw new Error("it is not saved as UTF-8");
    const content = bytes.toString();
    this.#mark = content.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    this.text = content.slice(this.#mark.length);
  }

  /** A reader sees the old content or the new, never a part. The mode, the owner and links to it stay. */
  replace(text: string): void {
    const stats = this.#stats;
    if (stats && (stats.mode & 0o222) === 0) throw new Error("it is read-only");
    fs.mkdirSync(dirname(this.#path), { recursive: true });
    const draft = `${this.#path}.${randomUUID()}.tmp`;
    try {
      fs.writeFileSync(draft, this.#mark + text, { flag: "wx", mode: stats ? 0o600 : 0o666, flush: true });
      if (stats) {
        const made = fs.statSync(draft);
        if (made.uid !== stats.uid || made.gid !== stats.gid) fs.chownSync(draft, stats.uid, stats.gid);
        fs.chmodSync(draft, stats.mode);
      }
      if (fs.statSync(this.#path, { throwIfNoEntry: false })?.mtimeMs !== stats?.mtimeMs) {
        throw new Error("another program has just changed it");
      }
      fs.renameSync(draft, this.#path);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  }
}

export function formatOf(path: string): Format {
  return path.endsWith(".toml") ? toml : jsonc;
}

/** Empty if there is no such file. */
export function readDocument(path: string): Table {
  return formatOf(path).parse(new ConfigFile(path).text);
}
