from ._anything import named
from .QtCore import QCoreApplication

__getattr__ = named


class QGuiApplication(QCoreApplication):
    applicationName = organizationName = applicationVersion = platformName = staticmethod(lambda: "stand-in")
    screens = allWindows = topLevelWindows = staticmethod(list[object])
