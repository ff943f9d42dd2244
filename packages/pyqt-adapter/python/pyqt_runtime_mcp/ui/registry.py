"""Keys for QObjects. It holds no reference, so a window that the application drops still vanishes."""

from __future__ import annotations

import itertools
import os
import weakref
from collections.abc import Iterator
from typing import Any

from ..errors import gone
from ..qt import QApplication, QObject, QWidget, address_of, has_widgets, is_alive

# A program that replaces itself with exec keeps its pid, but must not repeat its keys.
_PREFIX = f"pyqt:{os.urandom(3).hex()}."
_numbers = itertools.count(1)
_keys: dict[int, str] = {}
_entries: dict[str, tuple[int, weakref.ref[Any]]] = {}


def next_number() -> int:
    return next(_numbers)


def key_of(target: Any) -> str:
    address = address_of(target)
    key = _keys.get(address)
    if key is not None and not _was_replaced(key, target):
        return key
    key = _keys[address] = f"{_PREFIX}{next_number()}"
    _entries[key] = (address, weakref.ref(target))
    QObject.destroyed.__get__(target, QObject).connect(_forgetter(address))
    return key


def _was_replaced(key: str, target: Any) -> bool:
    """An application's `disconnect()` of all signals also takes away the one that reports the destruction."""
    known = _entries[key][1]()
    if known is None or known is target or is_alive(known):
        return False
    del _entries[key]
    return True


def _forgetter(address: int) -> Any:
    # It may run while the interpreter shuts down, when globals are gone.
    keys, entries = _keys, _entries

    def forget(_target: object = None) -> None:
        entries.pop(keys.pop(address, ""), None)

    return forget


def object_of(key: str) -> Any:
    if key not in _entries:
        raise gone()
    address, reference = _entries[key]
    target = reference()
    if target is None:
        # PyQt drops the wrapper of an object that C++ made while the object lives on.
        target = next((each for each in _everything() if address_of(each) == address), None)
    if not is_alive(target):
        raise gone()
    return target


def _everything() -> Iterator[Any]:
    widgets = QApplication.allWidgets() if has_widgets() else []
    yield from widgets
    for widget in widgets:
        yield from QWidget.actions(widget)


def is_known(key: str) -> bool:
    """Whether the object behind a key, or the one that owns the part, still exists."""
    return key.partition("/")[0] in _entries
