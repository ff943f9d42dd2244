"""The code that the process has loaded, and which of it is the application's own."""

from __future__ import annotations

import functools
import gc
import os
import sys
import threading
from collections.abc import Iterator
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from . import reloaded_files

_BRIDGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + os.sep
_LAUNCH_HOOK = os.path.join(os.path.dirname(os.path.dirname(_BRIDGE)), "launch", "sitecustomize.py")
_STANDARD_LIBRARY = os.path.normcase(os.path.dirname(os.path.realpath(threading.__file__))) + os.sep
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")

originals: dict[int, tuple[CodeType, CodeType]] = {}
"""By the id of code that has calls to the debugger in it: that code, and the code that it stands for."""

replaced_frames: set[int] = set()


def original(code: CodeType) -> CodeType:
    return originals.get(id(code), (code, code))[1]


@functools.cache
def real_path(filename: str) -> str:
    return os.path.normcase(os.path.realpath(filename))


def is_bridge(filename: str) -> bool:
    return filename.startswith(_BRIDGE) or filename == _LAUNCH_HOOK


def is_shown(frame: FrameType) -> bool:
    """False for the bridge's frames, and for that of a main script which never began since `code_swap` runs its own."""
    return not is_bridge(frame.f_code.co_filename) and id(frame) not in replaced_frames


def callers(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        if is_shown(frame):
            yield frame
        frame = frame.f_back


def running_frames() -> list[FrameType]:
    return [frame for top in sys._current_frames().values() for frame in callers(top)]


def namespaces() -> dict[str, dict[str, Any]]:
    """The globals of each loaded file."""
    modules = [module for module in list(sys.modules.values()) if issubclass(type(module), ModuleType)]
    # Plain attribute access would load a lazy module.
    found = {each.get("__file__"): each for each in (object.__getattribute__(one, "__dict__") for one in modules)}
    sources = {name: each for name, each in found.items() if isinstance(name, str) and name.endswith((".py", ".pyw"))}
    return sources | {frame.f_code.co_filename: frame.f_globals for frame in running_frames()}


def functions_in(filename: str) -> list[FunctionType]:
    """Also those that only a signal's connection still holds."""
    namespace = namespaces().get(filename)
    holders = [] if namespace is None else gc.get_referrers(namespace)
    functions = [each for each in holders if type(each) is FunctionType and each.__code__.co_filename == filename]
    # From Python 3.11 on, a module that is running has a function too.
    return [each for each in functions if each.__code__.co_name != "<module>"]


def code_in(filename: str) -> list[CodeType]:
    frames = [] if real_path(filename) in map(real_path, reloaded_files) else running_frames()
    running = [frame.f_code for frame in frames if frame.f_code.co_filename == filename]
    return [original(code) for code in [*running, *(function.__code__ for function in functions_in(filename))]]


def _installed_package(path: str) -> str | None:
    parts = path.split(os.sep)
    return next((parts[index + 1] for index, part in enumerate(parts[:-1]) if part in _PACKAGE_FOLDERS), None)


def application_package() -> str | None:
    """For an application that is itself installed: the outermost package on the main thread's stack."""
    frames = callers(sys._current_frames().get(threading.main_thread().ident or 0))
    packages = [_installed_package(real_path(frame.f_code.co_filename)) for frame in frames]
    return next((package for package in reversed(packages) if package), None)


def is_own(filename: str, package: str | None) -> bool:
    if filename.startswith("<") or is_bridge(filename):
        return False
    path = real_path(filename)
    installed = _installed_package(path)
    return installed == package if installed else not path.startswith(_STANDARD_LIBRARY) and os.path.exists(path)
