"""Pictures of windows."""

from __future__ import annotations

from ..errors import BridgeError, Json
from ..methods import method
from ..pictures import picture
from ..qt import QWidget
from .resolve import window_by_key

_MAX_PIXELS = 8192 * 8192


@method
def capture(*, window: str) -> Json:
    widget = window_by_key(window)
    width, height = QWidget.width(widget), QWidget.height(widget)
    if not 0 < width * height <= _MAX_PIXELS:
        raise BridgeError("INVALID_STATE", f"A window of {width}x{height} cannot be captured. Resize it first.")
    return picture(QWidget.grab(widget).toImage(), width)
