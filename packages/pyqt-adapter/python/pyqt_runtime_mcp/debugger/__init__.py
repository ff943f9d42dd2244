"""Stops in Python code for a hub. Nothing of it runs, or is imported, until a hub or `breakpoint()` asks for it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from types import FrameType

    from .session import Session

ENDPOINT_VARIABLE = "QT_MCP_PYTHON_DEBUGGER"

_session: Session | None = None

reloaded_files: set[str] = set()
"""Their functions have new code, and the calls that were running have kept the old."""


def is_holding() -> bool:
    """Whether a thread is stopped."""
    return _session is not None and _session.stop is not None


def connect(port: int, token: str) -> Session:
    """Joins the hub that listens on this loopback port. It takes the place of any earlier one."""
    global _session
    from .session import Session

    if _session is not None:
        _session.close()
    _session = Session(port, token)
    return _session


def join_launching_hub() -> Session | None:
    """Returns once the hub's breakpoints are set. None if that hub is gone, or debugs another process."""
    if _session is not None and not _session.closed:
        return _session
    with suppress(KeyError, ValueError, OSError):
        port, token = os.environ[ENDPOINT_VARIABLE].split(":")
        session = connect(int(port), token)
        session.await_breakpoints()
        return None if session.closed else session
    return None


def debug_from_start() -> None:
    """Called before the program's first line."""
    if session := join_launching_hub():
        session.hooks.watch_main_script()


def stop_at_call(frame: FrameType) -> None:
    """For `breakpoint()` in a launched program, which has no terminal that pdb could use."""
    if session := join_launching_hub():
        session.on_breakpoint_call(frame)


@contextmanager
def breakpoints_lifted() -> Iterator[None]:
    """For a reload, which must find the functions' own code. Afterwards each breakpoint is looked up again."""
    session = _session
    points = session.lift_breakpoints() if session else []
    try:
        yield
    finally:
        if session:
            session.place_anew(points)


def _in_forked_child() -> None:
    global _session
    if _session is not None:
        _session.disown()
        _session = None


def _in_forking_parent() -> None:
    if _session is not None:
        _session.on_fork()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_in_forked_child, after_in_parent=_in_forking_parent)
