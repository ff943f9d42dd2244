"""Times a loop of calls for each client of the local socket in its argument. Its button runs a function to step in."""

from __future__ import annotations

import socket
import sys
import time

import elsewhere
from PyQt6.QtCore import QPoint, QRect, QSize, QSocketNotifier, QUrl
from PyQt6.QtWidgets import QApplication, QPushButton

CALLS = 100_000


def hot(number: int) -> int:
    if number < 0:
        return elsewhere.cold()  # @hot
    return number * 3 % 7


def serve() -> None:
    client, _ = listener.accept()
    start = time.thread_time()
    total = 0
    for number in range(CALLS):
        total += hot(number)
    with client:
        client.sendall(str((time.thread_time() - start) * 1000).encode())


def stepping() -> list[object]:
    title, names, prices = "Groceries", ["tea", "jam", "rye"], {"tea": 3, "jam": 5}
    point, size, rect, url = QPoint(3, 4), QSize(640, 480), QRect(1, 2, 3, 4), QUrl("https://example.org/")
    owner, data, ratio, done, tags, pair, nothing, empty, rows = (
        button,
        b"raw",
        0.5,
        False,
        {1},
        (1, 2),
        None,
        "",
        [[1]],
    )
    steps = 0
    while steps >= 0:
        steps += 1  # @step
    return [title, names, prices, point, size, rect, url, owner, data, ratio, done, tags, pair, nothing, empty, rows]


app = QApplication(sys.argv)
listener = socket.socket(socket.AF_UNIX)
listener.bind(sys.argv[1])
listener.listen()
notifier = QSocketNotifier(listener.fileno(), QSocketNotifier.Type.Read)
notifier.activated.connect(serve)
button = QPushButton("Step")
button.clicked.connect(stepping)
button.show()
sys.exit(app.exec())
