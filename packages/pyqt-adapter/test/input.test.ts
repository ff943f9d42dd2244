import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BINDINGS, PATIENTLY, sharedStage } from "./support.ts";

describe.each(BINDINGS)("input on %s", (binding) => {
  const { hub, build, run, get, call, fail, find } = sharedStage(binding);
  const click = (locator: object, more = {}) => call("qt_click", { locator, ...more });
  const seen = () => expect.poll(() => get("seen"), PATIENTLY);

  test("a transparent cover blocks a click, unless it lets the mouse through", async () => {
    await build(`
      show(button("Under"))
      cover = named(QWidget(window), "cover")
      cover.resize(500, 500)
      cover.show()`);
    expect(await fail("qt_click", { widget_id: "under", timeout_ms: 0 })).toMatchObject({
      code: "NOT_ACTIONABLE",
      message: expect.stringContaining("#cover"),
    });
    await run("cover.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)");
    await click({ text: "Under" });
    expect(await get("seen")).toEqual(["Under"]);
  });

  test("a click that opens exec() returns, and the dialog then blocks its owner", async () => {
    await build(
      `show(button("Ask", lambda: seen.append(QMessageBox.question(window, "Sure?", "Really") == QMessageBox.StandardButton.Yes)))`,
    );
    const reply = await click({ text: "Ask" });
    expect(reply.handler_running).toBe(true);
    expect(JSON.stringify(reply.events)).toContain("Sure?");
    expect(await fail("qt_click", { widget_id: "ask", timeout_ms: 0 })).toMatchObject({ reason: "modal" });
    await click({ text: "Yes" });
    await seen().toEqual([true]);
  });

  test("a window-modal dialog blocks its own window and no other", async () => {
    await build(`
      other = button("Other")
      other.show()
      show(button("Owner"))
      sheet = QDialog(window)
      sheet.open()`);
    expect(await fail("qt_click", { widget_id: "owner", timeout_ms: 0 })).toMatchObject({ reason: "modal" });
    await click({ text: "Other" });
    expect(await get("seen")).toEqual(["Other"]);
  });

  test("a handler that spins processEvents() is reported as still running", async () => {
    await build(`
      def spin():
          while not seen:
              app.processEvents()
              QThread.msleep(1)
      show(button("Spin", spin))`);
    expect(await click({ text: "Spin" })).toMatchObject({ handler_running: true });
    await run("seen.append('stop')");
  });

  test("a double click edits a cell, and typing and Return commit it", async () => {
    await build(`
      table = QTableWidget(1, 1)
      table.setItem(0, 0, QTableWidgetItem("old"))
      show(table)`);
    await call("qt_double_click", { locator: { role: "cell", text: "old" } });
    await call("qt_type_text", { locator: { role: "textbox" }, text: "new\n" });
    await expect.poll(() => get("table.item(0, 0).text()"), PATIENTLY).toBe("new");
  });

  test("types any Unicode text, as a person's edits", async () => {
    await build(`
      edit, line = named(QPlainTextEdit(), "edit"), named(QLineEdit(), "line")
      line.setValidator(QIntValidator(0, 999))
      line.textEdited.connect(seen.append)
      show(edit, line)`);
    const text = `Aé日本🙂 <&>\n${"long ".repeat(30)}end`;
    await call("qt_type_text", { widget_id: "edit", text });
    expect(await get("edit.toPlainText()")).toBe(text);
    await hub().attempt("qt_type_text", { widget_id: "line", text: "1x2" });
    expect(await get("seen")).toEqual(["1", "12"]);
  });

  test("shortcuts fire with no window manager, in the window that is asked for", async () => {
    await build(`
      windows = [QMainWindow(), QMainWindow()]
      for name, each in zip(("first", "second"), windows):
          action = named(each, name).menuBar().addMenu("File").addAction("Save")
          action.setShortcut("Ctrl+S")
          action.triggered.connect(lambda _=False, name=name: seen.append(name))
          each.show()`);
    await call("qt_key_press", { window: "first", key: "Ctrl+S" });
    await call("qt_key_press", { window: "second", key: "Ctrl+S" });
    expect(await get("seen")).toEqual(["first", "second"]);
  });

  test("no modifier stays held after a click or a key", async () => {
    const held = "QApplication.keyboardModifiers() != Qt.KeyboardModifier.NoModifier";
    await build(`show(button("Hold", lambda: seen.append(bool(${held}))))`);
    await click({ text: "Hold" }, { modifiers: "Ctrl" });
    expect(await get(`[seen, bool(${held})]`)).toEqual([[true], false]);
    await call("qt_key_press", { key: "Ctrl+K" });
    expect(await get(`bool(${held})`)).toBe(false);
  });

  test("a right click opens one context menu, whose exec() returns the clicked action", async () => {
    await build(`
      class Area(QLabel):
          def contextMenuEvent(self, event):
              seen.append("asked")
              menu = QMenu(self)
              menu.addAction("Near")
              menu.addAction("Far")
              seen.append(menu.exec(event.globalPos()).text())
      class Quiet(QLabel):
          def contextMenuEvent(self, event):
              seen.append("quiet")
      show(Area("area"), Quiet("quiet"))`);
    await click({ text: "area" }, { button: "right" });
    await click({ role: "menuitem", text: "Near" });
    await seen().toEqual(["asked", "Near"]);
    await click({ text: "quiet" }, { button: "right" });
    expect(await get("seen")).toEqual(["asked", "Near", "quiet"]);
  });

  test("a menu that fills itself as it opens can be listed and clicked", async () => {
    await build(`
      window = QMainWindow()
      menu = window.menuBar().addMenu("Re&cent")
      menu.aboutToShow.connect(lambda: menu.addAction("late.txt").triggered.connect(lambda: seen.append("late")))
      window.show()`);
    await click({ role: "menuitem", text: "Recent" });
    await click({ role: "menuitem", text: "late.txt" });
    await seen().toEqual(["late"]);
  });

  test("aims at the indicator of a stretched check box, radio button and group box", async () => {
    await build(`
      boxes = [QCheckBox("a"), QRadioButton("b"), QGroupBox("c")]
      boxes[2].setCheckable(True)
      boxes[2].setChecked(False)
      boxes[2].setMinimumHeight(90)
      show(*boxes).resize(700, 300)`);
    for (const text of "abc") await click({ text });
    expect(await get("[box.isChecked() for box in boxes]")).toEqual([true, true, true]);
  });

  test("a combo box emits activated, by choice and by clicks on a row wider than its list", async () => {
    await build(`
      combo = named(QComboBox(), "combo")
      combo.addItems(["one", "two", "three " * 30])
      combo.setFixedWidth(60)
      combo.activated.connect(seen.append)
      show(combo)`);
    await call("qt_select_combobox", { widget_id: "combo", text: "two" });
    await click({ object_name: "combo" });
    await click({ role: "row", text_contains: "three" });
    await seen().toEqual([1, 2]);
  });

  test("hovering enters the widget and shows its tooltip", async () => {
    await build(`
      class Spot(QLabel):
          def enterEvent(self, event):
              seen.append("entered")
      spot = Spot("spot")
      spot.setToolTip("<b>Hint</b> here")
      show(spot)`);
    await call("qt_move_mouse", { locator: { tooltip: "Hint here" } });
    expect(await get("['entered' in seen, QToolTip.text()]")).toEqual([true, "<b>Hint</b> here"]);
    await run("QToolTip.hideText()");
  });

  test("dragging reorders a list, and the wheel scrolls it", async () => {
    await build(`
      items = named(QListWidget(), "items")
      items.addItems([f"row {n}" for n in range(60)])
      items.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
      show(items)`);
    await call("qt_perform", { action: "drag", locator: { text: "row 0" }, to_locator: { text: "row 4" } });
    await expect.poll(() => get("items.item(0).text()"), PATIENTLY).toBe("row 1");
    await call("qt_perform", { action: "wheel", widget_id: "items" });
    expect(await get("items.verticalScrollBar().value()")).toBeGreaterThan(0);
  });

  test("a file dialog is Qt's own, and the static getter returns what was typed", async () => {
    await build(
      `show(button("Save", lambda: seen.append(QFileDialog.getSaveFileName(window, "Where", ${JSON.stringify(hub().temp)})[0])))`,
    );
    expect(await get("app.testAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)")).toBe(true);
    await click({ text: "Save" });
    const path = join(hub().temp, "é file.txt");
    await call("qt_type_text", { widget_id: "fileNameEdit", text: `${path}\n` });
    await seen().toEqual([path]);
  });

  test("scrolls nested areas, a tab bar and a scene to what is clicked", async () => {
    await build(`
      def far_down(widget):
          content, area = QWidget(), QScrollArea()
          layout = QVBoxLayout(content)
          layout.addSpacing(900)
          layout.addWidget(widget)
          area.setWidget(content)
          area.setFixedHeight(120)
          return area
      class Dot(QGraphicsEllipseItem):
          def mousePressEvent(self, event):
              seen.append("dot")
      bar, canvas = QTabBar(), QGraphicsScene(0, 0, 3000, 3000)
      for n in range(30):
          bar.addTab(f"Tab {n}")
      bar.tabBarClicked.connect(seen.append)
      dot = Dot(2900, 2900, 20, 20)
      canvas.addItem(dot)
      show(far_down(far_down(button("Deep"))), bar, QGraphicsView(canvas)).resize(300, 400)`);
    await click({ text: "Deep" });
    await click({ role: "tab", text: "Tab 27" });
    await click({ role: "tab", text: "Tab 1" });
    await click({ class_name: "Dot" });
    expect(await get("seen")).toEqual(["Deep", 27, 1, "dot"]);
  });

  test("aims at a scene item's own shape, beside a child that lies at its centre", async () => {
    await build(`
      class Box(QGraphicsRectItem):
          def mousePressEvent(self, event):
              seen.append(self.toolTip())
      canvas, outer = QGraphicsScene(), Box(0, 0, 100, 100)
      inner = Box(25, 25, 50, 50, outer)
      outer.setToolTip("outer")
      inner.setToolTip("inner")
      canvas.addItem(outer)
      show(QGraphicsView(canvas))`);
    for (const tooltip of ["outer", "inner"]) await click({ tooltip });
    expect(await get("seen")).toEqual(["outer", "inner"]);
  });

  test("clicks a column header and widgets inside a zoomed scene", async () => {
    await build(`
      table, canvas = QTableWidget(1, 30), QGraphicsScene()
      table.setHorizontalHeaderLabels([f"Column {n}" for n in range(30)])
      table.horizontalHeader().sectionClicked.connect(seen.append)
      inner = button("Inner")
      canvas.addWidget(inner).setPos(40, 30)
      field = QLineEdit()
      canvas.addWidget(field).setPos(900, 900)
      view = QGraphicsView(canvas)
      view.scale(0.4, 0.4)
      show(table, view)`);
    await click({ role: "header", text: "Column 25" });
    await click({ text: "Inner" });
    await call("qt_type_text", { locator: { role: "textbox" }, text: "far" });
    expect(await get("[*seen, field.text()]")).toEqual([25, "Inner", "far"]);
    expect((await call("qt_list_windows")).windows).toHaveLength(1);
  });

  test("a button that destroys its own window in the middle of the click", async () => {
    await build(`
      close = QPushButton("Close")
      show(close).setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
      close.pressed.connect(window.close)`);
    await click({ text: "Close" });
    expect(await find({ text: "Close" })).toEqual([]);
  });
});
