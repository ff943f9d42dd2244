import { decodePng } from "@qt-mcp-hub/protocol";
import { describe, expect, test } from "vitest";
import { startHub } from "../../../tests/support/hub.ts";
import { BINDINGS, launchStage, OFFSCREEN, sharedStage, tinyProgram, writeScript } from "./support.ts";

async function pixel(png: Buffer | undefined, across: number, down: number) {
  const { width, height, data } = await decodePng(png ?? Buffer.alloc(0));
  const start = (Math.floor(height * down) * width + Math.floor(width * across)) * 4;
  return data.toString("hex", start, start + 3);
}

describe.each(BINDINGS)("reading on %s", (binding) => {
  const { hub, build, run, get, call, fail, find } = sharedStage(binding, { env: { QT_SCALE_FACTOR: "1.5" } });
  const property = async (widget_id: string, name: string) =>
    (await call("qt_get_property", { widget_id, name })).value;

  test("finds unnamed widgets by what a person sees, and by Python class", async () => {
    await build(`
      class Fancy(QPushButton):
          pass
      form, caption, far, hint = QFormLayout(), QLabel("&Zip code"), QSpinBox(), QLineEdit()
      form.addRow("C&ity:", QLineEdit("Oslo"))
      caption.setBuddy(far)
      hint.setPlaceholderText("Search here")
      tool = QToolButton()
      tool.setToolTip("Zoom <b>in</b>")
      show(caption, Fancy("Sa&ve && go"), QLabel("R&D"), QLabel("<i>Ri</i>ch &amp; fine"), form, hint, tool, far)
      window.setWindowTitle("Notes[*]")`);
    expect(await find({ text: "Save & go" })).toMatchObject([{ class_name: "Fancy" }]);
    expect(await find({ class_name: "Fancy" })).toHaveLength(1);
    expect(await find({ text: "R&D" })).toMatchObject([{ text: "R&D" }]);
    expect(await find({ text: "Rich & fine" })).toMatchObject([{ role: "label" }]);
    expect(await find({ label: "City" })).toMatchObject([{ text: "Oslo" }]);
    expect(await find({ label: "Zip code" })).toMatchObject([{ role: "spinbox" }]);
    expect(await find({ placeholder: "Search here" })).toMatchObject([{ role: "textbox" }]);
    expect(await find({ tooltip: "Zoom in" })).toMatchObject([{ class_name: "QToolButton" }]);
    expect((await call("qt_list_windows")).windows).toMatchObject([{ title: "Notes" }]);
  });

  test("is not misled by attributes that shadow Qt's methods", async () => {
    await build(`
      class Careless(QPushButton):
          def __init__(self):
              super().__init__("Careless")
              self.clicked.connect(lambda: seen.append(1))
              for name in "text parent window layout width height size rect pos geometry font style actions destroyed children property".split():
                  setattr(self, name, 7)
          def __len__(self):
              return 0
          def __eq__(self, other):
              raise AssertionError
          __hash__ = QPushButton.__hash__
      show(named(Careless(), "careless"))`);
    await call("qt_click", { locator: { text: "Careless" } });
    for (const tool of ["qt_list_properties", "qt_get_geometry", "qt_list_signals", "qt_analyze_layout"]) {
      expect(await call(tool, { widget_id: "careless" })).not.toHaveProperty("events");
    }
    expect(await get("seen")).toEqual([1]);
  });

  test("a dock widget behind another's tab is hidden, not out of bounds", async () => {
    await build(`
      window = QMainWindow()
      docks = [named(QDockWidget(title), title) for title in ("Back", "Front")]
      for dock in docks:
          dock.setWidget(button("In" + dock.windowTitle()))
          window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock)
      window.tabifyDockWidget(*docks)
      window.show()
      docks[1].raise_()`);
    await call("qt_wait_for", { widget_id: "inback", state: "hidden" });
    expect(await fail("qt_click", { widget_id: "inback", timeout_ms: 0 })).toMatchObject({
      reason: "hidden",
      message: expect.stringContaining("#Back"),
    });
    await call("qt_click", { locator: { role: "tab", text: "Back" } });
    await call("qt_click", { widget_id: "inback" });
    expect(await get("seen")).toEqual(["InBack"]);
  });

  test("reads an editor that has text() but no such property, as QScintilla's does", async () => {
    await build(`
      members = {"__module__": binding + ".Qsci", "text": lambda _: "import os", "isReadOnly": lambda _: False}
      members["length"] = lambda _: 9
      show(type("QsciScintilla", (QAbstractScrollArea,), members)())`);
    expect(await find({ text: "import os" })).toMatchObject([{ role: "textbox" }]);
  });

  test("hidden widgets come in the order of their making", async () => {
    await build(`
      show()
      for n in range(40):
          named(QLabel("same", window), f"n{n}").hide()`);
    const names = (await find({ text: "same", limit: 40 })).map((each: { object_name: string }) => each.object_name);
    expect(names).toEqual(Array.from({ length: 40 }, (_, n) => `n${n}`));
  });

  test("reads every property of every common widget, with enums by name", async () => {
    const classes =
      "QMainWindow QGraphicsView QTableView QTextBrowser QDateTimeEdit QFontComboBox QToolBar QMdiArea QLabel".split(
        " ",
      );
    await build(`show(*[named(getattr(QtWidgets, name)(), name) for name in ${JSON.stringify(classes)}])`);
    for (const widget_id of classes) {
      expect((await call("qt_list_properties", { widget_id })).count).toBeGreaterThan(50);
    }
    expect(await property("QLabel", "textFormat")).toBe("AutoText");
    expect(await property("QLabel", "alignment")).toMatch(/Align(Left|Leading)\|AlignVCenter/);
  });

  test("writes declared properties by their type, and makes no dynamic one of a misspelling", async () => {
    await build(`label = named(QLabel("x"), "label"); show(label)`);
    const set = (name: string, value: unknown) => ({ widget_id: "label", name, value });
    await call("qt_set_property", set("alignment", "AlignRight|AlignTop"));
    await call("qt_set_property", set("textFormat", "PlainText"));
    await call("qt_set_property", set("indent", "12"));
    await call("qt_set_property", set("wordWrap", "true"));
    await call("qt_set_property", set("minimumSize", { width: 50, height: 40 }));
    const state =
      "[label.alignment() == Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop, label.textFormat() == Qt.TextFormat.PlainText, label.indent(), label.wordWrap(), label.minimumWidth()]";
    expect(await get(state)).toEqual([true, true, 12, true, 50]);
    expect(await fail("qt_set_property", set("textFormat", "Plain"))).toMatchObject({
      message: expect.stringContaining("PlainText"),
    });
    expect(await fail("qt_set_property", set("indent", "wide"))).toMatchObject({ code: "INVALID_ARGUMENT" });
    await fail("qt_set_property", set("txet", "y"));
    expect(await get("label.property('txet')")).toBeNull();
  });

  test("a password shows in no property, signal, search or outline", async () => {
    await build(`
      field = named(QLineEdit(), "field")
      field.setEchoMode(QLineEdit.EchoMode.Password)
      show(field)`);
    await call("qt_watch_signal", { widget_id: "field", signal: "textChanged" });
    await run("field.setText('hunter2'); field.selectAll()");
    const replies = [
      await hub().call("qt_list_properties", { widget_id: "field" }),
      await hub().call("qt_get_event_log"),
      await hub().call("qt_get_ui_snapshot"),
    ];
    for (const { text } of replies) {
      expect(text).toContain("********");
      expect(text).not.toContain("hunter");
    }
    expect(await find({ text_contains: "hunter" })).toEqual([]);
  });

  test("a text that spaces push to the right shows in a line, and whole on request", async () => {
    await build(`show(named(QLabel(" " * 150 + "7×6"), "sum"))`);
    expect((await hub().call("qt_get_ui_snapshot")).outline).toContain('label "…7×6" #sum');
    expect((await call("qt_get_widget", { widget_id: "sum", compact: false })).text).toBe(`${" ".repeat(150)}7×6`);
  });

  test("watches overloaded and custom signals until told to stop", async () => {
    await build(`
      Signal = getattr(QtCore, "Signal", None) or QtCore.pyqtSignal
      class Sender(QPushButton):
          sent = Signal(int, str)
      sender = named(Sender(), "sender")
      sender.setCheckable(True)
      show(sender)`);
    for (const signal of ["sent", "clicked(bool)"]) await call("qt_watch_signal", { widget_id: "sender", signal });
    await run("sender.sent.emit(3, 'é'); sender.click()");
    await call("qt_watch_signal", { widget_id: "sender", signal: "sent", enabled: false });
    await run("sender.sent.emit(4, 'late')");
    const { text } = await hub().call("qt_get_event_log");
    expect(text.match(/"args":\[.*?\]/g)?.slice(-2)).toEqual(['"args":[3,"é"]', '"args":[true]']);
  });

  const MILLION = `
      class Rows(QAbstractListModel):
          count, reads = 1_000_000, 0
          def rowCount(self, parent=QModelIndex()):
              return self.count
          def data(self, index, role):
              if role == Qt.ItemDataRole.DisplayRole:
                  Rows.reads += 1
                  return f"line {index.row()}."
          def canFetchMore(self, parent):
              return self.count < 100
          def fetchMore(self, parent):
              seen.append("fetched")
      model, view = Rows(), named(QTableView(), "view")
      view.setModel(model)`;

  test("a page of a million rows reads that page alone", async () => {
    await build(MILLION);
    const page = await hub().call("qt_query_model", { widget_id: "view", offset: 999_990, limit: 5 });
    expect(page.text).toContain("line 999994.");
    expect(await get("Rows.reads")).toBeLessThan(10);
  });

  test("a search of a long model lets the event loop turn, and a cut one says so", async () => {
    await build(`${MILLION}
      model.count = 60_001
      timer = QTimer()
      timer.timeout.connect(lambda: seen.append(Rows.reads))
      timer.start(0)`);
    const found = await hub().call("qt_query_model", { widget_id: "view", text: "line 60000.", limit: 1 });
    await run("timer.stop()");
    expect(found.text).toMatch(/line 60000\.|search stopped/);
    expect(await get("any(0 < reads < Rows.reads for reads in seen)")).toBe(true);
    await run("show(view)");
    expect((await call("qt_find_widgets", { text: "line 60000." })).incomplete).toContain("qt_query_model");
  });

  test("a lazy model is fetched only on request", async () => {
    await build(`${MILLION}\n      model.count = 3\n      seen.clear()`);
    expect(await call("qt_query_model", { widget_id: "view" })).toMatchObject({ can_fetch_more: true });
    const before = await get("len(seen)");
    await call("qt_query_model", { widget_id: "view", text: "line" });
    expect(await get("len(seen)")).toBe(before);
    await call("qt_query_model", { widget_id: "view", fetch_more: true });
    expect(await get("len(seen)")).toBe(before + 1);
  });

  test("reads and sets check states and typed cells", async () => {
    await build(`
      model, view = QStandardItemModel(1, 2), named(QTableView(), "view")
      item = QStandardItem("task")
      item.setCheckable(True)
      model.setItem(0, 0, item)
      model.setData(model.index(0, 1), 5)
      view.setModel(model)
      show(view)`);
    await call("qt_set_model_item", { widget_id: "view", row: 0, checked: true });
    await call("qt_set_model_item", { widget_id: "view", row: 0, column: 1, value: "7" });
    expect(await get("[item.checkState() == Qt.CheckState.Checked, model.index(0, 1).data()]")).toEqual([true, 7]);
    expect(await find({ text: "task" })).toMatchObject([{ checked: true }]);
  });

  test("a capture is in device pixels and tells its scale", async () => {
    await build(`show().setStyleSheet("background: #2060c0"); window.setFixedSize(200, 100)`);
    const { data, images } = await hub().call("qt_capture_window");
    expect(data).toMatchObject({ width: 300, height: 150, scale: 1.5 });
    expect(await pixel(images[0], 0.5, 0.5)).toBe("2060c0");
  });

  test("the debug overlay shows in captures, blocks no click, is no element, and leaves no trace", async () => {
    await build(`show(button("Through")).setFixedSize(200, 100)`);
    await call("qt_click", { widget_id: "through" });
    const picture = async () => (await hub().call("qt_capture_window")).images[0];
    const outline = async () => (await hub().call("qt_get_widget_tree", { root: "window" })).outline;
    const [corner, tree] = [await pixel(await picture(), 0, 0.5), await outline()];
    await call("qt_show_debug_overlay", { window: "window" });
    expect(await call("qt_show_debug_overlay")).toMatchObject({ outlined: 2 });
    expect(await pixel(await picture(), 0, 0.5)).not.toBe(corner);
    expect(await outline()).toBe(tree);
    await call("qt_click", { widget_id: "through" });
    expect(await get("seen")).toHaveLength(2);
    expect(await call("qt_hide_debug_overlay")).toEqual({ removed: 1 });
    expect(await pixel(await picture(), 0, 0.5)).toBe(corner);
    expect(await get("len(window.findChildren(QWidget))")).toBe(1);
  });
});

test("a capture has the content of a QQuickWidget and a QOpenGLWidget", async () => {
  const hub = await startHub();
  const { stage } = await launchStage(hub, "PyQt6");
  const qml = writeScript('import QtQuick\nRectangle { color: "#ff0000" }', hub.temp, "red.qml");
  await stage.build(`
    from PyQt6.QtOpenGLWidgets import QOpenGLWidget
    from PyQt6.QtQuickWidgets import QQuickWidget
    class Green(QOpenGLWidget):
        def paintGL(self):
            QPainter(self).fillRect(self.rect(), QColor("#00ff00"))
    quick, green = QQuickWidget(QUrl.fromLocalFile(${JSON.stringify(qml)})), Green()
    quick.setResizeMode(QQuickWidget.ResizeMode.SizeRootObjectToView)
    for each in (quick, green):
        each.setFixedSize(100, 100)
    show(quick, green)`);
  const { images } = await hub.call("qt_capture_window");
  expect([await pixel(images[0], 0.5, 0.25), await pixel(images[0], 0.5, 0.75)]).toEqual(["ff0000", "00ff00"]);
});

test("works on a PySide6 application that uses snake_case and true_property", async () => {
  const hub = await startHub();
  const command = writeScript(`
    from PySide6 import QtWidgets
    from __feature__ import snake_case, true_property
    app = QtWidgets.QApplication([])
    button = QtWidgets.QPushButton("Go")
    def done():
        button.text = f"Done {button.is_window()}"
    button.clicked.connect(done)
    button.show()
    app.exec()`);
  await hub.call("hub_launch", { command, env: OFFSCREEN });
  await hub.call("qt_click", { locator: { text: "Go" } });
  await hub.call("qt_wait_for", { locator: { text: "Done True" } });
});

test("drag and drop is UNSUPPORTED on the offscreen platform, where it would do nothing", async () => {
  const hub = await startHub();
  const after = `
    items = QtWidgets.QListWidget()
    items.addItems(["a", "b"])
    items.setDragEnabled(True)
    items.show()
    app.exec()`;
  await hub.call("hub_launch", { command: writeScript(tinyProgram("PyQt6", { after })), env: OFFSCREEN });
  const drag = { action: "drag", locator: { text: "a" }, to_locator: { text: "b" } };
  expect(await hub.fail("qt_perform", drag)).toMatchObject({ code: "UNSUPPORTED" });
});
