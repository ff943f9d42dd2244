"""Runs the application's code for the debugger, so that neither its exceptions nor an endless loop get out."""

from __future__ import annotations

import _thread
import ctypes
import time
from typing import Callable, TypeVar

from ..errors import BridgeError

Result = TypeVar("Result")

SECONDS = 2.0

_deadlines: dict[int, float] = {}
_deciding = _thread.allocate_lock()


class _Overdue(BaseException):
    """Not an Exception, which the application's code might catch."""


def run(what: str, work: Callable[[], Result]) -> Result:
    thread = _thread.get_ident()
    try:
        try:
            _deadlines[thread] = time.monotonic() + SECONDS
            return work()
        finally:
            with _deciding:
                # An exception that is still on its way would otherwise arrive in the application.
                if _deadlines.pop(thread, None) is None:
                    _raise_in(thread, None)
    except _Overdue:
        raise BridgeError("TIMEOUT", f"{what} did not end within {SECONDS:g} s, and was broken off.") from None
    except BaseException as error:
        reason = " ".join(str(each)[:300] for each in error.args if type(each) in (str, int))
        raise BridgeError("INVALID_ARGUMENT", f"{what} raised {type(error).__name__}: {reason}".rstrip(": ")) from None


def enforce() -> None:
    """Call it regularly from another thread. Python cannot break into native code, so that must return first."""
    with _deciding:
        for thread, end in list(_deadlines.items()):
            if end < time.monotonic():
                del _deadlines[thread]
                _raise_in(thread, ctypes.py_object(_Overdue))


def _raise_in(thread: int, exception: object) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), exception)
