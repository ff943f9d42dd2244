import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { inProject } from "../../../tests/support/hub.ts";
import { frame, header, RawClient } from "./raw-client.ts";
import { BINDINGS, FUZZ_RUNS, PATIENTLY, sharedOwnStage } from "./support.ts";

const MAX_FRAME = 16 * 1024 * 1024;
const failure = (code: string, message = "") => ({
  ok: false,
  error: { code, message: expect.stringContaining(message) },
});

describe.each(BINDINGS)("the wire of %s", (binding) => {
  const own = sharedOwnStage(binding);
  const open = () => RawClient.open(own().record());
  const hello = (more = {}) => ({ type: "handshake", protocol: "pyqt-mcp/1", token: own().record().token, ...more });

  async function expectRefusal(client: RawClient, bytes: Buffer, expected: object) {
    client.socket.write(bytes);
    expect(await client.next()).toMatchObject(expected);
    expect(await client.next()).toBeUndefined();
    expect(await (await open()).result("ping")).toEqual({});
  }

  async function methodNames(client: RawClient): Promise<string[]> {
    return (await client.request("execute_python")).error.message.split("one of ")[1].match(/\w+/g);
  }

  test("answers a handshake, then each request under its id, however the bytes are cut", async () => {
    const { port } = own().record();
    const client = new RawClient(port);
    expect(await client.exchange(hello())).toMatchObject({ ok: true, protocol: "pyqt-mcp/1", port });
    for (const byte of frame({ id: "é", method: "ping" })) client.socket.write(Buffer.of(byte));
    client.socket.write(frame({ id: 2, method: "info", params: {}, timeout: 60 }));
    expect(await client.next()).toEqual({ id: "é", ok: true, result: {} });
    expect(await client.next()).toMatchObject({ id: 2, ok: true, result: { binding } });
  });

  test.each([
    ["a wrong token", { token: "0".repeat(64) }, "PERMISSION_DENIED"],
    ["a token that is not ASCII", { token: "é" }, "PERMISSION_DENIED"],
    ["no token", { token: undefined }, "PERMISSION_DENIED"],
    ["another protocol", { protocol: "pyqt-mcp/2" }, "PROTOCOL_ERROR"],
    ["a request before the handshake", { type: undefined, id: 1, method: "ping" }, "PROTOCOL_ERROR"],
  ])("refuses %s and closes", (_name, change, code) =>
    expectRefusal(new RawClient(own().record().port), frame(hello(change)), failure(code)),
  );

  test.each([
    ["an empty frame", header(0), "length"],
    ["an oversized frame", header(MAX_FRAME + 1), "length"],
    ["broken JSON", frame(Buffer.from('{"id":')), "JSON"],
    ["broken UTF-8", frame(Buffer.from([0x22, 0xff, 0x22])), "UTF-8"],
    ["bottomless JSON", frame(Buffer.from("[".repeat(500_000))), "JSON"],
    ["JSON that is no object", frame([1]), "object"],
    ["a request without an id", frame({ method: "ping" }), "id"],
  ])("answers %s with PROTOCOL_ERROR and closes", async (_name, bytes, cause) =>
    expectRefusal(await open(), bytes, failure("PROTOCOL_ERROR", cause)),
  );

  test("names what is wrong with a request, and keeps the connection", async () => {
    const client = await open();
    await own().stage.build(`label = named(QLabel("x"), "label"); show(label)`);
    const key = await client.keyOf("label");
    expect(await client.request("eval", { code: "1" })).toMatchObject(failure("NOT_FOUND", "no method 'eval'"));
    expect(await client.request("element")).toMatchObject(failure("INVALID_ARGUMENT", "needs key"));
    expect(await client.request("element", { kye: key })).toMatchObject(failure("INVALID_ARGUMENT", "It takes: key"));
    expect(await client.request("element", { key: 3 })).toMatchObject(failure("INVALID_ARGUMENT", "must be a string"));
    expect(await client.request("ping", [])).toMatchObject(failure("INVALID_ARGUMENT", "params"));
    expect(await client.request("ping", {}, -1)).toMatchObject(failure("INVALID_ARGUMENT", "timeout"));
    const set = (name: string) => client.request("set_property", { key, name, value: 1 });
    expect(await set("txet")).toMatchObject(failure("NOT_FOUND", "txet"));
    expect(await set("deleteLater")).toMatchObject(failure("NOT_FOUND", "deleteLater"));
    expect(await set("width")).toMatchObject(failure("INVALID_ARGUMENT", "read-only"));
    await own().stage.build("");
    expect(await client.request("element", { key })).toMatchObject(failure("WIDGET_NOT_FOUND"));
  });

  test("a reply above the limit is an error that says to narrow the request", async () => {
    await own().stage.build(`app.setStyleSheet("/*" + "é" * ${MAX_FRAME / 4} + "*/")`);
    const client = await open();
    expect(await client.request("application_style_sheet")).toMatchObject(failure("PROTOCOL_ERROR", "Narrow"));
    expect(await client.result("application_style_sheet", { replacement: "" })).toBe("");
  });

  test("runs Qt code on the GUI thread alone, which a client that does not read cannot hold up", async () => {
    await own().stage.build(`
      import threading
      class Spy(QLabel):
          def sizeHint(self):
              seen.append(threading.current_thread() is threading.main_thread())
              return QSize(9, 9)
      spy = named(Spy(), "spy")
      app.setStyleSheet("/*" + "x" * 2_000_000 + "*/")`);
    const deaf = await open();
    deaf.socket.pause();
    for (let id = 0; id < 30; id++) deaf.socket.write(frame({ id, method: "application_style_sheet" }));
    const client = await open();
    await client.result("sizing", { keys: [await client.keyOf("spy")] });
    expect(await own().stage.get("[set(seen) == {True}, app.setStyleSheet('')]")).toEqual([true, null]);
  });

  test("closes a connection that never shakes hands, and never one that is merely idle", async () => {
    const client = await open();
    await own().stage.run(`
      import socket, pyqt_runtime_mcp.server as server
      socket.setdefaulttimeout(0.05)`);
    const idle = await open();
    await own().stage.run(
      "socket.setdefaulttimeout(None); patience, server._HANDSHAKE_SECONDS = server._HANDSHAKE_SECONDS, 0.3",
    );
    expect(await new RawClient(own().record().port).next()).toBeUndefined();
    await own().stage.run("server._HANDSHAKE_SECONDS = patience");
    expect([await client.result("ping"), await idle.result("ping")]).toEqual([{}, {}]);
  });

  test("runs no code while it is idle, and shows no thread", async () => {
    await (await open()).result("query");
    await own().stage.build(`
      import threading
      sys.setprofile(lambda frame, *_: seen.append(frame.f_code.co_filename))
      show(*[QLabel("x") for _ in range(20)])
      app.processEvents()
      sys.setprofile(None)`);
    const files: string[] = await own().stage.get("list(set(seen))");
    expect(files).toContain("scene.py");
    // The offscreen platform warns about each new window, which the log takes down.
    expect(
      files.filter((file) => /pyqt_runtime_mcp\/(?!qt_capture|python_capture|journal|errors|qt\.py)/.test(file)),
    ).toEqual([]);
    expect(await own().stage.get("threading.active_count()")).toBe(1);
  });

  test("keeps nothing of a request, or of an element that is gone", async () => {
    await own().stage.build(`
      import gc
      def replace():
          for old in window.findChildren(QLabel):
              old.deleteLater()
          window.layout().addWidget(QLabel("fresh"))
      show(button("Replace", replace))`);
    const client = await open();
    const key = await client.keyOf("replace");
    const objectsAfter = async (rounds: number) => {
      for (let round = 0; round < rounds; round++) {
        await client.result("click", { key });
        await client.result("query", { text: "fresh" });
        await client.request("element", { key: "gone" });
      }
      return own().stage.get("[gc.collect(), len(gc.get_objects())][1]");
    };
    const before = await objectsAfter(10);
    expect((await objectsAfter(150)) - before).toBeLessThan(75);
  });

  test("the documented methods are exactly those on offer", async () => {
    const page = readFileSync(inProject("docs/bridge-protocol.md"), "utf8");
    const documented = [
      ...page
        .slice(page.indexOf("## Methods"))
        .split(/^## /m)[1]
        .matchAll(/^\| `(\w+)` \|/gm),
    ];
    expect(documented.map(([, name]) => name).sort()).toEqual([...(await methodNames(await open())), "stack"].sort());
  });

  test("survives any bytes, before and after the handshake", async () => {
    const json = fc.jsonValue().map((value) => frame(value));
    const piece = fc.oneof(
      fc.uint8Array().map(Buffer.from),
      fc.uint8Array().map((bytes) => frame(Buffer.from(bytes))),
      json,
    );
    const property = fc.asyncProperty(fc.boolean(), fc.array(piece, { maxLength: 4 }), async (greet, pieces) => {
      const client = greet ? await open() : new RawClient(own().record().port);
      client.socket.end(Buffer.concat(pieces));
      for (let reply = await client.next(); reply; reply = await client.next()) {
        expect(["PROTOCOL_ERROR", "INVALID_ARGUMENT"]).toContain(reply.error.code);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: FUZZ_RUNS });
    await expect.poll(() => own().stage.get("len(sys._current_frames())"), PATIENTLY).toBe(2);
  });

  test("survives any method with any parameters, and never fails by itself", async () => {
    await own().stage.build(`
      tree, table, tabs, combo, canvas = QTreeWidget(), QTableWidget(2, 2), QTabWidget(), QComboBox(), QGraphicsScene()
      QTreeWidgetItem(QTreeWidgetItem(tree, ["a"]), ["b"])
      tabs.addTab(QLineEdit(), "a")
      combo.addItems(["a", "b"])
      canvas.addText("a")
      bar = QMenuBar()
      bar.addMenu("a").addAction("b")
      show(bar, tree, table, tabs, combo, QGraphicsView(canvas), QListView(), QSlider(), QSpinBox(), button("a"))`);
    const client = await open();
    const found = [...(await client.result("query")).elements, ...(await client.result("actions"))];
    const key = fc.constantFrom(...found.map((each) => each.key), "", `${found[0].key}/row/1`, `${found[0].key}/tab/`);
    const words =
      "a left pointer keyboard select expand edit check scroll move resize activate accept text value font geometry alignment clicked() destroyed(QObject*)";
    const word = fc.oneof(
      { weight: 4, arbitrary: fc.constantFrom(...words.split(" ")) },
      fc.string({ unit: "binary", maxLength: 4 }),
      fc.constant("\ud800"),
    );
    const small = fc.oneof({ weight: 5, arbitrary: fc.nat(2) }, fc.nat());
    const point = fc.record({ x: fc.integer({ min: -50, max: 600 }), y: fc.double({ min: -50, max: 600 }) });
    const valid: Record<string, fc.Arbitrary<unknown>> = {
      "a string": word,
      "true or false": fc.boolean(),
      "an integer": small,
      "an object": point,
      "a list of strings": fc.array(fc.oneof(key, word), { maxLength: 3 }),
      "a list of integers": fc.array(small, { maxLength: 3 }),
    };
    const requests = [];
    for (const method of await methodNames(client)) {
      const names: string[] = (await client.request(method, { "?": 1 })).error.message
        .split("takes: ")[1]
        .match(/\w+/g);
      const fields: Record<string, fc.Arbitrary<unknown>> = {};
      for (const name of names.filter((each) => each !== "none")) {
        const message: string = (await client.request(method, { [name]: null })).error.message;
        const isKey = message.includes("a string") && ["key", "window", "root", "to"].includes(name);
        fields[name] = isKey
          ? key
          : (Object.entries(valid).find(([kind]) => message.includes(`must be ${kind}`))?.[1] ??
            fc.oneof(word, fc.jsonValue()));
      }
      requests.push(
        fc.tuple(
          fc.constant(method),
          fc.oneof(
            { weight: 6, arbitrary: fc.record(fields) },
            fc.record(fields, { requiredKeys: [] }),
            fc.jsonValue(),
          ),
        ),
      );
    }
    let succeeded = 0;
    for (const [method, params] of fc.sample(fc.oneof(...requests), { seed: 2, numRuns: FUZZ_RUNS * 3 })) {
      const reply = await client.request(method, params);
      expect(`${method} ${JSON.stringify(params)}: ${reply ? JSON.stringify(reply.error) : "closed"}`).not.toMatch(
        /INTERNAL_ERROR|TIMEOUT|closed$/,
      );
      succeeded += Number(reply.ok);
    }
    expect(succeeded).toBeGreaterThan(FUZZ_RUNS / 2);
    expect(readFileSync(own().recordPath.replace(/json$/, "exceptions")).readUInt32LE()).toBe(0);
  });
});
