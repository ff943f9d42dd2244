"""The bytes that a value was decoded from. While they stay the same, decoding it again would give the same."""

from __future__ import annotations

from typing import Callable, TypeVar

import gdb

Result = TypeVar("Result")
Footprint = dict[tuple[int, int], bytes]
"""By address and length, in the order of reading."""

_current: Footprint | None = None


def traced(decode: Callable[[], Result]) -> tuple[Result, Footprint | None]:
    """There is no footprint if the result depends on more than the bytes that were noted."""
    global _current
    _current = {}
    try:
        return decode(), _current
    finally:
        _current = None


def note_bytes(address: int, data: bytes) -> None:
    if _current is not None:
        _current[address, len(data)] = data


def note_value(value: gdb.Value) -> None:
    """For a scalar that gdb has fetched. Reading it a second time could disturb a device."""
    address, data = value.address, getattr(value, "bytes", None)
    if address is None or data is None:
        lose_track()
    else:
        note_bytes(int(address), data)


def lose_track() -> None:
    """For a read that failed, and for whatever gdb reads out of sight."""
    global _current
    _current = None


def is_unchanged(footprint: Footprint) -> bool:
    """It ends at the first difference, so it never follows a pointer that the value no longer has."""
    read = gdb.selected_inferior().read_memory
    try:
        for (address, length), data in footprint.items():
            if bytes(read(address, length)) != data:
                return False
    except gdb.error:
        return False
    return True
