"""One hub's debugging of this process: when a thread stops, and what it does until it is resumed."""

from __future__ import annotations

import _thread
import inspect
import linecache
import os
import queue
import re
import sys
import threading
import traceback
from dataclasses import dataclass
from types import CodeType, FrameType, TracebackType
from typing import Any, Callable

from .. import python_capture
from ..errors import BridgeError, Json
from . import loaded
from .breakpoints import Breakpoint, Breakpoints
from .channel import Channel
from .code_swap import CodeSwap
from .hooks import Hooks
from .monitoring import Monitoring, monitoring
from .stop import Level, Stop, levels_from
from .values import summary_of
from .variables import Variables

_RUN_TO_LINE = 0
"""The id of its temporary breakpoint. The hub's start at 1."""

_EVENT_LOOP_CALL = re.compile(r"\.exec_?\(")


@dataclass
class _Step:
    thread: int
    frame: FrameType | None
    """The call that the step stays in. Without one it ends at the thread's next line."""
    leaves: bool
    return_value: str | None = None

    def ends_in(self, frame: FrameType) -> bool:
        return self.thread == _thread.get_ident() and (self.frame is None or (self.frame is frame and not self.leaves))


class Session:
    def __init__(self, port: int, token: str) -> None:
        self.breakpoints = Breakpoints(self._tell_breakpoints)
        self.stop: Stop | None = None
        self.closed = False
        self._allow_calls = False
        self._step: _Step | None = None
        self._interrupting = False
        self._known: dict[int, Breakpoint] = {}
        """By id, with the spent ones: a list that the hub sent before it heard of the hit must not bring one back."""
        self._inside: set[int] = set()
        """The threads that run the debugger's code, and so must not stop."""
        self._turn = _thread.allocate_lock()
        self._closing = _thread.allocate_lock()
        self._requests: queue.SimpleQueue[Json | None] = queue.SimpleQueue()
        self._ready = threading.Event()
        self._channel = Channel(port, token)
        try:
            self.hooks: Hooks = Monitoring(self) if monitoring else CodeSwap(self)
        except BridgeError:
            self._channel.close()
            raise
        self._breakpoint_hook = sys.breakpointhook
        if sys.breakpointhook is sys.__breakpointhook__ and "PYTHONBREAKPOINT" not in os.environ:
            sys.breakpointhook = lambda *_args, **_kwargs: self.on_breakpoint_call(sys._getframe(1))
        python_capture.install()
        python_capture.uncaught_observers.append(self._on_uncaught)
        _thread.start_new_thread(self._serve, ())

    def await_breakpoints(self) -> None:
        self._ready.wait()

    def close(self) -> None:
        """Leaves the application running as if there had been no debugger."""
        with self._closing:
            if self.closed:
                return
            self.closed, self._step, self._interrupting = True, None, False
            self.breakpoints.replace([])
            self.hooks.close()
            sys.breakpointhook = self._breakpoint_hook
            python_capture.uncaught_observers.remove(self._on_uncaught)
            self._channel.close()
            self._requests.put(None)
            self._ready.set()

    def disown(self) -> None:
        self._closing, self.stop = _thread.allocate_lock(), None
        self._channel.disown()
        self.close()

    def lift_breakpoints(self) -> list[Breakpoint]:
        points = list(self.breakpoints.all.values())
        self._use([])
        return points

    def place_anew(self, points: list[Breakpoint]) -> None:
        for point in points:
            point.lines = {}
        self._use(points)
        self._tell_breakpoints()

    def on_fork(self) -> None:
        if self.breakpoints.all:
            self._channel.send({"event": "forked"})

    # What the hooks report, on the application's threads.

    def is_following(self) -> bool:
        return self._step is not None or self._interrupting or self._holds_others()

    def follows(self, code: CodeType) -> bool:
        step = self._step
        frame = step.frame if step else None
        if frame is not None and not self._interrupting:
            return frame.f_code is code
        return self.is_following() and self.breakpoints.is_own(code.co_filename)

    def on_line(self, frame: FrameType, breakpoint_line: int | None) -> None:
        self._guarded(lambda: self._at_line(frame, breakpoint_line))

    def on_return(self, frame: FrameType, value: object, suspends: bool) -> None:
        step = self._step
        if step is None or step.thread != _thread.get_ident() or step.frame not in (frame, None):
            return
        # An `await` is no return: the step goes on when the coroutine does.
        if suspends and frame.f_code.co_flags & inspect.CO_COROUTINE:
            step.frame = frame
        else:
            self._guarded(lambda: self._after_return(step, frame, value))

    def on_breakpoint_call(self, frame: FrameType) -> None:
        self._guarded(lambda: self._hold(Stop("breakpoint", levels_from(frame), {})))

    def _on_uncaught(self, error: BaseException, frames: TracebackType | None) -> None:
        self._guarded(lambda: self._at_exception(error, frames))

    def _guarded(self, work: Callable[[], None]) -> None:
        thread = _thread.get_ident()
        if thread in self._inside or self.closed:
            return
        self._inside.add(thread)
        try:
            work()
        except Exception:
            self._channel.send({"event": "failed", "message": traceback.format_exc(limit=-3)})
            self.close()
        finally:
            self._inside.discard(thread)

    def _holds_others(self) -> bool:
        return self.stop is not None and self.hooks.stops_other_threads

    def _at_line(self, frame: FrameType, line: int | None) -> None:
        if self._holds_others():
            with self._turn:
                pass
        points = self.breakpoints.in_file(frame.f_code.co_filename).get(line, ()) if line else ()
        hits = [hit for point in points if (hit := point.check(frame))]
        step = self._step
        if hits and line:
            own = [hit for hit in hits if hit["breakpoint_id"] != _RUN_TO_LINE]
            levels = [Level(frame, line), *levels_from(frame.f_back)]
            self._hold(Stop("breakpoint", levels, own[0]) if own else Stop("run_to_line", levels, {}))
        elif not self.follows(frame.f_code):
            return
        elif self._interrupting:
            self._hold(Stop("interrupt", levels_from(frame), {}))
        elif step is not None and step.ends_in(frame):
            details = {} if step.return_value is None else {"return_value": step.return_value}
            self._hold(Stop("step", levels_from(frame), details))

    def _after_return(self, step: _Step, frame: FrameType, value: object) -> None:
        if not self.follows(frame.f_code):
            return
        if step.frame is frame and step.leaves:
            step.return_value = summary_of(value)
        step.frame = None
        if self._leaves_own_code(frame):
            self._step = None
            self._channel.send({"event": "returned"})
        self.hooks.update()

    def _leaves_own_code(self, frame: FrameType) -> bool:
        """Whether the frame returns to an event loop or ends its thread, so that no next line is to come."""
        for caller in loaded.callers(frame.f_back):
            if _EVENT_LOOP_CALL.search(linecache.getline(caller.f_code.co_filename, caller.f_lineno)):
                return True
            if self.breakpoints.is_own(caller.f_code.co_filename):
                return False
        return True

    def _at_exception(self, error: BaseException, frames: TracebackType | None) -> None:
        raised = [Level(frame, line) for frame, line in traceback.walk_tb(frames)]
        levels = [level for level in reversed(raised) if loaded.is_shown(level.frame)]
        points = [point for point in self.breakpoints.all.values() if point.kind == "throw"]
        hits = [hit for point in points if levels and (hit := point.check(levels[0].frame))]
        if hits:
            self._hold(Stop("exception", levels, {**hits[0], "exception": summary_of(error)}, error))

    def _hold(self, stop: Stop) -> None:
        with self._turn:
            if self.closed:
                return
            self.stop, self._step, self._interrupting = stop, None, False
            try:
                if any(point.spent or point.id == _RUN_TO_LINE for point in self.breakpoints.all.values()):
                    self._tell_breakpoints()
                    self._use([each for each in self.breakpoints.all.values() if each.id and not each.spent])
                self.hooks.update()
                self._tell_breakpoints()
                self._channel.send({"event": "stopped", **stop.describe()})
                self._answer_until_resumed(stop)
            finally:
                self.stop = None
                self.hooks.update()
                self._channel.send({"event": "running"})

    def _answer_until_resumed(self, stop: Stop) -> None:
        """On the stopped thread, which the Qt objects in its variables belong to."""
        variables = Variables(stop, self._allow_calls)
        methods: dict[str, Callable[..., Any]] = {
            "resume": self._resume,
            "threads": lambda: stop.threads(self._inside),
            "stack": stop.stack,
            "variables": variables.listing,
            "variable": variables.expand,
            "evaluate": variables.evaluate,
            "assign": variables.assign,
            "check": variables.check,
        }
        while self.stop is stop and (request := self._requests.get()) is not None:
            self._channel.answer(request, methods[request["method"]])

    def _resume(self, kind: str, thread: str, frame: int, file: str = "", line: int = 0) -> None:
        stop = self.stop
        assert stop is not None
        if kind == "run_to_line":
            self._run_to(file, line)
        elif kind != "continue":
            if stop.levels_of(thread) is not stop.levels:
                raise BridgeError("UNSUPPORTED", "Only the thread that stopped can step. Select it, or continue.")
            if stop.error is not None:
                raise BridgeError("INVALID_STATE", "The exception has ended these calls. Use debugger_continue.")
            within = None if kind == "step_in" else stop.frame(thread, frame if kind == "step_out" else 0)
            self._step = _Step(stop.ident, within, kind == "step_out")
        self.stop = None

    def _run_to(self, file: str, line: int) -> None:
        others = list(self.breakpoints.all.values())
        point = Breakpoint({"id": _RUN_TO_LINE, "type": "fileAndLine", "file": file, "line": line}, False)
        self._use([*others, point])
        status = point.status()
        if status["pending"]:
            self._use(others)
            raise BridgeError("INVALID_ARGUMENT", status["message"])

    # What the hub asks, on the debugger's own thread.

    def _serve(self) -> None:
        self._inside.add(_thread.get_ident())
        try:
            self._channel.serve(self._on_request)
        finally:
            self.close()

    def _on_request(self, request: Json) -> None:
        if request["method"] == "set_breakpoints":
            self._channel.answer(request, self._set_breakpoints)
            self._ready.set()
        elif request["method"] == "interrupt":
            self._channel.answer(request, self._interrupt)
        elif self.stop is not None:
            self._requests.put(request)
        else:
            self._channel.send({"id": request["id"], **BridgeError("INVALID_STATE", "The target is running.").reply()})

    def _set_breakpoints(self, breakpoints: list[Json], allow_calls: bool) -> None:
        self._allow_calls = allow_calls
        python_capture.watch_exceptions()
        self._known = {each["id"]: self._known.get(each["id"]) or Breakpoint(each, allow_calls) for each in breakpoints}
        temporary = [point for point in self.breakpoints.all.values() if point.id == _RUN_TO_LINE]
        self._use([*self._known.values(), *temporary])
        self._tell_breakpoints()

    def _interrupt(self) -> None:
        self._interrupting = self.stop is None
        self.hooks.interrupt()

    def _use(self, points: list[Breakpoint]) -> None:
        with self._closing:
            if not self.closed:
                self.hooks.arm(self.breakpoints.replace(points))

    def _tell_breakpoints(self) -> None:
        statuses = [point.status() for point in self.breakpoints.all.values()]
        self._channel.send({"event": "breakpoints", "breakpoints": statuses})
