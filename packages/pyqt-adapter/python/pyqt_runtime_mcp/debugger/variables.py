"""The variables of a stop's frames, addressed by inames such as local.self.items.0."""

from __future__ import annotations

import ctypes
import functools
import sys
import types
from itertools import islice
from types import FrameType
from typing import Any

from ..errors import BridgeError, Json, compact
from .expressions import Expression
from .stop import Stop
from .values import TEXT_LIMIT, Child, View, display_of, view_of

_LISTED_CHARACTERS = 200
_DEFINITIONS = (type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType)
_EXCEPTION = "[exception]"

Watches = dict[str, dict[str, str]]


class Variables:
    def __init__(self, stop: Stop, allow_calls: bool) -> None:
        self._stop = stop
        self._allow_calls = allow_calls

    def listing(self, thread: str, frame: int, watches: Watches) -> list[Json]:
        scope = self._stop.frame(thread, frame)
        found = [_describe(f"local.{child.key}", child) for child in self._locals(scope)]
        for iname, watch in watches.items():
            try:
                found.append(_describe(iname, self._watched(scope, watch)))
            except BridgeError as error:
                blank = dict.fromkeys(("value", "display_value"), "<not available>")
                found.append({**_describe(iname, Child("", watch["name"], None)), **blank, "note": str(error)})
        return found

    def expand(self, thread: str, frame: int, watches: Watches, iname: str, offset: int, limit: int) -> Json:
        variable = self._find(self._stop.frame(thread, frame), watches, iname)
        view = view_of(variable.value)
        children = [_describe(f"{iname}.{child.key}", child) for child in _page(iname, view, offset, limit)]
        return {**_describe(iname, variable, TEXT_LIMIT), "child_count": view.size, "children": children}

    def evaluate(self, thread: str, frame: int, expression: str) -> Json:
        value = Expression(expression, self._allow_calls).evaluate(self._stop.frame(thread, frame))
        return _describe("", Child("", "", value), TEXT_LIMIT)

    def check(self, expression: str) -> None:
        Expression(expression, self._allow_calls)

    def assign(self, thread: str, frame: int, watches: Watches, iname: str, value: str) -> None:
        scope = self._stop.frame(thread, frame)
        write = self._find(scope, watches, iname).write
        if write is None:
            raise BridgeError("UNSUPPORTED", f"{iname} cannot be written: only variables, attributes and items can.")
        content = Expression(value, self._allow_calls).evaluate(scope)
        try:
            write(content)
        except (TypeError, ValueError, OverflowError) as error:
            raise BridgeError("INVALID_ARGUMENT", f"{iname} cannot hold {value}: {error}") from None

    def _locals(self, frame: FrameType) -> list[Child]:
        is_module = frame.f_locals is frame.f_globals
        found = [
            Child(name, name, value, functools.partial(_write_local, frame, name))
            for name, value in list(frame.f_locals.items())
            if name.isidentifier() and not (is_module and (name[:2] == "__" or issubclass(type(value), _DEFINITIONS)))
        ]
        error = self._stop.error
        return found if error is None else [*found, Child(_EXCEPTION, _EXCEPTION, error)]

    def _watched(self, frame: FrameType, watch: dict[str, str]) -> Child:
        return Child("", watch["name"], Expression(watch["expression"], self._allow_calls).evaluate(frame))

    def _find(self, frame: FrameType, watches: Watches, iname: str) -> Child:
        walked, path = ".".join(iname.split(".")[:2]), iname.split(".")[2:]
        roots = {f"local.{child.key}": child for child in self._locals(frame)}
        found = self._watched(frame, watches[walked]) if walked in watches else roots.get(walked)
        if found is None:
            known = ", ".join([*roots, *watches][:30]) or "none"
            raise BridgeError("NOT_FOUND", f"There is no variable {walked} in this frame. There are: {known}.")
        for key in path:
            view = view_of(found.value)
            is_index = key.isascii() and key.isdigit()
            candidates = _page(walked, view, int(key), 1) if is_index else _page(walked, view, 0, TEXT_LIMIT)
            found = next((child for child in candidates if child.key == key), None)
            if found is None:
                message = f"{walked} has no child {key}. debugger_get_variable lists its {view.size}."
                raise BridgeError("NOT_FOUND", message)
            walked += f".{key}"
        return found


def _page(iname: str, view: View, offset: int, limit: int) -> list[Child]:
    try:
        return list(islice(view.children(offset), limit)) if offset < view.size else []
    except RuntimeError:
        raise BridgeError("INVALID_STATE", f"Another thread is changing {iname}. Ask again.") from None


def _write_local(frame: FrameType, name: str, value: Any) -> None:
    frame.f_locals[name] = value
    if sys.version_info < (3, 13):
        # Until then f_locals is a copy.
        ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), 0)


def _describe(iname: str, variable: Child, limit: int = _LISTED_CHARACTERS) -> Json:
    view = view_of(variable.value)
    display = display_of(view)
    return {
        "iname": iname,
        "name": variable.name,
        "value": view.value[:limit],
        "display_value": display if len(display) <= 2 * limit else f"{display[: 2 * limit]}…",
        "type": type(variable.value).__name__,
        "value_editable": variable.write is not None,
        "has_children": view.size > 0,
        **compact(note="Cut: debugger_get_variable has more of it." if len(view.value) > limit else view.note),
    }
