from queue import SimpleQueue
from typing import Any, Callable

from ._anything import Anything, named

__getattr__ = named
queued: SimpleQueue[Callable[[], None]] = SimpleQueue()


class QObject(metaclass=Anything):
    def __init__(self, _parent: object = None) -> None:
        pass

    def thread(self) -> None:
        return None

    def property(self, _name: str) -> None:
        return None


class QThread:
    currentThread = staticmethod(lambda: None)


class QCoreApplication(QObject):
    running: Any = None
    instance = staticmethod(lambda: QCoreApplication.running)

    def __init__(self, _arguments: list[str]) -> None:
        QCoreApplication.running = self

    def exec(self) -> None:
        while True:
            queued.get()()


class pyqtSignal:
    def connect(self, slot: Callable[[], None], _kind: object) -> None:
        self._slot = slot

    def emit(self) -> None:
        queued.put(self._slot)


def pyqtSlot(*_types: object, **_options: object) -> Callable[[Any], Any]:
    return lambda function: function


def qInstallMessageHandler(_handler: object) -> None:
    return None


def qVersion() -> str:
    return "6.0.0"
