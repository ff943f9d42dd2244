// The client against a scripted bridge, for the faults that the real one does not have.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer, Socket } from "node:net";
import { join } from "node:path";
import { HubError } from "@qt-mcp-hub/protocol";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { scratchFolder } from "../../../tests/support/hub.ts";
import { frame, framesOf, header } from "../../pyqt-adapter/test/raw-client.ts";
import { FUZZ_RUNS, PATIENTLY } from "../../pyqt-adapter/test/support.ts";
import { BridgeClient } from "../src/wire/client.ts";
import { responseReader } from "../src/wire/frames.ts";
import { JournalReader } from "../src/wire/journal.ts";

const operation = (signal = new AbortController().signal) => ({ signal, timeoutMs: 2_000 });
const answer = (request, socket: Socket) => socket.write(frame({ id: request.id, ok: true, result: request.method }));

async function scripted(onRequest: (request, socket: Socket) => unknown = answer) {
  const requests = [];
  const sockets: Socket[] = [];
  const server = createServer(async (socket) => {
    sockets.push(socket.on("error", () => undefined));
    for await (const message of framesOf(socket)) {
      if (message.type === "handshake") socket.write(frame({ ok: message.token === "secret" }));
      else onRequest(requests[requests.push(message) - 1], socket);
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  // Time passes only when a test says so.
  const timers = new Set<() => void>();
  const clock = {
    state: "running" as "running" | "paused",
    watchdog: (_ms: number, expire: () => void) => {
      timers.add(expire);
      return () => void timers.delete(expire);
    },
  };
  const onLost = vi.fn();
  const client = new BridgeClient({ port: (server.address() as AddressInfo).port, token: "secret" }, clock, onLost);
  onTestFinished(() => {
    client.close();
    server.close();
  });
  const received = (count: number) => expect.poll(() => requests.length, PATIENTLY).toBe(count);
  return { client, server, requests, sockets, clock, timers, onLost, received };
}

test("sends a uuid and its budget in seconds, one exchange at a time, on one connection", async () => {
  let open = 0;
  const { client, requests, sockets } = await scripted((request, socket) => {
    request.overlapped = open++ > 0;
    setImmediate(() => {
      open--;
      answer(request, socket);
    });
  });
  expect(await Promise.all([..."abc"].map((method) => client.read(method, { n: 1 }, operation())))).toEqual([..."abc"]);
  const id = expect.stringMatching(/^[\da-f-]{36}$/);
  expect(requests).toEqual(
    [..."abc"].map((method) => ({ id, method, params: { n: 1 }, timeout: 2, overlapped: false })),
  );
  expect(sockets).toHaveLength(1);
});

test("skips a reply with another id", async () => {
  const { client } = await scripted((request, socket) => {
    socket.write(frame({ id: "abandoned", ok: true, result: "stale" }));
    answer(request, socket);
  });
  expect(await client.read("fresh", {}, operation())).toBe("fresh");
});

test.each([
  ["an empty frame", header(0)],
  ["an oversized frame", header(16 * 1024 * 1024 + 1)],
  ["broken JSON", frame(Buffer.from("{"))],
  ["JSON that is no response", frame({ id: 1 })],
])("after %s it reports PROTOCOL_ERROR, and the next call has a new connection", async (_name, bytes) => {
  const { client, sockets } = await scripted((request, socket) =>
    request.method === "bad" ? socket.write(bytes) : answer(request, socket),
  );
  await expect(client.read("bad", {}, operation())).rejects.toMatchObject({ code: "PROTOCOL_ERROR" });
  expect(await client.read("good", {}, operation())).toBe("good");
  expect(sockets).toHaveLength(2);
});

test("does not send on a connection that the bridge has closed", async () => {
  const { client, sockets, requests, onLost } = await scripted();
  await client.read("first", {}, operation());
  sockets[0]?.end();
  await expect.poll(() => sockets.length, PATIENTLY).toBe(2);
  expect(await client.act("second", {}, operation())).toBe("second");
  expect(requests).toHaveLength(2);
  expect(onLost).not.toHaveBeenCalled();
});

test("a failure to send on a reused connection is retried once on a new one", async () => {
  const { client, sockets, requests } = await scripted();
  await client.read("first", {}, operation());
  const write = vi.spyOn(Socket.prototype, "write").mockImplementationOnce(function (this: Socket) {
    this.destroy(new Error("EPIPE"));
    return false;
  });
  onTestFinished(() => write.mockRestore());
  expect(await client.act("second", {}, operation())).toBe("second");
  expect(requests.map(({ method }) => method)).toEqual(["first", "second"]);
  expect(sockets).toHaveLength(2);
});

test("a failure after sending is never retried", async () => {
  const { client, requests } = await scripted((request, socket) =>
    request.method === "click" ? socket.destroy() : answer(request, socket),
  );
  await client.read("before", {}, operation());
  await expect(client.act("click", {}, operation())).rejects.toMatchObject({
    code: "APPLICATION_NOT_CONNECTED",
    message: expect.stringContaining("may have run"),
  });
  await client.read("after", {}, operation());
  expect(requests.map(({ method }) => method)).toEqual(["before", "click", "after"]);
});

test("a bridge that no longer listens is reported lost, once", async () => {
  const { client, server, sockets, onLost } = await scripted();
  await client.read("first", {}, operation());
  server.close();
  sockets[0]?.destroy();
  await expect.poll(() => onLost.mock.calls.length, PATIENTLY).toBe(1);
  await expect(client.read("second", {}, operation())).rejects.toMatchObject({ code: "APPLICATION_NOT_CONNECTED" });
  expect(onLost).toHaveBeenCalledOnce();
});

test("a timeout drops the connection, and a request that timed out in the queue is never sent", async () => {
  const { client, requests, sockets, timers, received } = await scripted(
    (request, socket) => request.method === "next" && answer(request, socket),
  );
  const calls = Promise.allSettled([client.act("silent", {}, operation()), client.act("queued", {}, operation())]);
  await received(1);
  for (const expire of timers) expire();
  expect(await calls).toMatchObject([{ reason: { code: "TIMEOUT" } }, { reason: { code: "TIMEOUT" } }]);
  await client.read("next", {}, operation());
  expect(requests.map(({ method }) => method)).toEqual(["silent", "next"]);
  expect(sockets).toHaveLength(2);
  expect(timers.size).toBe(0);
});

test("a request does not time out behind others that are being answered", async () => {
  const { client, requests, sockets, timers, received } = await scripted(() => undefined);
  const calls = Promise.all([client.read("first", {}, operation()), client.read("second", {}, operation())]);
  await received(1);
  answer(requests[0], sockets[0] as Socket);
  await received(2);
  for (const expire of [...timers]) expire();
  answer(requests[1], sockets[0] as Socket);
  expect(await calls).toEqual(["first", "second"]);
});

test("cancelled input is taken back, but input that a debugger's stop interrupts is kept", async () => {
  const { client, requests, sockets, clock, received } = await scripted(() => undefined);
  const [cancel, stop] = [new AbortController(), new AbortController()];
  const cancelled = client.act("cancelled", {}, operation(cancel.signal));
  await received(1);
  cancel.abort(new HubError("CANCELLED", "Cancelled."));
  await expect(cancelled).rejects.toMatchObject({ code: "CANCELLED" });
  await expect.poll(() => sockets[0]?.destroyed, PATIENTLY).toBe(true);

  const kept = client.act("kept", {}, operation(stop.signal));
  await received(2);
  clock.state = "paused";
  stop.abort(new HubError("CANCELLED", "Stopped."));
  answer(requests[1], sockets[1] as Socket);
  expect(await kept).toBe("kept");
});

test("reads the same responses however the stream is cut, and takes any other bytes for PROTOCOL_ERROR", () => {
  const responses = fc.array(
    fc.record(
      { id: fc.string(), ok: fc.constant(true), result: fc.string({ unit: "grapheme" }) },
      { noNullPrototype: true },
    ),
  );
  const junk = fc.oneof(
    fc.uint8Array().map(Buffer.from),
    fc.uint8Array().map((bytes) => frame(Buffer.from(bytes))),
    fc.jsonValue().map(frame),
  );
  const property = fc.property(responses, junk, fc.integer({ min: 1, max: 40 }), (sent, tail, size) => {
    const got: unknown[] = [];
    const read = responseReader((response) => got.push(response));
    const stream = Buffer.concat([...sent.map(frame), tail]);
    try {
      for (let start = 0; start < stream.length; start += size) read(stream.subarray(start, start + size));
    } catch (error) {
      expect(error).toMatchObject({ code: "PROTOCOL_ERROR" });
    }
    expect(got).toEqual(sent);
  });
  fc.assert(property, { seed: 3, numRuns: FUZZ_RUNS * 3 });
});

test("a journal of any bytes yields no entry and no error", () => {
  const path = join(scratchFolder(), "journal");
  const property = fc.property(fc.uint8Array({ maxLength: 200 }), (bytes) => {
    writeFileSync(path, bytes);
    const reader = new JournalReader(path, z.object({ message: z.string() }));
    expect(reader.read()).toEqual({ entries: [], missed: 0 });
    reader.close();
  });
  fc.assert(property, { seed: 4, numRuns: FUZZ_RUNS });
});
