"""Second defences, for text that got past the server's checks, as it can through a macro in the debug information."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

import gdb


class Refusal(Exception):
    """A failure with one of the server's error codes."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class NoShell(gdb.Function):
    """Replaces gdb's $_shell, which runs a command on this machine."""

    def invoke(self, *_arguments: gdb.Value) -> gdb.Value:
        raise gdb.GdbError("$_shell is not available.")


def allow_writes(state: str) -> None:
    gdb.execute(f"set may-write-memory {state}")
    # Older versions do not let this change while there is a process.
    with contextlib.suppress(gdb.error):
        gdb.execute(f"set may-write-registers {state}")


@contextlib.contextmanager
def reading_only() -> Iterator[None]:
    """Keeps expressions from writing. A call needs writes, so with calls allowed it only must not hit a breakpoint."""
    if gdb.parameter("may-call-functions"):
        enabled = [point for point in gdb.breakpoints() if point.enabled and point.type == gdb.BP_BREAKPOINT]
        for point in enabled:
            point.enabled = False
        try:
            yield
        finally:
            for point in enabled:
                point.enabled = True
        return
    allow_writes("off")
    try:
        yield
    finally:
        allow_writes("on")


def install() -> None:
    NoShell("_shell")
