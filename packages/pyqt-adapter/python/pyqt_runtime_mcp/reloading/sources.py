"""Keeps the text that each of the application's modules was loaded from, since Python does not."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from types import ModuleType
from typing import NamedTuple

from ..own_code import is_bridge_file, is_own_file


class Source(NamedTuple):
    """`text` is None for a library's file. A file that was written between the two times may differ from its code."""

    text: bytes | None
    written: float
    loaded_after: float | None
    seen: float


known: dict[str, Source] = {}
_module_count = 0
_last_look: float | None = None


def written_at(file: str) -> float:
    status = os.stat(file)
    return max(status.st_mtime, status.st_ctime)


def _read(file: str) -> Source:
    if not is_own_file(file):
        return Source(None, 0, _last_look, time.time())
    with open(file, "rb") as opened:
        return Source(opened.read(), written_at(file), _last_look, time.time())


def note_new_modules() -> None:
    """Costs next to nothing unless a module was imported since the last call."""
    global _module_count, _last_look
    if len(sys.modules) != _module_count:
        _module_count = len(sys.modules)
        for module in list(sys.modules.values()):
            # Any ordinary look at a lazy module would load it.
            if not issubclass(type(module), ModuleType):
                continue
            file = ModuleType.__getattribute__(module, "__dict__").get("__file__")
            if isinstance(file, str) and file not in known and _is_source(file):
                with suppress(OSError):
                    known[file] = _read(file)
    _last_look = time.time()


def _is_source(file: str) -> bool:
    return os.path.splitext(file)[1].lower() in (".py", ".pyw", "") and not is_bridge_file(file)
