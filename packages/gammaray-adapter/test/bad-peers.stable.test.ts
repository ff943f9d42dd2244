// Faults that a real probe will not produce on demand, from servers of the test's own.

import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { sharedHub } from "../../../tests/support/hub.ts";
import { Connection } from "../src/probe/connection.ts";
import { ENDPOINT, Message, writeFrame } from "../src/wire/frames.ts";
import { Writer } from "../src/wire/writer.ts";

const hub = sharedHub();

function greeting(version: number, rest: (writer: Writer) => void = () => undefined) {
  const writer = new Writer();
  writeFrame(writer, ENDPOINT, Message.version, () => writer.i32(version));
  rest(writer);
  return writer.finish();
}

const qt5 = (writer: Writer) =>
  writeFrame(writer, ENDPOINT, Message.info, () => writer.string("old").string("old").u64(1n).u8(16));

test.each<[string, (socket: Socket) => unknown, RegExp]>([
  ["another protocol version", (socket) => socket.write(greeting(36)), /speaks protocol 36, and this client speaks 38/],
  ["a probe in Qt 5", (socket) => socket.write(greeting(38, qt5)), /Qt 5/],
  ["another kind of server", (socket) => socket.write("SSH-2.0-test\r\n"), /not a GammaRay probe.*SSH-2.0/],
  ["a server that says nothing", () => undefined, /No probe answered .* within 6 s/],
  [
    "a truncated frame",
    (socket) => socket.end(greeting(38, (writer) => writer.i32(100).u16(1).u8(5).i32(0))),
    /part of a frame/,
  ],
  [
    "an oversized frame",
    (socket) =>
      socket.write(
        greeting(38, (writer) =>
          writer
            .i32(2 ** 31 - 1)
            .u16(1)
            .u8(5),
        ),
      ),
    /2147483647 bytes/,
  ],
  [
    "corrupt LZ4",
    (socket) => socket.write(greeting(38, (writer) => writer.i32(-8).u16(1).u8(5).i32(0x20000000).i32(-1))),
    /corrupt LZ4/,
  ],
  [
    "a short message",
    (socket) => socket.write(greeting(38, (writer) => writer.i32(1).u16(1).u8(Message.info).u8(0))),
    /ends too early/,
  ],
])("%s is a failed connection that says so", async (_, misbehave, reason) => {
  const server = createServer((socket) => misbehave(socket.on("error", () => undefined).resume()));
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;

  const { data } = await hub().call("gammaray_connect_probe", { port });
  expect(data).toEqual({
    connected: false,
    state: "failed",
    url: `tcp://127.0.0.1:${port}`,
    error: expect.stringMatching(reason),
  });
  expect((await hub().call("gammaray_probe_status")).data).toMatchObject({ state: "failed", ready: false, probes: [] });
  await hub().call("gammaray_disconnect_probe");
});

test.each([
  { url: "http://127.0.0.1:1" },
  { url: "local://relative" },
  { port: 0 },
  { url: "tcp://127.0.0.1:1", port: 1 },
])("the address %j is refused", async (args) => {
  expect(await hub().fail("gammaray_connect_probe", args)).toMatchObject({ code: "INVALID_ARGUMENT" });
});

test("an end in the middle of a frame is a lost connection, as when the application dies while it writes", async () => {
  const server = createServer((socket) => socket.resume().end(greeting(38, (writer) => writer.i32(100).u16(1).u8(5))));
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `tcp://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await expect(Connection.open(url, new AbortController().signal)).rejects.toMatchObject({
    code: "APPLICATION_NOT_CONNECTED",
  });
});
