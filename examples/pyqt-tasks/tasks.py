"""A to-do list in PyQt6. It knows nothing of qt-mcp-hub."""

from __future__ import annotations

import sys

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import (
    QApplication,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

STYLE = """
QWidget { font-size: 14px; color: #1f2937; }
TaskWindow { background: #f3f4f8; }
QLabel#heading { font-size: 24px; font-weight: bold; }
QLabel#status { color: #6b7280; }
QFrame#card { background: white; border: 1px solid #e2e5ec; border-radius: 10px; }
QLineEdit { background: white; border: 1px solid #d3d7e0; border-radius: 8px; padding: 8px 10px; }
QLineEdit:focus { border-color: #4f46e5; }
QPushButton { background: white; border: 1px solid #d3d7e0; border-radius: 8px; padding: 8px 16px; outline: none; }
QPushButton#sync { background: #4f46e5; border: none; color: white; font-weight: bold; }
QPushButton#sync:disabled { background: #a5a1f2; }
QCheckBox { padding: 6px 2px; spacing: 10px; outline: none; }
QCheckBox:checked { color: #9ca3af; }
QCheckBox::indicator { width: 14px; height: 14px; border: 2px solid #c3c8d4; border-radius: 9px; }
QCheckBox::indicator:checked { background: #10b981; border-color: #10b981; }
QProgressBar { background: #e2e5ec; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: #10b981; border-radius: 3px; }
"""
SYNC_MILLISECONDS = 300


class TaskWindow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Tasks")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.resize(400, 440)
        self.tasks: list[QCheckBox] = []

        heading = QLabel("Release day")
        heading.setObjectName("heading")
        self.progress = QProgressBar()
        self.progress.setTextVisible(False)
        self.entry = QLineEdit()
        self.entry.setPlaceholderText("New task")
        self.entry.returnPressed.connect(self.add_entered_task)
        add = QPushButton("Add")
        add.clicked.connect(self.add_entered_task)
        card = QFrame()
        card.setObjectName("card")
        self.rows = QVBoxLayout(card)
        self.rows.setContentsMargins(14, 10, 14, 10)
        self.rows.addStretch()
        self.status = QLabel("Not synced")
        self.status.setObjectName("status")
        self.sync = QPushButton("Sync")
        self.sync.setObjectName("sync")
        self.sync.clicked.connect(self.start_sync)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 20, 24, 20)
        layout.setSpacing(14)
        layout.addWidget(heading)
        layout.addWidget(self.progress)
        layout.addLayout(row(self.entry, add))
        layout.addWidget(card, 1)
        layout.addLayout(row(self.status, self.sync))

    def add_task(self, title: str, done: bool = False) -> None:
        task = QCheckBox(title.replace("&", "&&"))
        task.setChecked(done)
        task.toggled.connect(self.show_progress)
        self.rows.insertWidget(len(self.tasks), task)
        self.tasks.append(task)
        self.show_progress()

    def add_entered_task(self) -> None:
        if title := self.entry.text().strip():
            self.add_task(title)
            self.entry.clear()

    def show_progress(self) -> None:
        self.progress.setMaximum(len(self.tasks))
        self.progress.setValue(sum(task.isChecked() for task in self.tasks))

    def start_sync(self) -> None:
        self.sync.setEnabled(False)
        self.status.setText("Syncing…")
        QTimer.singleShot(SYNC_MILLISECONDS, self.finish_sync)

    def finish_sync(self) -> None:
        self.sync.setEnabled(True)
        self.status.setText(f"Synced {len(self.tasks)} tasks")


def row(wide: QWidget, narrow: QWidget) -> QHBoxLayout:
    layout = QHBoxLayout()
    layout.addWidget(wide, 1)
    layout.addWidget(narrow)
    return layout


def main() -> int:
    app = QApplication(sys.argv)
    app.setStyleSheet(STYLE)
    window = TaskWindow()
    window.add_task("Freeze the branch", done=True)
    window.add_task("Run the test suite", done=True)
    window.add_task("Write the release notes")
    window.add_task("Tag and publish")
    window.show()
    return app.exec()


if __name__ == "__main__":
    sys.exit(main())
