"""The rover's console with four layout mistakes, for qt_analyze_layout to find."""

from clean import Console, run
from PyQt6.QtWidgets import QLayout


class FaultyConsole(Console):
    def __init__(self) -> None:
        super().__init__()
        # Sizes that suited a shorter text.
        self.battery.setFixedWidth(70)
        self.advice.setMaximumHeight(16)

        # Placed by coordinates, on top of a button.
        self.navigation.removeWidget(self.badge)
        self.badge.setGeometry(84, 18, 80, 32)
        self.badge.raise_()

        # The map insists on its height, while the window may shrink below it.
        self.map.setMinimumHeight(580)
        self.column.setSizeConstraint(QLayout.SizeConstraint.SetMinimumSize)


if __name__ == "__main__":
    run(FaultyConsole)
