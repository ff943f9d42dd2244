"""The application that pyqt.ts measures.

Usage: pyqt_subject.py BINDING crowd|form|models|documents|churn|build|python
"""

import copy
import importlib
import io
import logging
import sys
import time
import timeit

binding, scene = sys.argv[1:]
QtCore, QtWidgets = (importlib.import_module(f"{binding}.{name}") for name in ("QtCore", "QtWidgets"))
Property = getattr(QtCore, "Property", None) or QtCore.pyqtProperty
CAPTIONED = (QtWidgets.QPushButton, QtWidgets.QLabel, QtWidgets.QCheckBox)


def named(widget, name):
    widget.setObjectName(name)
    return widget


def panels(total, shown):
    """Panels of 50 controls, of which the first `shown` panels are visible."""
    window = QtWidgets.QWidget()
    outer = QtWidgets.QVBoxLayout(window)
    for first in range(0, total, 50):
        panel = QtWidgets.QWidget()
        grid = QtWidgets.QGridLayout(panel)
        for number in range(first, first + 50):
            widget = CAPTIONED[number % 3](f"Item {number}")
            grid.addWidget(named(widget, f"widget{number}") if total > 1000 else widget, *divmod(number - first, 10))
        outer.addWidget(panel)
        if first >= shown * 50:
            panel.hide()
    return window


def milliseconds_to_find(matches):
    start = time.perf_counter()
    assert len(matches()) == 1
    return (time.perf_counter() - start) * 1000


class Scanner(QtWidgets.QWidget):
    """Each property is the time of the scan that a person would write."""

    @Property(float)
    def by_name(self):
        return milliseconds_to_find(lambda: [w for w in app.allWidgets() if w.objectName() == "widget7777"])

    @Property(float)
    def by_text(self):
        return milliseconds_to_find(
            lambda: [w for w in app.allWidgets() if hasattr(w, "text") and w.text() == "Item 7777"]
        )


class Rows(QtCore.QAbstractTableModel):
    def __init__(self, count, parent):
        super().__init__(parent)
        self.count = count

    def rowCount(self, _parent=None):
        return self.count

    def columnCount(self, _parent=None):
        return 3

    def data(self, index, role):
        return f"{index.row():07}.{index.column()}" if role == QtCore.Qt.ItemDataRole.DisplayRole else None


def crowd():
    window = panels(10_000, 200)
    named(Scanner(window), "scanner")
    area = QtWidgets.QScrollArea()
    area.setWidget(window)
    return area


def models():
    window = QtWidgets.QSplitter()
    for name, count in (("small", 1_000), ("large", 1_000_000)):
        view = named(QtWidgets.QTableView(window), name)
        view.setModel(Rows(count, view))
    return window


def documents():
    """A button beside a document of 50 kB, and one beside a document of 50 MB."""
    window = QtWidgets.QSplitter()
    for name, lines in (("small", 50), ("large", 50_000)):
        pane = named(QtWidgets.QSplitter(window), name)
        QtWidgets.QPushButton("Save", pane)
        QtWidgets.QPlainTextEdit(pane).setPlainText(("word " * 200 + "\n") * lines)
    return window


def churn():
    window = named(QtWidgets.QWidget(), "window")
    layout, button, rows = QtWidgets.QVBoxLayout(window), QtWidgets.QPushButton("Churn"), QtWidgets.QListWidget()
    for widget, name in ((button, "churn"), (rows, "rows"), (QtWidgets.QLineEdit(), "line")):
        layout.addWidget(named(widget, name))
    logging.basicConfig(level=logging.INFO, handlers=[logging.NullHandler()])

    def replace():
        for old in window.findChildren(QtWidgets.QLabel):
            old.deleteLater()
        layout.addWidget(QtWidgets.QLabel("fresh label"))
        rows.clear()
        rows.addItem("fresh row")
        logging.info("replaced")

    button.clicked.connect(replace)
    return window


def build_time():
    start = time.process_time()
    window = panels(1_000, 20)
    window.show()
    app.processEvents()
    return (time.process_time() - start) * 1000


def python_times():
    """Of code that has nothing to do with Qt: id(), deepcopy, and a record that a handler's level holds back."""
    data = {"rows": [{"number": number, "cells": [number, str(number)]} for number in range(50)]}
    handler = logging.StreamHandler(io.StringIO())
    handler.setLevel(logging.WARNING)
    logging.basicConfig(level=logging.DEBUG, handlers=[handler])
    names = {"data": data, "copy": copy, "logger": logging.getLogger("chatty")}
    work = {"id(data)": 100_000, "copy.deepcopy(data)": 30, "logger.debug('row %d', 1)": 1_000}
    return [
        min(timeit.repeat(code, timer=time.process_time, repeat=15, number=count, globals=names)) * 1000
        for code, count in work.items()
    ]


app = QtWidgets.QApplication([])
if scene == "build":
    print(min(build_time() for _ in range(5)))
elif scene == "python":
    print(*python_times())
else:
    shown = {
        "crowd": crowd,
        "form": lambda: panels(1_000, 1),
        "models": models,
        "documents": documents,
        "churn": churn,
    }[scene]()
    shown.show()
    app.exec()
