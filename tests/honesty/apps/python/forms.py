"""Shows the form that is written to the field `spec`, and logs the input that it gets. Usage: forms.py LOG BINDING"""

import faulthandler
import itertools
import json
import sys
import time
from importlib import import_module

LOG, BINDING = sys.argv[1:]
QtCore, QtGui, W = (import_module(f"{BINDING}.{name}") for name in ("QtCore", "QtGui", "QtWidgets"))
Qt = QtCore.Qt
Signal = getattr(QtCore, "Signal", None) or QtCore.pyqtSignal
Property = getattr(QtCore, "Property", None) or QtCore.pyqtProperty
CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def log(name, value):
    with open(LOG, "a", encoding="utf-8") as file:
        print(json.dumps([name, value]), file=file)


def row(*widgets, holder=None):
    holder = W.QWidget() if holder is None else holder
    layout = W.QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget)
    return holder


def every(milliseconds, owner, action):
    timer = QtCore.QTimer(owner)
    timer.timeout.connect(action)
    timer.start(milliseconds)


def button(name):
    made = W.QPushButton(name, objectName=name)
    made.clicked.connect(lambda: log(name, "clicked"))
    return made


def checkbox(name):
    made = W.QCheckBox(name, objectName=name)
    made.toggled.connect(lambda on: log(name, on))
    return made


def line(name, object_name=None):
    made = W.QLineEdit(objectName=name if object_name is None else object_name)
    made.textChanged.connect(lambda text: log(name, text))
    return made


def labelled(name, control):
    return row(W.QLabel(name), control, W.QLabel(f"{name}_next"), line(f"{name}_next"))


def field(name):
    return labelled(name, line(name))


def password(name):
    made = line(name)
    made.setEchoMode(W.QLineEdit.EchoMode.Password)
    return labelled(name, made)


class PasswordBox(W.QWidget):
    edited = Signal(str)

    def __init__(self, name):
        super().__init__(objectName=name)
        self.edit = line(name, "")
        self.edit.setEchoMode(W.QLineEdit.EchoMode.Password)
        self.edit.textChanged.connect(self.edited)
        self.setFocusProxy(self.edit)
        row(self.edit, holder=self)

    secret = Property(str, lambda self: self.edit.text(), lambda self, text: self.edit.setText(text))
    address = Property(str, lambda self: f"ftp://ann:{self.edit.text()}@host")


def wrapped_password(name):
    return labelled(name, PasswordBox(name))


def remembered_password(name):
    box = PasswordBox(name)
    box.edit.blockSignals(True)
    box.edit.setText("remembered-1")
    box.edit.blockSignals(False)
    return labelled(name, box)


def echoed_password(name):
    made, echo = line(name), W.QLabel(objectName=f"{name}_echo")
    made.setEchoMode(W.QLineEdit.EchoMode.Password)
    made.returnPressed.connect(lambda: (echo.setText(f"Wrong: {made.text()}"), QtCore.qWarning(echo.text())))
    return row(made, echo)


def redacting(name):
    """Its handler takes a token out of Qt's messages."""
    made = W.QPushButton(name, objectName=name)

    def handler(kind, context, message):
        earlier(kind, context, message.replace("token-42", "<token>"))

    earlier = QtCore.qInstallMessageHandler(handler)
    made.clicked.connect(lambda: QtCore.qWarning("sent token-42"))
    return made


def digits(name):
    made = line(name)
    made.setValidator(QtGui.QIntValidator(made))
    return labelled(name, made)


def slow_field(name):
    made = line(name)
    made.textChanged.connect(lambda: time.sleep(0.01))
    return made


def completing(name):
    made = line(name)
    made.setCompleter(W.QCompleter(["Berlin", "Bern"], made))
    return made


def spin(name):
    made = W.QSpinBox(objectName=name)
    made.valueChanged.connect(lambda value: log(name, value))
    return labelled(name, made)


def amount(name):
    made = W.QDoubleSpinBox(objectName=name, maximum=1e9)
    made.setValue(1234567)
    return made


def progress(name):
    made = W.QProgressBar(objectName=name)
    made.valueChanged.connect(lambda value: log(name, value))
    return made


def container(name):
    return row(W.QLabel("Nothing to type in"), holder=W.QWidget(objectName=name))


def combo(name):
    made = W.QComboBox(objectName=name)
    made.addItems(["First", "Second", "Internal"])
    made.view().setRowHidden(2, True)
    made.currentIndexChanged.connect(lambda index: log(name, index))
    return made


def tabs(name):
    made = W.QTabBar(objectName=name)
    for title in ("First", "Second", "Internal"):
        made.addTab(title)
    made.setTabVisible(2, False)
    made.currentChanged.connect(lambda index: log(name, index))
    return made


def dodging(name):
    """Changes places with its neighbour when it is pressed."""
    made = button(name)
    holder = row(made, button(f"{name}_next"))
    made.pressed.connect(lambda: (holder.layout().addWidget(made), holder.layout().activate()))
    return holder


def rotating_list(name):
    made = W.QListWidget(objectName=name)
    made.addItems([f"{name} {number}" for number in range(3)])
    made.itemClicked.connect(lambda item: log(name, item.text()))
    made.setFixedHeight(90)

    # Python answers more slowly than the list turns, so it rests now and then to let a click through.
    turns = itertools.cycle([True] * 15 + [False] * 5)

    def rewrite():
        texts = [made.item(number).text() for number in range(3)]
        for number in range(3 * next(turns)):
            made.item(number).setText(texts[number - 1])

    every(7, made, rewrite)
    return made


def document(name):
    return W.QPlainTextEdit("step done\n" * 2500 + "ERROR at the end", objectName=name)


def orders(name):
    made = W.QListView(objectName=name, uniformItemSizes=True)
    made.setModel(QtCore.QStringListModel([f"order {number}" for number in range(12_000)], made))
    return made


def table(name, *values):
    made = W.QTableWidget(1, len(values), objectName=name)
    for column, value in enumerate(values):
        item = W.QTableWidgetItem()
        item.setData(Qt.ItemDataRole.EditRole, value)
        made.setItem(0, column, item)
    return made


class Settled(QtCore.QStringListModel):
    def setData(self, *_):
        return False


def settled(name):
    """Its model returns False for every value, as many do for one that is no change."""
    made = W.QListView(objectName=name)
    made.setModel(Settled(["kept"], made))
    return made


def ledger(name):
    made = table(name, "100")
    made.setEditTriggers(W.QAbstractItemView.EditTrigger.NoEditTriggers)
    made.itemChanged.connect(lambda item: log(name, item.text()))
    return made


def rights(name):
    """The second column is checked, and the third refuses to be."""
    made = table(name, "ann", "read", "write", "share")
    for column in (1, 2, 3):
        made.item(0, column).setCheckState(CHECKED if column == 1 else UNCHECKED)
    made.itemChanged.connect(lambda item: item.column() == 2 and item.setCheckState(UNCHECKED))
    return made


class Minutes(W.QStyledItemDelegate):
    def displayText(self, value, _locale):
        return f"{value // 60}:{value % 60:02}"


class Fixed(W.QStyledItemDelegate):
    def initStyleOption(self, option, index):
        super().initStyleOption(option, index)
        option.text = f"by {option.text}"

    def createEditor(self, *_):
        return None


def tracks(name):
    made = table(name, "Air", 125, "Bach", "hidden")
    made.setItemDelegateForColumn(1, Minutes(made))
    made.setItemDelegateForColumn(2, Fixed(made))
    made.setColumnHidden(3, True)
    return made


def family(name):
    made = W.QTreeWidget(objectName=name, headerHidden=True)
    parent = W.QTreeWidgetItem(made, ["parent"])
    for number in range(40):
        W.QTreeWidgetItem(parent, [f"child {number}"])
    parent.setExpanded(True)
    made.setFixedHeight(90)
    return made


class Endless(QtCore.QAbstractItemModel):
    """Each row has two children. A row's id is its number in a binary heap, which wraps around."""

    def index(self, row, column, parent):
        return self.createIndex(row, column, (2 * (parent.internalId() if parent.isValid() else 1) + row) % 2**62)

    def parent(self, index):
        above = index.internalId() // 2
        return self.createIndex(above % 2, 0, above) if above > 1 else QtCore.QModelIndex()

    def rowCount(self, _parent):
        return 2

    def columnCount(self, _parent):
        return 1

    def data(self, _index, role):
        return "node" if role == Qt.ItemDataRole.DisplayRole else None


def endless(name):
    made = W.QTreeView(objectName=name)
    made.setModel(Endless(made))
    return made


def menus(name):
    bar, tools = W.QMenuBar(), W.QToolBar()

    def add(owner, text):
        action = owner.addAction(text)
        action.triggered.connect(lambda: log(name, text))
        return action

    admin, debug, edit, recent = (bar.addMenu(title) for title in ("Admin", "Debug", "Edit", "Recent"))
    add(admin, "Wipe")
    admin.setEnabled(False)
    add(debug, "Dump")
    debug.menuAction().setVisible(False)
    cut = add(edit, "Cut")
    edit.aboutToShow.connect(lambda: cut.setEnabled(False))
    add(recent, "Notes")
    recent.aboutToShow.connect(lambda: (recent.clear(), add(recent, "Notes")))
    add(tools, "Sync")
    tools.addAction(add(edit, "Copy"))
    tools.setEnabled(False)
    return row(bar, tools)


def tip(name):
    """Opens a dialog."""
    made = W.QPushButton(name, objectName=name)
    made.clicked.connect(lambda: W.QDialog(made, windowTitle="Tip").show())
    return made


class Pad(W.QGraphicsSimpleTextItem):
    """A button of the application's own: no flag tells that it takes a press."""

    def mousePressEvent(self, _event):
        if self.text() == "splash":
            self.hide()

    def mouseReleaseEvent(self, _event):
        log(self.text(), "clicked")


def stacked(name):
    """Pairs of items in a scene, the second of each over the first."""
    view = W.QGraphicsView(objectName=name)
    view.setScene(scene := W.QGraphicsScene(view))
    plain = W.QGraphicsSimpleTextItem
    pairs = [(Pad(f"under {text}"), Pad(text)) for text in ("overlay", "splash", "disabled")]
    pairs[2][1].setEnabled(False)
    pairs += [(Pad("captioned"), plain("caption")), (scene.addWidget(button("embedded")), Pad("shield"))]
    for place, (below, above) in enumerate(pairs):
        for item in (below, above):
            if item is above or isinstance(item, Pad):
                scene.addItem(item)
            item.setPos(0, 80 * place)
        above.setScale(4)
    return view


def disabled(inner, _name):
    holder = row(inner)
    holder.setEnabled(False)
    return holder


def hidden(inner, _name):
    holder = row(inner)
    inner.hide()
    return holder


def covered(inner, name):
    holder = W.QWidget()
    grid, cover = W.QGridLayout(holder), button(f"{name}_cover")
    cover.setSizePolicy(W.QSizePolicy.Policy.Ignored, W.QSizePolicy.Policy.Ignored)
    grid.addWidget(inner, 0, 0)
    grid.addWidget(cover, 0, 0)
    return holder


def collapsed(inner, _name):
    holder = row(inner)
    holder.setFixedHeight(0)
    return holder


def shrunk(inner, name):
    return scaled(inner, name, 0)


def scaled(inner, _name, scale=0.7):
    view = W.QGraphicsView()
    view.setScene(W.QGraphicsScene(view))
    inner.setLayoutDirection(W.QApplication.layoutDirection())
    view.scene().addWidget(inner).setScale(scale)
    view.setFixedHeight(inner.sizeHint().height() + 10)
    return view


def scrolled(inner, _name):
    content, area = W.QWidget(), W.QScrollArea(widgetResizable=True)
    column = W.QVBoxLayout(content)
    column.addSpacing(300)
    column.addWidget(inner)
    area.setWidget(content)
    area.setFixedHeight(60)
    return area


def moving(inner, name):
    pair = [inner, button(f"{name}_passing")]
    holder = row(*pair)
    every(5, holder, lambda: (holder.layout().addWidget(pair[0]), pair.reverse()))
    return holder


def show(text):
    spec = json.loads(text)
    app.setLayoutDirection(Qt.LayoutDirection.RightToLeft if spec.get("mirrored") else Qt.LayoutDirection.LeftToRight)
    form = W.QWidget(objectName="form")
    column = W.QVBoxLayout(form)
    for control in spec["controls"]:
        made = globals()[control["kind"]](control["name"])
        for wrap in control.get("wraps", ()):
            made = globals()[wrap](made, control["name"])
        column.addWidget(made)
    column.addStretch()
    column.addWidget(W.QLabel(spec["title"], objectName="title"))
    for old in window.findChildren(W.QWidget, "form"):
        old.hide()
        old.deleteLater()
    window.layout().addWidget(form)


faulthandler.enable()
app = W.QApplication(sys.argv)
window = W.QWidget(windowTitle="Forms")
W.QVBoxLayout(window)
source = W.QLineEdit(window, objectName="spec", visible=False)
source.textChanged.connect(show)
window.resize(800, 700)
window.show()
app.exec()
