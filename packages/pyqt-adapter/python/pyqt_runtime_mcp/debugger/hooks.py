"""What the two ways of getting into running code have in common."""

from __future__ import annotations

from types import CodeType, FrameType
from typing import Protocol

from .breakpoints import Breakpoints


class Listener(Protocol):
    breakpoints: Breakpoints

    def is_following(self) -> bool:
        """Whether a step, an interrupt or a stop needs to hear of lines that have no breakpoint."""

    def follows(self, code: CodeType) -> bool:
        """Whether it needs to hear of this code's lines and returns."""

    def on_line(self, frame: FrameType, breakpoint_line: int | None) -> None: ...

    def on_return(self, frame: FrameType, value: object, suspends: bool) -> None: ...


class Hooks(Protocol):
    stops_other_threads: bool

    def arm(self, filenames: list[str]) -> None:
        """The breakpoints have changed, and these loaded files have some."""

    def update(self) -> None:
        """What the listener follows has changed, in the calling thread."""

    def interrupt(self) -> None:
        """The same, for another thread."""

    def watch_main_script(self) -> None: ...

    def close(self) -> None: ...
