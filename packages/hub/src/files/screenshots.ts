import { lstatSync, mkdirSync, realpathSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { extname, isAbsolute, join, relative, resolve, sep } from "node:path";
import {
  dataDirectory,
  encodePng,
  fitImage,
  HubError,
  MAX_PICTURE_SIDE,
  messageOf,
  type Picture,
  type RgbaImage,
} from "@qt-mcp-hub/protocol";

/** Pictures that the caller gave no path for are removed after this many later ones. */
const UNNAMED_PICTURES_KEPT = 500;

/** The one folder in which pictures are written. */
export class ScreenshotSandbox {
  readonly #unnamed: string[] = [];
  readonly #stamp = Date.now().toString(36).slice(-4) + process.pid.toString(36);
  #count = 0;

  constructor(private readonly configured: string | undefined) {}

  async save(image: RgbaImage, { label, path }: { label: string; path?: string }): Promise<Picture> {
    const fitted = fitImage(image, MAX_PICTURE_SIDE);
    const png = await encodePng(fitted);
    const serial = `${this.#stamp}-${++this.#count}`;
    const stem = label.replace(/[^\p{L}\p{N}_]+/gu, "-").slice(0, 40);
    const file = await this.#write(path ?? `${stem}-${serial}.png`, png, serial).catch((error: unknown) => {
      if (error instanceof HubError) throw error;
      throw new HubError(
        "INVALID_ARGUMENT",
        `The picture could not be written: ${messageOf(error)}. Try another path.`,
      );
    });
    if (path === undefined) this.#unnamed.push(file);
    for (const old of this.#unnamed.splice(0, this.#unnamed.length - UNNAMED_PICTURES_KEPT)) {
      await rm(old, { force: true });
    }
    return { png, path: file, width: fitted.width, height: fitted.height, scale: fitted.scale };
  }

  async #write(path: string, png: Buffer, serial: string): Promise<string> {
    const file = this.#place(path);
    const partial = resolve(file, "..", `.${serial}.partial`);
    try {
      await writeFile(partial, png, { flag: "wx" });
      await rename(partial, file);
    } catch (error) {
      await rm(partial, { force: true });
      throw error;
    }
    return file;
  }

  /** Makes the folders on the way, refusing any step that could lead outside. */
  #place(path: string): string {
    const root = resolve(this.configured ?? join(dataDirectory(), "screenshots"));
    mkdirSync(root, { recursive: true });
    const refuse = (why: string): HubError =>
      new HubError(
        "PERMISSION_DENIED",
        `${JSON.stringify(path)} ${why}. Give a path inside the screenshot sandbox ${root}.`,
      );
    if (path.split(/[\\/]/).includes("..")) throw refuse('contains ".."');
    const named = extname(path).toLowerCase() === ".png" ? path : `${path}.png`;
    const inside = [root, realpathSync(root)]
      .map((base) => relative(base, resolve(root, named)))
      .find((candidate) => !isAbsolute(candidate) && candidate.split(sep)[0] !== "..");
    if (inside === undefined) throw refuse("is outside");

    let current = root;
    for (const segment of inside.split(sep)) {
      mkdirSync(current, { recursive: true });
      current = join(current, segment);
      if (lstatSync(current, { throwIfNoEntry: false })?.isSymbolicLink()) throw refuse("goes through a link");
    }
    return current;
  }
}
