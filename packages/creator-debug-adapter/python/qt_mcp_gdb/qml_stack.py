"""The QML and JavaScript frames of a thread, read from the engine's records with no call into the target."""

from __future__ import annotations

import contextlib
import re
import struct
from collections.abc import Iterator

import gdb

from .memory import BadLayout, Unavailable, byte_order, read, require, unpack, word, word_size
from .qt_containers import hook_data, string_at

# The oldest release whose layouts were checked.
OLDEST_QT = 0x060800
NATIVE_FRAMES_SEARCHED = 200
STACK_BYTES_SEARCHED = 2**20
PAGE_BYTES = 4096
COMPILATION_UNIT = 0x90
# The file name's place in the compilation unit moves between releases.
FILE_NAME_PLACES = range(0x90, 0x100, 8)
FILE_NAME = re.compile(r"\w+:.+|.+\.(qml|m?js)")
UNREADABLE = (BadLayout, gdb.MemoryError)


def native_frames() -> Iterator[gdb.Frame]:
    frame = gdb.newest_frame()
    for _ in range(NATIVE_FRAMES_SEARCHED):
        if frame is None:
            return
        yield frame
        frame = frame.older()


def is_engine(frame: gdb.Frame) -> bool:
    return str(frame.name()).startswith(("QV4::", "QQmlJavaScriptExpression::evaluate"))


def may_be_script(frame: gdb.Frame) -> bool:
    """Script that was compiled just in time has no name and no library. Neither has a stripped program."""
    return frame.name() is None and gdb.solib_name(frame.pc()) is None


def stack_bytes(start: int) -> bytes:
    pieces, position = [], start
    with contextlib.suppress(gdb.MemoryError):
        while position < start + STACK_BYTES_SEARCHED:
            pieces.append(read(position, PAGE_BYTES - position % PAGE_BYTES))
            position += len(pieces[-1])
    return b"".join(pieces)


def newest_records() -> Iterator[int]:
    """Candidates for the newest script frame. An engine's first word points to it, and callers hold the engine."""
    start = int(gdb.newest_frame().read_register("sp")) & ~7
    stack = stack_bytes(start)
    on_stack = range(start, start + len(stack))
    for (engine,) in dict.fromkeys(struct.iter_unpack(f"{byte_order()}Q", stack)):
        if engine % 8 == 0 and PAGE_BYTES < engine < 2**56 and engine not in on_stack:
            with contextlib.suppress(*UNREADABLE):
                record = word(engine)
                if record in on_stack:
                    yield record


def file_of(unit: int) -> str:
    from urllib.parse import unquote  # Slow to import, and most sessions never get here.

    for place in FILE_NAME_PLACES:
        with contextlib.suppress(*UNREADABLE):
            name = string_at(word(unit + COMPILATION_UNIT) + place)
            if FILE_NAME.fullmatch(name):
                return unquote(name.removeprefix("file://"))
    raise BadLayout


def line_of(compiled: int, instruction: int) -> int | None:
    locals_offset, local_count, line_count = unpack("IHH", compiled + 24)
    require(locals_offset < 2**16)
    table = read(compiled + locals_offset + 4 * local_count, 12 * line_count)
    lines = [abs(line) for start, line, _ in struct.iter_unpack("<Iii", table) if start < instruction]
    return lines[-1] if lines else None


def frames_from(newest: int, limit: int) -> list[dict[str, object]]:
    frames: list[dict[str, object]] = []
    record = newest
    while record and len(frames) < limit:
        parent, function, _, instruction = unpack("PPii", record)
        require(parent == 0 or parent > record)
        if function:
            unit, compiled = unpack("PP", function)
            name = string_at(word(word(unit), unpack("I", compiled + 8)[0]) + 8)
            frame = {"function": name or "<anonymous>", "file": file_of(unit), "line": line_of(compiled, instruction)}
            frames.append({key: value for key, value in frame.items() if value is not None})
        record = parent
    return frames


def qml_frames(limit: int) -> list[dict[str, object]]:
    in_engine = any(map(is_engine, native_frames()))
    is_known = word_size() == 8 and hook_data(2) >= OLDEST_QT
    if is_known and (in_engine or any(map(may_be_script, native_frames()))):
        for record in newest_records():
            with contextlib.suppress(*UNREADABLE):
                frames = frames_from(record, limit)
                if frames:
                    return frames
    if not in_engine:
        return []
    if is_known:
        raise Unavailable("The QML engine is on the stack, but no script frame of it could be found.")
    raise Unavailable("QML frames can be read only from Qt 6.8 and later, on 64 bits.")
