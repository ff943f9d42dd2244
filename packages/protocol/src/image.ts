import type { Fields } from "./errors.ts";
import type { Rect } from "./ui/element.ts";

/** Rows from the top, four bytes a pixel, not premultiplied. */
export interface RgbaImage {
  width: number;
  height: number;
  data: Buffer;
  /** Pixels for each logical unit of the application. */
  scale: number;
}

/** An image as a reply shows it. */
export interface Picture {
  png: Buffer;
  path: string;
  width: number;
  height: number;
  scale: number;
}

export function describePicture({ path, width, height, scale }: Picture): Fields {
  return { path, width, height, scale: Math.round(scale * 1000) / 1000 };
}

export async function encodePng({ width, height, data }: RgbaImage): Promise<Buffer> {
  const { PNG } = (await import("pngjs")).default;
  const png = Object.assign(new PNG(), { width, height, data });
  // Flat UI pictures come out both smaller and several times faster this way than with the defaults.
  return PNG.sync.write(png, { filterType: 0, deflateLevel: 3, deflateStrategy: 0 });
}

export async function decodePng(png: Buffer, scale = 1): Promise<RgbaImage> {
  const { PNG } = (await import("pngjs")).default;
  const { width, height, data } = PNG.sync.read(png);
  return { width, height, data, scale };
}

/** The part of the image under a rectangle in logical units, or undefined if none is. */
export function cropImage(image: RgbaImage, rect: Rect): RgbaImage | undefined {
  const left = Math.max(0, Math.round(rect.x * image.scale));
  const top = Math.max(0, Math.round(rect.y * image.scale));
  const width = Math.min(image.width, Math.round((rect.x + rect.width) * image.scale)) - left;
  const height = Math.min(image.height, Math.round((rect.y + rect.height) * image.scale)) - top;
  if (!(width > 0 && height > 0)) return undefined;
  const data = Buffer.allocUnsafe(width * height * 4);
  for (let row = 0; row < height; row++) {
    const start = ((top + row) * image.width + left) * 4;
    image.data.copy(data, row * width * 4, start, start + width * 4);
  }
  return { width, height, data, scale: image.scale };
}

/** Shrinks the image with a box filter until neither side is longer than `maxSide`. */
export function fitImage(image: RgbaImage, maxSide: number): RgbaImage {
  const factor = maxSide / Math.max(image.width, image.height);
  if (factor >= 1) return image;
  const width = Math.max(1, Math.round(image.width * factor));
  const height = Math.max(1, Math.round(image.height * factor));
  const data = Buffer.allocUnsafe(width * height * 4);
  const source = image.data;
  for (let y = 0; y < height; y++) {
    const top = Math.floor((y * image.height) / height);
    const bottom = Math.ceil(((y + 1) * image.height) / height);
    for (let x = 0; x < width; x++) {
      const left = Math.floor((x * image.width) / width);
      const right = Math.ceil(((x + 1) * image.width) / width);
      for (let channel = 0; channel < 4; channel++) {
        let sum = 0;
        for (let row = top; row < bottom; row++) {
          for (let column = left; column < right; column++) {
            sum += source[(row * image.width + column) * 4 + channel] ?? 0;
          }
        }
        data[(y * width + x) * 4 + channel] = Math.round(sum / ((bottom - top) * (right - left)));
      }
    }
  }
  return { width, height, data, scale: image.scale * factor };
}
