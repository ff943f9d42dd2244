"""Copies Qt's messages to the journal, and passes each on to wherever it would have gone."""

from __future__ import annotations

import itertools
import os
import sys
import threading
import time
from contextlib import suppress
from types import ModuleType
from typing import Any

from .heap import IS_CACHING, return_cached_blocks
from .python_capture import record_message, watch_exceptions
from .qt import QtCore, install_message_handler, number_of

_LEVELS = {0: "debug", 1: "warning", 2: "error", 3: "critical", 4: "info"}
_GAP = "Earlier Qt messages may be missing: the application installed a message handler that the bridge did not see."
_inside = threading.local()
_installations = itertools.count()

is_capturing = False


def _make_handler(is_first: bool) -> Any:
    displaced: list[Any] = [None]

    def handler(kind: Any, context: Any, message: str) -> None:
        # An application's handler may chain back to an earlier one of ours, after taking a secret out of the text.
        outermost = getattr(_inside, "message", None) is None
        _inside.message = message
        if outermost:
            _inside.recorded = False
        if is_first and kind == QtCore.QtMsgType.QtFatalMsg:
            # The last handler of the chain may end the process.
            _record_once(kind, context)
        try:
            (displaced[0] or print_as_qt_would)(kind, context, message)
        finally:
            if outermost:
                _record_once(kind, context)
                _inside.message = None

    vars(handler)["displaced"] = displaced
    return handler


def _record_once(kind: Any, context: Any) -> None:
    if _inside.recorded:
        return
    _inside.recorded = True
    with suppress(Exception):
        began = time.monotonic()
        category = None if context.category == "default" else context.category
        record_message("qt", _LEVELS[number_of(kind)], _inside.message, category, context.file, context.line)
        if IS_CACHING:
            return_cached_blocks(time.monotonic() - began)


def print_as_qt_would(kind: Any, context: Any, message: str) -> None:
    with suppress(Exception):
        line = QtCore.qFormatLogMessage(kind, context, message)
        if line or not message:
            os.write(2, line.encode("utf-8", "replace") + b"\n")


def _is_ours(handler: Any) -> bool:
    return getattr(handler, "__module__", None) == __name__


def get_in_front() -> Any:
    """Returns the application's handler, if that was in front until now."""
    handler = _make_handler(is_first=next(_installations) == 0)
    current = install_message_handler(handler)
    if _is_ours(current):
        install_message_handler(current)
        return None
    handler.displaced[0] = current
    return current


def _install_and_get_in_front(handler: Any) -> Any:
    previous = install_message_handler(handler)
    if is_capturing:
        get_in_front()
    return previous


def _follow_message_handlers() -> None:
    """Does late what a launch does at the import of QtCore, so modules may have imported the function by name."""
    if QtCore.qInstallMessageHandler is not install_message_handler:
        return
    for name, module in list(sys.modules.items()):
        if issubclass(type(module), ModuleType) and name.partition(".")[0] != __package__:
            # vars() would make a lazy module load.
            names = object.__getattribute__(module, "__dict__")
            for key in [key for key, value in names.copy().items() if value is install_message_handler]:
                names[key] = _install_and_get_in_front


def ensure_installed() -> None:
    """Called again and again, since the application may install a handler in a way that the bridge cannot follow."""
    global is_capturing
    was_capturing, is_capturing = is_capturing, True
    watch_exceptions()
    if not was_capturing:
        _follow_message_handlers()
    if get_in_front() is not None and was_capturing:
        record_message("qt", "info", _GAP, __package__, None, 0)


def uninstall() -> None:
    global is_capturing
    is_capturing = False
    # For an exception that is ending the program, and that only the application's own hook has seen.
    watch_exceptions()
    current = install_message_handler(None)
    install_message_handler(current.displaced[0] if _is_ours(current) else current)
