from ._anything import named
from .QtGui import QGuiApplication

__getattr__ = named


class QApplication(QGuiApplication):
    allWidgets = topLevelWidgets = staticmethod(list[object])
