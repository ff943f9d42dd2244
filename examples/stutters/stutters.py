"""Buttons that freeze the window in different ways, and one that does not. Each shows how long it took."""

import re
import sys
import time
from typing import Callable

from PyQt6.QtWidgets import QApplication, QLabel, QMessageBox, QPushButton, QVBoxLayout, QWidget


def add_squares() -> int:
    total = 0
    for number in range(10_000_000):
        total += number * number
    return total


def match_badly() -> bool:
    """One call, which holds the GIL throughout."""
    return re.fullmatch(r"(a+)+b", "a" * 23) is not None


def wait_for_server() -> None:
    time.sleep(0.4)


def do_little() -> int:
    return sum(range(1000))


class Window(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Stutters")
        self.column = QVBoxLayout(self)
        self.status = QLabel("ready")
        self.status.setObjectName("status")
        self.column.addWidget(self.status)
        self.add_button("Loop", add_squares)
        self.add_button("Match", match_badly)
        self.add_button("Sleep", wait_for_server)
        self.add_button("Clean", do_little)
        self.add_button("Ask", lambda: QMessageBox.question(self, "Question", "Go on?"))

    def add_button(self, text: str, work: Callable[[], object]) -> None:
        button = QPushButton(text)
        button.clicked.connect(lambda: self.measure(work))
        self.column.addWidget(button)

    def measure(self, work: Callable[[], object]) -> None:
        start, start_cpu = time.perf_counter(), time.process_time()
        work()
        wall, cpu = time.perf_counter() - start, time.process_time() - start_cpu
        self.status.setText(f"took {wall * 1000:.0f} ms, {cpu * 1000:.0f} ms of CPU")


if __name__ == "__main__":
    app = QApplication(sys.argv)
    window = Window()
    window.show()
    sys.exit(app.exec())
