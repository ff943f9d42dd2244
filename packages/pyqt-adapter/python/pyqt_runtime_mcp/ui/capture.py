"""Pictures of windows."""

from __future__ import annotations

import base64
import zlib

from ..errors import BridgeError, Json
from ..framing import MAX_FRAME_BYTES
from ..methods import method
from ..qt import PYSIDE, Qt, QtGui, QWidget
from .resolve import window_by_key

# Base64 adds a third.
_MAX_PACKED_BYTES = MAX_FRAME_BYTES * 3 // 4 - 1024
_MAX_PIXELS = 8192 * 8192


@method
def capture(*, window: str) -> Json:
    widget = window_by_key(window)
    width, height = QWidget.width(widget), QWidget.height(widget)
    if not 0 < width * height <= _MAX_PIXELS:
        raise BridgeError("INVALID_STATE", f"A window of {width}x{height} cannot be captured. Resize it first.")
    image = QWidget.grab(widget).toImage()
    while True:
        # Deflating raw pixels takes a fraction of the time of a PNG, which the hub would have to decode again.
        rgba = image.convertToFormat(QtGui.QImage.Format.Format_RGBA8888)
        bits = rgba.constBits()
        if not PYSIDE:
            bits.setsize(rgba.sizeInBytes())
        packed = zlib.compress(bits, 1)
        if len(packed) <= _MAX_PACKED_BYTES:
            pixels = base64.b64encode(packed).decode("ascii")
            return {"width": rgba.width(), "height": rgba.height(), "scale": rgba.width() / width, "pixels": pixels}
        image = image.scaledToWidth(image.width() * 2 // 3, Qt.TransformationMode.SmoothTransformation)
