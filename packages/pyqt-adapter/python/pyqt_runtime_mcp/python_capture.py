"""Copies Python's log records and uncaught exceptions to the journals, and changes nothing about either."""

from __future__ import annotations

import functools
import logging
import sys
import threading
import traceback
from contextlib import suppress
from typing import Any, Callable

from . import journal
from .errors import compact

MESSAGE_CHARACTERS = 4000
_TRACEBACK_CHARACTERS = 8000
_LEVELS = (
    (logging.CRITICAL, "critical"),
    (logging.ERROR, "error"),
    (logging.WARNING, "warning"),
    (logging.INFO, "info"),
)

uncaught_observers: list[Callable[[BaseException, Any], None]] = []
"""Called with the exception and its traceback in the thread that raised it, before PyQt aborts."""


@functools.cache
def install() -> None:
    """Only the first call counts: an audit hook cannot be removed."""
    # Replacing sys.excepthook would hide PyQt's abort, and applications replace it themselves.
    sys.addaudithook(_audit)

    # A handler on the root logger would turn logging.basicConfig() into a no-op and miss propagate=False loggers.
    call_handlers = logging.Logger.callHandlers

    def copy_and_call_handlers(self: logging.Logger, record: logging.LogRecord) -> None:
        with suppress(Exception):
            _record_log(record)
        call_handlers(self, record)

    logging.Logger.callHandlers = copy_and_call_handlers  # type: ignore[method-assign]

    thread_hook = threading.excepthook

    def copy_and_call_thread_hook(arguments: threading.ExceptHookArgs) -> None:
        _record_exception(arguments.exc_value)
        thread_hook(arguments)

    threading.excepthook = copy_and_call_thread_hook


def report_as_uncaught(error: Exception) -> None:
    """For an exception of the application's that surfaced in the bridge's call instead of in the event loop."""
    frames = error.__traceback__
    while frames and frames.tb_next and frames.tb_frame.f_globals.get("__name__", "").startswith("pyqt_runtime_mcp"):
        frames = frames.tb_next
    _record_exception(error.with_traceback(frames))
    sys.excepthook(type(error), error, frames)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "sys.excepthook":
        _record_exception(arguments[2], arguments[3])


def _record_exception(error: BaseException | None, frames: Any = None) -> None:
    if error is None or isinstance(error, SystemExit):
        return
    with suppress(Exception):
        text = "".join(traceback.format_exception(type(error), error, frames or error.__traceback__))
        if len(text) > _TRACEBACK_CHARACTERS:
            half = _TRACEBACK_CHARACTERS // 2
            text = f"{text[:half]}\n[{len(text) - 2 * half} characters left out]\n{text[-half:]}"
        try:
            message = shorten(str(error))
        except Exception:
            message = "<str() failed>"
        journal.exceptions.add({"type": type(error).__name__[:200], "message": message, "traceback": text})
    for observer in list(uncaught_observers):
        observer(error, frames or error.__traceback__)


def _record_log(record: logging.LogRecord) -> None:
    message = record.getMessage()
    if record.exc_info and record.exc_info[0]:
        message += "\n" + "".join(traceback.format_exception(*record.exc_info)).rstrip()
    level = next((name for least, name in _LEVELS if record.levelno >= least), "debug")
    record_message("python", level, message, record.name, record.pathname, record.lineno)


def record_message(source: str, level: str, message: str, category: str | None, file: str | None, line: int) -> None:
    origin = compact(category=shorten(category or ""), file=shorten(file or ""), line=line or None)
    journal.logs.add({"source": source, "level": level, "message": shorten(message), **origin})


def shorten(text: str) -> str:
    return text if len(text) <= MESSAGE_CHARACTERS else text[: MESSAGE_CHARACTERS - 1] + "…"
