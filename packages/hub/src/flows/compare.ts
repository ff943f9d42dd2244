// The step that compares what is on screen with a stored picture.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import {
  type AppTool,
  decodePng,
  defineAppTool,
  encodePng,
  HubError,
  messageOf,
  type RgbaImage,
  systemCodeOf,
  userInterface,
} from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { sameSize, sizeText } from "../ui/geometry.ts";
import { endOfWaits } from "../ui/steps/engine.ts";
import { captureTarget } from "../ui/tools/capture.ts";
import { Pending, retry, settled } from "../ui/waiting.ts";
import { writeInside } from "./files.ts";
import { COMPARE_PICTURE, type Comparison } from "./format.ts";

export async function readPicture(file: string): Promise<RgbaImage> {
  try {
    return await decodePng(readFileSync(file));
  } catch (error) {
    const problem = systemCodeOf(error) === "ENOENT" ? "does not exist" : `is no PNG picture (${messageOf(error)})`;
    throw new HubError("NOT_FOUND", `${file} ${problem}. Make it with --update-pictures.`);
  }
}

function padded(image: RgbaImage, width: number, height: number): Buffer {
  if (sameSize(image, { width, height })) return image.data;
  const data = Buffer.alloc(width * height * 4);
  const line = image.width * 4;
  for (let row = 0; row < image.height; row++) image.data.copy(data, row * width * 4, row * line, (row + 1) * line);
  return data;
}

/** The picture is the stored one, faded, with each differing pixel in red. */
async function difference(stored: RgbaImage, seen: RgbaImage, { threshold, max_different_pixels = 0 }: Comparison) {
  const { default: pixelmatch } = await import("pixelmatch");
  const [width, height] = [Math.max(stored.width, seen.width), Math.max(stored.height, seen.height)];
  const picture = { width, height, scale: seen.scale, data: Buffer.alloc(width * height * 4) };
  const options = threshold === undefined ? {} : { threshold };
  const pixels = pixelmatch(
    padded(stored, width, height),
    padded(seen, width, height),
    picture.data,
    width,
    height,
    options,
  );
  return { pixels, picture, alike: sameSize(stored, seen) && pixels <= max_different_pixels };
}

/** A tool that no client sees, so that a crash or a freeze during the step is told as in any other. */
export function comparisonTool(comparison: Comparison, folder: string, update: boolean): AppTool {
  const file = resolve(folder, comparison.picture);
  return defineAppTool({
    name: COMPARE_PICTURE,
    description: "Compare a capture with a stored picture.",
    profile: "automation",
    effect: "read",
    needs: userInterface,
    when: "running",
    input: z.object({}),
    async run(_args, call) {
      const capture = async (): Promise<RgbaImage | Pending> => {
        try {
          return (await captureTarget(call, comparison)).image;
        } catch (error) {
          if (error instanceof HubError && /^(WIDGET_NOT_FOUND|NOT_ACTIONABLE)$/.test(error.code))
            return Pending.because(error);
          throw error;
        }
      };
      const stored = await readPicture(file).catch((error: unknown) => {
        if (!update) throw error;
      });
      // An animation may still be running, so it looks until the picture is as stored, or a new one stands still.
      let previous: RgbaImage | undefined;
      const attempt = async (): Promise<RgbaImage | Pending> => {
        const seen = await capture();
        if (seen instanceof Pending) return seen;
        const wanted = stored ?? previous ?? seen;
        const { pixels, picture, alike } = await difference(wanted, seen, comparison);
        const first = !stored && !previous;
        previous = seen;
        if (alike && !first) return seen;
        return new Pending(`the picture ${comparison.picture}`, async () => {
          const sizes = sameSize(wanted, seen) ? "" : ` It is ${sizeText(seen)}, and was ${sizeText(wanted)}.`;
          return new HubError("TIMEOUT", `${pixels} pixels differ from ${comparison.picture}.${sizes}`, {
            actual: (await call.hub.savePicture(seen, { label: "actual" })).path,
            difference: (await call.hub.savePicture(picture, { label: "difference" })).path,
          });
        });
      };
      const result = await retry({ ...call, waitsEnd: endOfWaits(call) }, comparison.timeout_ms ?? 0, attempt);
      const outdated = update && (!stored || result instanceof Pending);
      if (outdated && previous) writeInside(file, await encodePng(previous), true);
      else await settled(result);
      return { data: { ok: true, stored: outdated ? file : undefined } };
    },
  });
}
