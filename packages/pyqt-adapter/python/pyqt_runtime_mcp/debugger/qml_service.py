"""Turns on Qt's QML debug service. Qt debugs only the engines that are made after that."""

from __future__ import annotations

import os
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any, Callable

from ..qt import QtCore, install_message_handler
from ..qt_capture import print_as_qt_would

_VARIABLE = "QT_MCP_QML_DEBUGGER"
_SERVICES = ["V8Debugger", "CanvasFrameRate"]
_ANNOUNCEMENT = "QML Debugger: Connecting to socket"
_LONGEST_WAIT_SECONDS = 5


def _needs_python_for_events(binding: str, app: Any) -> bool:
    """The service's thread then needs the GIL, which the GUI thread holds while a new engine waits for that thread.

    https://github.com/qt/qtdeclarative/blob/v5.15.2/src/plugins/qmltooling/qmldbg_server/qqmldebugserver.cpp#L598
    """
    owners = (app, *(each for each in type(app).__mro__ if not each.__module__.startswith(binding)))
    if any("notify" in vars(each) for each in owners):
        return True
    # The binding takes the GIL at the first event, to learn that there is no override.
    QtCore.QCoreApplication.sendEvent(QtCore.QObject(), QtCore.QEvent(QtCore.QEvent.Type.User))
    return False


def _connect_and_await_announcement(connect: Callable[[], bool]) -> None:
    """The service's thread logs a line after it has let this one go on. A Python message handler would need the GIL.

    See `connectToServer` in
    https://github.com/qt/qtdeclarative/blob/v6.7.2/src/plugins/qmltooling/qmldbg_local/qlocalclientconnection.cpp
    """
    announcers: list[int] = []
    previous: Any = None

    def handler(kind: Any, context: Any, message: str) -> None:
        if message.startswith(_ANNOUNCEMENT):
            announcers.append(threading.get_ident())
        else:
            (previous or print_as_qt_would)(kind, context, message)

    previous = install_message_handler(handler)
    try:
        if connect() and QtCore.QLoggingCategory.defaultCategory().isDebugEnabled():
            ends = time.monotonic() + _LONGEST_WAIT_SECONDS
            # No event can tell that the thread has left Python, since setting one runs Python.
            while (not announcers or announcers[0] in sys._current_frames()) and time.monotonic() < ends:
                time.sleep(0.001)
    finally:
        install_message_handler(previous)


def start(binding: str, app: Any) -> None:
    """Connects the service to the hub's local socket, if it has offered one. The hub tells the caller of a failure."""
    socket = os.environ.pop(_VARIABLE, "")
    has_qml = any(f"{binding}.{module}" in sys.modules for module in ("QtQml", "QtQuick", "QtQuickWidgets"))
    if os.environ.pop(f"{_VARIABLE}_IF_IMPORTED", "") and not has_qml:
        return
    # Without a listener Qt would wait for ever. The socket is gone once a process has taken it.
    # https://github.com/qt/qtdeclarative/blob/v6.7.2/src/plugins/qmltooling/qmldbg_server/qqmldebugserverfactory.cpp#L288-L292
    if not socket or (sys.platform != "win32" and not os.path.exists(socket)):
        return
    if _needs_python_for_events(binding, app):
        return
    with suppress(ImportError, AttributeError, OSError):
        qml = import_module(f"{binding}.QtQml")
        if binding == "PySide6":
            enabler = qml.QQmlDebuggingEnabler
            enabler.enableDebugging(False)
            enabler.setServices(_SERVICES)
            connect = partial(enabler.connectToLocalDebugger, socket, enabler.StartMode.WaitForClient)
        else:
            from .qml_symbols import start_by_symbols

            connect = partial(start_by_symbols, qml.__file__, socket, _SERVICES, binding == "PyQt5")
        _connect_and_await_announcement(connect)
