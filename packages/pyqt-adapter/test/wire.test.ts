import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  callAnyMethods,
  failure,
  MAX_FRAME,
  sendAnyBytes,
  wireContract,
} from "../../bridge-client/test/wire-contract.ts";
import { frame, RawClient } from "./raw-client.ts";
import { BINDINGS, PATIENTLY, sharedOwnStage } from "./support.ts";

describe.each(BINDINGS)("the wire of %s", (binding) => {
  const own = sharedOwnStage(binding);
  const open = () => RawClient.open(own().record());
  wireContract(() => own().record(), binding);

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

  test("survives any bytes, before and after the handshake", async () => {
    await sendAnyBytes(own().record());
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
    await callAnyMethods(await open());
    expect(readFileSync(own().recordPath.replace(/json$/, "exceptions")).readUInt32LE()).toBe(0);
  });
});
