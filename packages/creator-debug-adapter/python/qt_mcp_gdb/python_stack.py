"""The Python frames of a thread, from the table of offsets that CPython 3.13 and later keep for debuggers."""

from __future__ import annotations

from typing import NamedTuple

import gdb

from .memory import BadLayout, Unavailable, int32, read, require, symbol_address, unpack, word, word_size


class Slots(NamedTuple):
    """Which 64-bit entries of the table hold the offsets that are needed."""

    first_interpreter: int
    first_thread: int
    next_thread: int
    current_frame: int
    native_thread_id: int
    previous: int
    code: int
    instruction: int
    owner: int
    filename: int
    qualified_name: int
    line_table: int
    first_line: int
    bytecode: int
    first_foreign_owner: int
    """Not an entry: owners from this one on mark frames that the interpreter made for itself."""


SLOTS = {
    13: Slots(5, 9, 21, 23, 25, 29, 30, 31, 33, 35, 37, 38, 39, 43, 3),
    14: Slots(5, 9, 24, 26, 28, 32, 33, 34, 36, 40, 42, 43, 44, 48, 3),
}
BYTES_LENGTH, BYTES_DATA = 16, 32
TEXT_LENGTH, TEXT_STATE, ASCII_DATA, COMPACT_DATA = 16, 32, 40, 56
MOST_THREADS = 10_000


def text_at(address: int) -> str:
    length, state = word(address + TEXT_LENGTH), read(address + TEXT_STATE, 1)[0]
    width, is_ascii = state >> 2 & 7, state >> 6 & 1
    require(length < 10_000 and width in (1, 2, 4))
    data = read(address + (ASCII_DATA if is_ascii else COMPACT_DATA), length * width)
    return data.decode({1: "latin-1", 2: "utf-16-le", 4: "utf-32-le"}[width], "replace")


def line_at(table: bytes, first_line: int, instruction: int) -> int:
    """Each entry covers one to eight instructions. Its first byte, the only one with the top bit, gives its form."""
    line, covered = first_line, 0
    for position, byte in enumerate(table):
        if not byte & 0x80:
            continue
        form = byte >> 3 & 15
        if form in (13, 14):
            number = 0
            for index, digit in enumerate(table[position + 1 : position + 7]):
                number |= (digit & 63) << 6 * index
                if not digit & 64:
                    break
            line += -(number >> 1) if number & 1 else number >> 1
        elif 10 <= form <= 12:
            line += form - 10
        covered += (byte & 7) + 1
        if instruction < covered:
            break
    return line


def python_frames(limit: int) -> list[dict[str, object]]:
    runtime = symbol_address("_PyRuntime")
    if runtime is None:
        return []
    if read(runtime, 8) != b"xdebugpy":
        raise Unavailable("Python before 3.13 does not tell a debugger where its frames are.")
    table = unpack("64Q", runtime)
    minor = table[1] >> 16 & 0xFF
    if minor not in SLOTS or table[2] or word_size() != 8:
        raise Unavailable(f"The frames of this build of Python 3.{minor} cannot be read.")
    slots = SLOTS[minor]

    def field(address: int, slot: int) -> int:
        return word(address + table[slot])

    _, thread_id, _ = gdb.selected_thread().ptid
    interpreter = field(runtime, slots.first_interpreter)
    state = field(interpreter, slots.first_thread) if interpreter else 0
    for _ in range(MOST_THREADS):
        if state == 0 or field(state, slots.native_thread_id) == thread_id:
            break
        state = field(state, slots.next_thread)
    else:
        raise BadLayout

    frames: list[dict[str, object]] = []
    frame = field(state, slots.current_frame) if state else 0
    for _ in range(4 * limit):
        if frame == 0 or len(frames) == limit:
            break
        if read(frame + table[slots.owner], 1)[0] < slots.first_foreign_owner:
            # Python 3.14 keeps flags in the low bits of the reference.
            code = field(frame, slots.code) & ~7
            lines = field(code, slots.line_table)
            instruction = (field(frame, slots.instruction) - code - table[slots.bytecode]) // 2
            line_table = read(lines + BYTES_DATA, min(word(lines + BYTES_LENGTH), 2**20))
            frames.append(
                {
                    "function": text_at(field(code, slots.qualified_name)),
                    "file": text_at(field(code, slots.filename)),
                    "line": line_at(line_table, int32(code + table[slots.first_line]), instruction),
                }
            )
        frame = field(frame, slots.previous)
    return frames
