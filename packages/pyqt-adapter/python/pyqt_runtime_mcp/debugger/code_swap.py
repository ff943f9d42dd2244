"""Gets into running code before Python 3.12, where tracing would slow all of it and miss Qt's threads.

A function with a breakpoint gets new code, compiled from its source with a call to the debugger in it. Tracing is on
only for a step, an interrupt, or a call that was already running.
"""

from __future__ import annotations

import ast
import builtins
import ctypes
import dis
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType, FrameType
from typing import Any, Callable

from . import loaded
from .hooks import Listener
from .sources import compile_quietly, nested_codes

_HOOK = "__qt_mcp_line__"
_YIELDS = {dis.opmap.get("YIELD_VALUE"), dis.opmap.get("YIELD_FROM")}

_listeners: list[Listener] = []
_hooked_lines: dict[int, frozenset[int]] = {}
_for_main_thread: list[Callable[[], None]] = []


def _hook() -> None:
    frame = sys._getframe(1)
    for listener in _listeners:
        listener.on_line(frame, frame.f_lineno)


def _run_in_main_thread(_argument: object) -> int:
    while _for_main_thread:
        _for_main_thread.pop()()
    return 0


_pending_call = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(_run_in_main_thread)


class _Inserter(ast.NodeTransformer):
    def __init__(self, spots: set[tuple[int, int, bool]]) -> None:
        self._spots = spots

    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        if not isinstance(node, (ast.stmt, ast.Lambda)) or _key(node) not in self._spots:
            return node
        place = node.body if isinstance(node, ast.Lambda) else node
        call = ast.Call(ast.Name(_HOOK, ast.Load()), [], [])
        statement = ast.Expr(call)
        part: Any
        for part in (statement, call, call.func):
            part.lineno = part.end_lineno = place.lineno
            part.col_offset = part.end_col_offset = place.col_offset
        if not isinstance(node, ast.Lambda):
            return [statement, node]
        node.body = ast.copy_location(ast.BoolOp(ast.Or(), [call, node.body]), node.body)
        return node


def _key(node: Any) -> tuple[int, int, bool]:
    return node.lineno, node.col_offset, isinstance(node, ast.Lambda)


class CodeSwap:
    stops_other_threads = False

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._swapped: dict[str, frozenset[int]] = {}
        self._closed = False
        _listeners.append(listener)
        # It stays, since a call that is running keeps its code.
        setattr(builtins, _HOOK, _hook)
        self._get_code = get_code = SourceFileLoader.get_code

        def get_code_with_hooks(loader: SourceFileLoader, name: str) -> CodeType | None:
            code = get_code(loader, name)
            return code and self._for_new_module(code)

        SourceFileLoader.get_code = get_code_with_hooks  # type: ignore[assignment]

    def arm(self, filenames: list[str]) -> None:
        for filename in {*filenames, *self._swapped}:
            lines = frozenset(self._listener.breakpoints.in_file(filename))
            if lines == self._swapped.get(filename):
                continue
            versions = self._compile(filename)
            for function in loaded.functions_in(filename):
                plain = loaded.original(function.__code__)
                function.__code__ = versions.get(plain, plain)
        if any(map(self._lacks_hooks, loaded.running_frames())):
            self.interrupt()

    def update(self) -> None:
        self._trace(list(loaded.callers(sys._getframe())))

    def _trace(self, frames: list[FrameType]) -> None:
        wanted = not self._closed and (self._listener.is_following() or any(map(self._lacks_hooks, frames)))
        if wanted or sys.gettrace() == self._on_call:
            for frame in frames:
                frame.f_trace = self._tracer_for(frame) if wanted else None
            sys.settrace(self._on_call if wanted else None)

    def interrupt(self) -> None:
        """Only the main thread can be made to turn tracing on. It does so at its next instruction."""
        _for_main_thread.append(self.update)
        ctypes.pythonapi.Py_AddPendingCall(_pending_call, None)

    def watch_main_script(self) -> None:
        """Python compiles the main script past any loader, so its first instruction runs our version in its place."""

        def on_call(frame: FrameType, _event: str, _argument: object) -> None:
            if frame.f_globals.get("__name__") != "__main__":
                return
            sys.settrace(None)
            code = frame.f_code if frame.f_back else self._for_new_module(frame.f_code)
            if code is not frame.f_code:
                loaded.replaced_frames.add(id(frame))
                sys.call_tracing(exec, (code, frame.f_globals))
                raise SystemExit

        sys.settrace(on_call)

    def close(self) -> None:
        self._closed = True
        SourceFileLoader.get_code = self._get_code  # type: ignore[method-assign]
        _listeners.remove(self._listener)
        self.arm([])

    def _for_new_module(self, code: CodeType) -> CodeType:
        has_breakpoints = self._listener.breakpoints.in_file(code.co_filename)
        return self._compile(code.co_filename).get(code, code) if has_breakpoints else code

    def _compile(self, filename: str) -> dict[CodeType, CodeType]:
        """The version with hooks of each piece of the file's code."""
        lines = self._swapped[filename] = frozenset(self._listener.breakpoints.in_file(filename))
        if not lines:
            return {}
        source = self._listener.breakpoints.sources[filename]
        spots = [spot for line in lines for spot in source.spots[line]]
        tree = _Inserter({_key(spot.node) for spot in spots}).visit(source.parse())
        plain, hooked = (nested_codes(compile_quietly(each, filename)) for each in (source.tree, tree))
        versions = dict(zip(plain, hooked))
        for before, after in versions.items():
            loaded.originals[id(after)] = after, before
            _hooked_lines[id(after)] = lines if _HOOK in after.co_names else frozenset()
        return versions

    def _lacks_hooks(self, frame: FrameType) -> bool:
        hooked = _hooked_lines.get(id(frame.f_code), ())
        return any(spot.first not in hooked for spot in self._listener.breakpoints.in_code(frame.f_code))

    def _on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        return self._tracer_for(frame) if self._listener.follows(frame.f_code) else None

    def _tracer_for(self, traced: FrameType) -> Any:
        previous = traced.f_lineno if traced.f_lasti > 0 else 0

        def trace(frame: FrameType, event: str, value: object) -> None:
            nonlocal previous
            code, line = frame.f_code, frame.f_lineno
            if event == "line" and line not in _hooked_lines.get(id(code), ()):
                spots = self._listener.breakpoints.in_code(code)
                here = (each for each in spots if each.first <= line <= each.last)
                begun = next((each.first for each in here if not each.first <= previous <= each.last), None)
                self._listener.on_line(frame, begun)
            elif event == "return":
                suspends = not _YIELDS.isdisjoint(code.co_code[frame.f_lasti : frame.f_lasti + 4 : 2])
                self._listener.on_return(frame, value, suspends)
            previous = line
            if event == "return" and not self._listener.is_following():
                self._trace(list(loaded.callers(frame.f_back)))

        return trace
