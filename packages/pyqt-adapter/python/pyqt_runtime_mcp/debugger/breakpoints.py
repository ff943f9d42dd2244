"""The hub's breakpoints, and the lines of loaded files that they come to."""

from __future__ import annotations

import dis
import os
from types import CodeType, FrameType
from typing import Callable

from ..errors import BridgeError, Json, compact
from . import loaded
from .expressions import Expression
from .sources import Source, Spot, read_source

_CHANGED = "{} has changed since the application loaded it. hub_reload or hub_restart loads it again."
_NOT_LOADED = "No loaded module {}. It takes effect if one is imported."


class Breakpoint:
    def __init__(self, request: Json, allow_calls: bool) -> None:
        self.id: int = request["id"]
        self.kind: str = request["type"]
        self.file: str = os.path.normcase(os.path.normpath(request.get("file", "")))
        self.line: int = request.get("line", 0)
        self.function: str = request.get("function", "")
        self.ignore_count: int = request.get("ignore_count", 0)
        self.one_shot: bool = request.get("one_shot", False)
        self.enabled: bool = request.get("enabled", True)
        self.hits = 0
        self.spent = False
        self.lines: dict[str, list[int]] = {}
        """By the file name that the code has."""
        self.problem: BridgeError | None = None
        self.remark: str | None = None
        self.condition: Expression | None = None
        try:
            if "condition" in request:
                self.condition = Expression(request["condition"], allow_calls)
            if self.kind == "fileAndLine" and os.path.isabs(self.file):
                read_source(self.file).line_for(self.line)
        except BridgeError as error:
            self.problem = error

    @property
    def active(self) -> bool:
        return self.enabled and not self.spent and self.problem is None

    def is_in(self, filename: str) -> bool:
        if self.kind != "fileAndLine":
            return False
        if os.path.isabs(self.file):
            return loaded.real_path(filename) == loaded.real_path(self.file)
        paths = loaded.real_path(filename), os.path.normcase(os.path.abspath(filename))
        return any(path.endswith(os.sep + self.file) for path in paths)

    def lines_in(self, source: Source) -> list[int]:
        if self.kind == "fileAndLine":
            return [source.line_for(self.line)]
        module = os.path.splitext(source.path)[0].replace(os.sep, ".").removesuffix(".__init__")
        return [line for name, line in source.functions.items() if f"{module}.{name}".endswith(f".{self.function}")]

    def check(self, frame: FrameType) -> Json | None:
        """What to tell about the stop, if this hit is one."""
        try:
            if not self.active or (self.condition is not None and not self.condition.holds(frame)):
                return None
        except BridgeError as error:
            return {"breakpoint_id": self.id, "condition_error": str(error)}
        self.hits += 1
        if self.hits <= self.ignore_count:
            return None
        self.spent = self.one_shot
        return {"breakpoint_id": self.id}

    def status(self) -> Json:
        lines = [line for each in self.lines.values() for line in each]
        pending = self.problem is not None or (self.kind != "throw" and not lines)
        missing = f"has a function {self.function}" if self.function else f"is {self.file}"
        return compact(
            id=self.id,
            hits=self.hits,
            spent=self.spent,
            pending=pending,
            actual_line=lines[0] if lines and lines[0] != self.line else None,
            message=str(self.problem or self.remark or (_NOT_LOADED.format(missing) if pending else "")),
            refusal=self.problem and self.problem.code,
        )


class Breakpoints:
    def __init__(self, on_placed: Callable[[], None]) -> None:
        self.all: dict[int, Breakpoint] = {}
        self.sources: dict[str, Source] = {}
        """What each file with breakpoints said when they were set, which the running code agrees with."""
        self._on_placed = on_placed
        self._by_file: dict[str, dict[int, list[Breakpoint]]] = {}
        self._own: dict[str, bool] = {}
        self._package: str | None = None

    def replace(self, points: list[Breakpoint]) -> list[str]:
        """Returns the loaded files that have any."""
        self.all = {point.id: point for point in points}
        self._package = loaded.application_package()
        self._by_file, self._own = {}, {}
        return [filename for filename in loaded.namespaces() if points and self.in_file(filename)]

    def is_own(self, filename: str) -> bool:
        """Steps and interrupts stop only in the application's own files, and in those that have a breakpoint."""
        if filename not in self._own:
            named = any(point.is_in(filename) for point in self.all.values())
            self._own[filename] = not loaded.is_bridge(filename) and (named or loaded.is_own(filename, self._package))
        return self._own[filename]

    def in_file(self, filename: str) -> dict[int, list[Breakpoint]]:
        by_file = self._by_file
        if filename not in by_file:
            by_file[filename] = self._place(filename) if self.all and self.is_own(filename) else {}
        return by_file[filename]

    def in_code(self, code: CodeType) -> list[Spot]:
        lines = self.in_file(code.co_filename)
        return [spot for line in lines for spot in self.sources[code.co_filename].spots[line] if _is_in(spot, code)]

    def _place(self, filename: str) -> dict[int, list[Breakpoint]]:
        points = [point for point in self.all.values() if point.is_in(filename) or _mentions(filename, point.function)]
        new = [point for point in points if filename not in point.lines and point.problem is None]
        if new:
            self._resolve(new, filename)
            self._on_placed()
        lines: dict[int, list[Breakpoint]] = {}
        for point in points:
            for line in point.lines.get(filename, ()) if point.active else ():
                lines.setdefault(line, []).append(point)
        return lines

    def _resolve(self, points: list[Breakpoint], filename: str) -> None:
        running = loaded.code_in(filename)
        for point in points:
            try:
                source = read_source(loaded.real_path(filename))
                if not all(map(source.has, running)):
                    point.remark = _CHANGED.format(filename)
                    continue
                self.sources[filename] = source
                point.lines[filename], point.remark = point.lines_in(source), None
            except BridgeError as error:
                point.problem = None if point.function else error


def _is_in(spot: Spot, code: CodeType) -> bool:
    return spot.scope == code.co_name and code.co_firstlineno <= spot.first <= _last_line(code)


def _last_line(code: CodeType) -> int:
    return max(line or 0 for _, line in dis.findlinestarts(code))


def _mentions(filename: str, function: str) -> bool:
    """Spares the parsing of most files."""
    if not function:
        return False
    try:
        with open(filename, "rb") as file:
            return function.rpartition(".")[2].encode() in file.read()
    except OSError:
        return False
