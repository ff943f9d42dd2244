"""Calls QQmlDebuggingEnabler, which PyQt does not wrap. The names are gcc's and clang's, so Windows has none."""

from __future__ import annotations

import ctypes
import struct
from typing import Any

_WAIT_FOR_CLIENT = 1

_kept: list[Any] = []
"""Qt goes on pointing to the strings that it is given."""


def start_by_symbols(module_file: str | None, socket: str, services: list[str], is_qt5: bool) -> bool:
    library = ctypes.CDLL(module_file)

    def function(signature: str) -> Any:
        return getattr(library, f"_ZN20QQmlDebuggingEnabler{signature}")

    try:
        function("15enableDebuggingEb")(False)
    except AttributeError:
        # Before Qt 6.4 its constructor does that.
        # https://github.com/qt/qtdeclarative/blob/v6.3.2/src/qml/debugger/qqmldebug.cpp#L62-L67
        function("C1Eb")(_in_memory(b"\0"), False)
    names = [_string(name, is_qt5) for name in services]
    if is_qt5:
        header = _pointer_to(struct.pack("iiii", -1, len(names), 0, len(names)) + b"".join(names))
        function("11setServicesERK11QStringList")(_in_memory(header))
    else:
        function("11setServicesERK5QListI7QStringE")(_in_memory(_unowned(b"".join(names), len(names))))
    connect = function("22connectToLocalDebuggerERK7QStringNS_9StartModeE")
    connect.restype = ctypes.c_bool
    return bool(connect(_in_memory(_string(socket, is_qt5)), _WAIT_FOR_CLIENT))


def _in_memory(content: bytes) -> Any:
    _kept.append(ctypes.create_string_buffer(content + b"\0\0"))
    return _kept[-1]


def _pointer_to(content: bytes) -> bytes:
    return struct.pack("P", ctypes.addressof(_in_memory(content)))


def _unowned(items: bytes, count: int) -> bytes:
    """A Qt 6 string or list with no header, which Qt never frees."""
    return struct.pack("P", 0) + _pointer_to(items) + struct.pack("n", count)


def _string(text: str, is_qt5: bool) -> bytes:
    """The bytes of a QString, laid out as QStringLiteral does."""
    units = text.encode("utf-16")[2:]
    if not is_qt5:
        return _unowned(units, len(units) // 2)
    return _pointer_to(struct.pack("iiin", -1, len(units) // 2, 0, struct.calcsize("iiin")) + units)
