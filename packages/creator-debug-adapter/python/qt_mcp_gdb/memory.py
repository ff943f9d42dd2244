"""Reads of the target's memory. They go through gdb, so the memory policy's regions hold for them too."""

from __future__ import annotations

import functools
import re
import struct

import gdb

from .footprint import lose_track, note_bytes

# Every first stop waits for this module, and importing typing would double that.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable, TypeVar

    Function = TypeVar("Function", bound=Callable[..., object])


class BadLayout(Exception):
    """The bytes are not what the type's known layout needs: another version, or a value that is not initialised."""


class Unavailable(Exception):
    """Script frames cannot be read, for a reason that the caller should see."""


def until_next_library(function: Function) -> Function:
    """Remembers results until gdb loads a file, which can bring new symbols or, by an exec, another architecture."""
    cached = functools.cache(function)
    gdb.events.new_objfile.connect(lambda _event: cached.cache_clear())
    return cached  # type: ignore[return-value]


def require(condition: object) -> None:
    if not condition:
        raise BadLayout


@until_next_library
def word_size() -> int:
    return int(gdb.lookup_type("char").pointer().sizeof)


@until_next_library
def byte_order() -> str:
    return ">" if "big" in gdb.execute("show endian", to_string=True) else "<"


def read(address: int, length: int) -> bytes:
    if length == 0:
        return b""
    require(0 < address < 2**64 - length)
    try:
        data = bytes(gdb.selected_inferior().read_memory(address, length))
    except gdb.error:
        lose_track()
        raise
    note_bytes(address, data)
    return data


def is_readable(address: int) -> bool:
    try:
        return bool(read(address, 1))
    except (gdb.MemoryError, BadLayout):
        return False


@until_next_library
def structure(layout: str) -> struct.Struct:
    unsigned, signed = ("Q", "q") if word_size() == 8 else ("I", "i")
    return struct.Struct(byte_order() + layout.replace("P", unsigned).replace("n", signed))


def unpack(layout: str, address: int) -> tuple[int, ...]:
    """Like struct's, where P and n are the target's unsigned and signed words. Nothing is padded."""
    fields = structure(layout)
    return fields.unpack(read(address, fields.size))


def word(address: int, index: int = 0) -> int:
    return unpack("P", address + index * word_size())[0]


def int32(address: int) -> int:
    return unpack("i", address)[0]


def aligned(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment


def c_string(address: int, limit: int) -> bytes:
    """Up to the NUL or the limit, in small pieces, since the next page may not exist."""
    found = b""
    while len(found) < limit and b"\0" not in found:
        position = address + len(found)
        found += read(position, 64 - position % 64)
    return found.partition(b"\0")[0][:limit]


def utf16(address: int, units: int) -> str:
    return read(address, units * 2).decode("utf-16-le" if byte_order() == "<" else "utf-16-be", "replace")


@until_next_library
def symbol_address(name: str) -> int | None:
    """Of an exported symbol, which needs no debug information."""
    try:
        return int(gdb.parse_and_eval(f"&'{name}'"))
    except gdb.error:
        return None


def dynamic_class(address: int) -> str:
    """The most derived class of a polymorphic object, from its run-time type information."""
    mangled = c_string(word(word(word(address), -1), 1), 500).decode("ascii", "replace").lstrip("*")
    require(re.fullmatch(r"[\dNSZ]\w+", mangled, re.ASCII))
    plain = re.fullmatch(r"(\d+)(\D\w*)", mangled)
    if plain and int(plain[1]) == len(plain[2]):
        return plain[2]
    symbol: str = gdb.execute(f"demangle -l c++ _ZTS{mangled}", to_string=True)
    return symbol.strip().removeprefix("typeinfo name for ")
