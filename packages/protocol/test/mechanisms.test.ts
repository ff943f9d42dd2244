import fc from "fast-check";
import { expect, test } from "vitest";
import {
  cropImage,
  decodePng,
  encodePng,
  FrameReader,
  fitImage,
  Queue,
  Ring,
  TIMED_OUT,
  within,
} from "../src/index.ts";

const seeded = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 200) };

test("frames come out whole however the stream is cut", () => {
  const property = fc.property(
    fc.array(fc.uint8Array({ maxLength: 40 })),
    fc.infiniteStream(fc.integer({ min: 1, max: 60 })),
    (payloads, sizes) => {
      let stream = Buffer.concat(payloads.flatMap((payload) => [Buffer.from([0, payload.length]), payload]));
      const reader = new FrameReader(2, (header) => header.readUInt16BE());
      const seen = [];
      while (stream.length > 0) {
        const size = sizes.next().value;
        reader.push(stream.subarray(0, size), (_header, payload) => seen.push(new Uint8Array(payload)));
        stream = stream.subarray(size);
      }
      expect(seen).toEqual(payloads);
      expect(reader.pending).toBe(0);
    },
  );
  fc.assert(property, seeded);
});

test("a ring gives what a list of its latest entries would", () => {
  const property = fc.property(fc.integer({ min: 1, max: 8 }), fc.nat(30), fc.nat(35), (capacity, count, position) => {
    const ring = new Ring(capacity);
    const all = Array.from({ length: count }, (_, index) => index);
    for (const entry of all) ring.push(entry);
    expect(ring.since(position)).toEqual(all.slice(-capacity).filter((entry) => entry >= position));
    expect(ring.dropped).toBe(Math.max(0, count - capacity));
  });
  fc.assert(property, seeded);
});

test("images are cropped in logical units, shrunk by averaging, and survive PNG", async () => {
  const grey = (...levels) => Buffer.from(levels.flatMap((level) => [level, level, level, 255]));
  const image = { width: 4, height: 2, scale: 2, data: grey(0, 20, 100, 120, 40, 60, 140, 160) };
  expect(cropImage(image, { x: 1, y: 0, width: 5, height: 5 })).toEqual({
    width: 2,
    height: 2,
    scale: 2,
    data: grey(100, 120, 140, 160),
  });
  expect(cropImage(image, { x: 2, y: 0, width: 1, height: 1 })).toBeUndefined();
  expect(fitImage(image, 2)).toEqual({ width: 2, height: 1, scale: 1, data: grey(30, 130) });
  expect(await decodePng(await encodePng(image), 2)).toEqual(image);
});

test("within tells a timeout from a cancellation", async () => {
  const never = () => new Promise(() => {});
  expect(await within(1, undefined, never)).toBe(TIMED_OUT);
  const cancel = new AbortController();
  const waiting = within(60_000, cancel.signal, never);
  cancel.abort(new Error("cancelled"));
  await expect(waiting).rejects.toThrow("cancelled");
});

test("a queue keeps its order after a failure", async () => {
  const queue = new Queue();
  const order = [];
  const failing = queue.run(async () => {
    await new Promise(setImmediate);
    order.push(1);
    throw new Error("first");
  });
  await Promise.all([expect(failing).rejects.toThrow("first"), queue.run(async () => order.push(2))]);
  expect(order).toEqual([1, 2]);
});
