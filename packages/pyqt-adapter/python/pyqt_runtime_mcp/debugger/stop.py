"""One stop: the threads and frames that the hub can ask about while it lasts."""

from __future__ import annotations

import _thread
import os
import sys
import threading
from types import FrameType
from typing import NamedTuple

from ..errors import BridgeError, Json, compact
from . import loaded
from .sources import read_source

_FRAMES_AT_A_STOP = 8

_numbers: dict[int, int] = {}


class Level(NamedTuple):
    frame: FrameType
    line: int


def levels_from(frame: FrameType | None) -> list[Level]:
    return [Level(each, each.f_lineno or 0) for each in loaded.callers(frame)]


def thread_number(ident: int) -> str:
    """Small numbers like gdb's, with 1 for the main thread."""
    _numbers.setdefault(threading.main_thread().ident or 0, 1)
    return str(_numbers.setdefault(ident, len(_numbers) + 1))


class Stop:
    """Create it on the thread that stops."""

    def __init__(self, reason: str, levels: list[Level], details: Json, error: BaseException | None = None) -> None:
        self.reason = reason
        self.levels = levels
        self.details = details
        self.error = error
        self.ident = _thread.get_ident()

    def describe(self) -> Json:
        thread = thread_number(self.ident)
        details = {**self.details, **({} if _is_current(self.levels[0].frame) else {"source_changed": True})}
        frames = self.stack(thread, 0, _FRAMES_AT_A_STOP)
        return {"reason": self.reason, "thread": thread, "frames": frames, "details": details}

    def threads(self, waiting: set[int]) -> list[Json]:
        names = {thread.ident: thread.name for thread in threading.enumerate()}
        found = []
        for ident, frame in self._tops().items():
            for top in _described((self.levels if ident == self.ident else levels_from(frame))[:1], 0):
                state = "stopped" if ident in waiting else "running"
                found.append(compact(**top, id=thread_number(ident), name=names.get(ident), state=state))
        return sorted(found, key=lambda thread: int(thread["id"]))

    def stack(self, thread: str, offset: int, limit: int) -> list[Json]:
        return _described(self.levels_of(thread)[offset : offset + limit], offset)

    def frame(self, thread: str, level: int) -> FrameType:
        levels = self.levels_of(thread)
        if level >= len(levels):
            raise BridgeError("NOT_FOUND", f"Thread {thread} has no frame {level}. debugger_get_call_stack lists them.")
        return levels[level].frame

    def levels_of(self, thread: str) -> list[Level]:
        if thread == thread_number(self.ident):
            return self.levels
        for ident, frame in self._tops().items():
            if thread_number(ident) == thread:
                return levels_from(frame)
        raise BridgeError("NOT_FOUND", f"There is no thread {thread}. debugger_get_threads lists them.")

    def _tops(self) -> dict[int, FrameType]:
        tops = sys._current_frames()
        return {ident: top for ident, top in tops.items() if ident == self.ident or not _is_bridge_thread(top)}


def _is_bridge_thread(frame: FrameType) -> bool:
    while frame.f_back is not None:
        frame = frame.f_back
    return loaded.is_bridge(frame.f_code.co_filename)


def _described(levels: list[Level], first: int) -> list[Json]:
    return [
        {"level": index, "function": frame.f_code.co_name, "file": _file_of(frame), "line": line}
        for index, (frame, line) in enumerate(levels, first)
    ]


def _file_of(frame: FrameType) -> str:
    filename = frame.f_code.co_filename
    return filename if filename.startswith("<") else os.path.abspath(filename)


def _is_current(frame: FrameType) -> bool:
    try:
        return read_source(loaded.real_path(frame.f_code.co_filename)).has(loaded.original(frame.f_code))
    except BridgeError as error:
        return error.code == "NOT_FOUND"
