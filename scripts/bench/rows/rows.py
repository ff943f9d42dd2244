"""As many rows of a label, a field and a button as the argument says."""

import sys

from PyQt6.QtWidgets import QApplication, QGridLayout, QLabel, QLineEdit, QPushButton, QScrollArea, QWidget

app = QApplication([])
page = QWidget()
grid = QGridLayout(page)
for row in range(int(sys.argv[-1])):
    for column, widget in enumerate((QLabel(f"Name {row}"), QLineEdit(), QPushButton(f"Save {row}"))):
        grid.addWidget(widget, row, column)
area = QScrollArea()
area.setWidget(page)
area.show()
app.exec()
