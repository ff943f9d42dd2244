"""A rover's console in PyQt6, with a sound layout. faulty.py is the same console with four mistakes."""

from __future__ import annotations

import sys
from typing import TypeVar

from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PyQt6.QtWidgets import (
    QApplication,
    QCheckBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMainWindow,
    QPushButton,
    QSpinBox,
    QStackedWidget,
    QStatusBar,
    QVBoxLayout,
    QWidget,
)

STYLE = """
QWidget { font-size: 13px; color: #e5e9f0; }
QMainWindow { background: #161b26; }
.QFrame { background: #212838; border-radius: 8px; }
QPushButton, QSpinBox { background: #313b52; border: none; border-radius: 6px; padding: 8px 14px; outline: none; }
#emergencyRail QPushButton { background: #c0392b; font-weight: bold; }
#badge { background: #d98e04; border-radius: 6px; padding: 8px; color: #161b26; }
"""
ROUTE = ((0.08, 0.85), (0.25, 0.6), (0.45, 0.68), (0.6, 0.35), (0.88, 0.2))

Widget = TypeVar("Widget", bound=QWidget)


def named(widget: Widget, name: str) -> Widget:
    widget.setObjectName(name)
    return widget


class MapArea(QWidget):
    def paintEvent(self, _event: QPaintEvent | None) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(self.rect(), QColor("#1d3b3a"))
        points = [QPointF(x * self.width(), y * self.height()) for x, y in ROUTE]
        painter.setPen(QPen(QColor("#5eead4"), 3))
        painter.drawPolyline(QPolygonF(points))
        painter.setBrush(QColor("white"))
        for point in points:
            painter.drawEllipse(point, 5, 5)


class Console(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("MainWindow")
        self.setWindowTitle("Rover console")
        self.setStyleSheet(STYLE)
        self.map = named(MapArea(), "mapArea")
        self.battery = named(QLabel("Battery temperature"), "batteryCaption")
        self.advice = named(QLabel("Dust is expected on the ridge. Park facing east before sunset."), "advice")
        self.advice.setWordWrap(True)
        self.badge = named(QLabel("2 alerts"), "badge")
        self.pages = named(QStackedWidget(), "pages")
        for page in (self.drive_page(), self.settings_page(), self.log_page()):
            self.pages.addWidget(page)

        self.central = named(QWidget(), "central")
        self.column = QVBoxLayout(self.central)
        self.navigation = self.navigation_row()
        self.column.addLayout(self.navigation)
        self.column.addWidget(self.pages, 1)
        self.column.addWidget(self.bottom_controls())
        self.setCentralWidget(self.central)
        status = named(QStatusBar(), "statusBar")
        status.addWidget(QLabel("Link is up"))
        self.setStatusBar(status)
        self.setMinimumSize(640, 400)
        self.resize(1100, 760)

    def navigation_row(self) -> QHBoxLayout:
        row = QHBoxLayout()
        for index, title in enumerate(("Drive", "Settings", "Log")):
            button = QPushButton(title)
            button.clicked.connect(lambda _checked, index=index: self.pages.setCurrentIndex(index))
            row.addWidget(button)
        row.addStretch()
        row.addWidget(self.badge)
        return row

    def drive_page(self) -> QWidget:
        telemetry = named(QFrame(), "telemetryPanel")
        telemetry.setFixedWidth(260)
        form = QFormLayout(telemetry)
        form.addRow("Speed", QLabel("0.4 m/s"))
        form.addRow("Heading", QLabel("72°"))
        form.addRow(self.battery, QLabel("18 °C"))
        form.addRow(self.advice)

        rail = named(QFrame(), "emergencyRail")
        buttons = QVBoxLayout(rail)
        buttons.addWidget(QPushButton("Stop"))
        buttons.addWidget(QPushButton("Safe mode"))
        buttons.addStretch()

        page = named(QWidget(), "drivePage")
        row = QHBoxLayout(page)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(telemetry)
        row.addWidget(self.map, 1)
        row.addWidget(rail)
        return page

    def settings_page(self) -> QWidget:
        page = named(QFrame(), "settingsPage")
        form = QFormLayout(page)
        form.addRow("Top speed (cm/s)", QSpinBox())
        form.addRow(QCheckBox("Avoid slopes"))
        return page

    def log_page(self) -> QWidget:
        page = named(QFrame(), "logPage")
        QVBoxLayout(page).addWidget(QLabel("06:12 Left the crater"), alignment=Qt.AlignmentFlag.AlignTop)
        return page

    def bottom_controls(self) -> QWidget:
        controls = named(QFrame(), "bottomControls")
        row = QHBoxLayout(controls)
        row.addStretch()
        row.addWidget(QPushButton("Pause"))
        row.addWidget(QPushButton("Return home"))
        return controls


def run(console: type[Console]) -> None:
    app = QApplication(sys.argv)
    window = console()
    window.show()
    sys.exit(app.exec())


if __name__ == "__main__":
    run(Console)
