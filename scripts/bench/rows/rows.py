"""Rows of a label, a field and a button. The last two arguments: the megabytes of text in an editor, and the rows."""

import sys

from PyQt6.QtWidgets import (
    QApplication,
    QGridLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QWidget,
)

app = QApplication([])
page = QWidget()
grid = QGridLayout(page)
for row in range(int(sys.argv[-1])):
    for column, widget in enumerate((QLabel(f"Name {row}"), QLineEdit(), QPushButton(f"Save {row}"))):
        grid.addWidget(widget, row, column)
if megabytes := int(sys.argv[-2]):
    grid.addWidget(QPlainTextEdit(("x" * 999 + "\n") * megabytes * 1000), 0, 3, 5, 1)
area = QScrollArea()
area.setWidget(page)
area.show()
app.exec()
