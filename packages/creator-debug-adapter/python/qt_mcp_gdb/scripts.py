"""The QML and Python frames that led to the selected thread's native frames."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import gdb

from .memory import BadLayout, Unavailable, symbol_address

MOST_FRAMES = 30


def readers() -> Iterator[tuple[str, Callable[[int], list[dict[str, object]]]]]:
    """For the languages that the program has loaded. Most have none, and need not wait for these imports."""
    if any(map(symbol_address, ("qt_v4StackTraceForEngine", "qt_v4StackTrace"))):
        from .qml_stack import qml_frames

        yield "qml", qml_frames
    if symbol_address("_PyRuntime"):
        from .python_stack import python_frames

        yield "python", python_frames


def script_stacks() -> dict[str, object] | None:
    """For each language with code on the stack: its frames, or why they cannot be had. None if none is loaded."""
    languages = dict(readers())
    found: dict[str, object] = {}
    for language, read_frames in languages.items():
        try:
            frames = read_frames(MOST_FRAMES + 1)
        except Unavailable as reason:
            found[f"{language}_frames_unavailable"] = str(reason)
        except (BadLayout, gdb.error):
            found[f"{language}_frames_unavailable"] = "The interpreter's records are damaged, or of an unknown layout."
        else:
            if frames:
                found[f"{language}_frames"] = frames[:MOST_FRAMES]
            if len(frames) > MOST_FRAMES:
                found[f"{language}_frames_truncated"] = True
    return found if languages else None
