"""The QML and Python frames that led to the selected thread's native frames."""

from __future__ import annotations

import gdb

from .memory import BadLayout, Unavailable
from .python_stack import python_frames
from .qml_stack import qml_frames

MOST_FRAMES = 30


def script_stacks() -> dict[str, object]:
    """For each language with code on the stack: its frames, or why they cannot be had."""
    found: dict[str, object] = {}
    for language, read_frames in (("qml", qml_frames), ("python", python_frames)):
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
    return found
