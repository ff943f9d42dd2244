"""Qt's objects, through the binding's own getters. It imports no Qt, since a stop may come before the application's."""

from __future__ import annotations

import json
import sys
from typing import Any, NamedTuple

from ..binding import BINDINGS
from ..errors import BridgeError
from . import deadline

_MASK = "********"
_SECRET_PROPERTIES = ("text", "displayText", "selectedText", "preeditText")
_FORMATS = {
    "QPoint": ("({}, {})", ("x", "y")),
    "QSize": ("{}x{}", ("width", "height")),
    "QRect": ("({}, {}) {}x{}", ("x", "y", "width", "height")),
    "QMargins": ("({}, {}, {}, {})", ("left", "top", "right", "bottom")),
    "QLine": ("({}, {}) to ({}, {})", ("x1", "y1", "x2", "y2")),
    "QColor": ("#{:02x}{:02x}{:02x} alpha {}", ("red", "green", "blue", "alpha")),
    "QDate": ("{:04}-{:02}-{:02}", ("year", "month", "day")),
    "QTime": ("{:02}:{:02}:{:02}.{:03}", ("hour", "minute", "second", "msec")),
    "QModelIndex": ("row {}, column {}", ("row", "column")),
    "QPersistentModelIndex": ("row {}, column {}", ("row", "column")),
    "QImage": ("QImage {}x{}", ("width", "height")),
    "QPixmap": ("QPixmap {}x{}", ("width", "height")),
    "QFont": ("{} {}", ("family", "pointSize")),
}
_CONTENTS = {
    "QUrl": "toDisplayString",
    "QByteArray": "data",
    "QVariant": "value",
    "QKeySequence": "toString",
    "QLocale": "name",
    "QUuid": "toString",
    "QJsonValue": "toVariant",
    "QJsonDocument": "toVariant",
}


class Known(NamedTuple):
    text: str | None
    """None if it only wraps `parts["value"]`."""
    parts: dict[str, Any]


class Properties:
    """Stands for an object's Qt properties, each of which is read only when it is shown."""

    def __init__(self, target: Any, base: Any) -> None:
        self._target, self._base = target, base

    def names(self) -> list[str]:
        meta = self._target.metaObject()
        return [meta.property(index).name() for index in range(meta.propertyCount())]

    def read(self, name: str) -> Any:
        try:
            if name in _SECRET_PROPERTIES and self._hides_text():
                return _MASK
            return deadline.run(name, lambda: self._base.property(self._target, name))
        except BridgeError as error:
            return f"<{error}>"

    def _hides_text(self) -> bool:
        mode = deadline.run("echoMode", lambda: self._base.property(self._target, "echoMode"))
        return bool(getattr(mode, "value", mode))


def describe(value: Any, kind: type) -> Known | None:
    """Through Qt's class, since the application's may hide a getter."""
    bases: dict[str, Any] = {
        base.__name__: base for base in reversed(kind.__mro__) if base.__module__.startswith(BINDINGS)
    }
    if bases and (bridge_qt := sys.modules.get("pyqt_runtime_mcp.qt")):
        bridge_qt.keep_camel_case()
    if base := bases.get("QObject"):
        name = base.objectName(value)
        title = f"{kind.__name__} {json.dumps(name, ensure_ascii=False)}" if name else kind.__name__
        return Known(title, {"[properties]": Properties(value, base)})
    if base := bases.get("QDateTime"):
        return Known(base.toString(value, "yyyy-MM-ddTHH:mm:ss.zzz t") or "<invalid>", {})
    if base := bases.get("QEvent"):
        number = base.type(value)
        return Known(f"{kind.__name__} {getattr(number, 'name', number)}", {})
    for name, base in bases.items():
        if name in _CONTENTS:
            return Known(None, {"value": getattr(base, _CONTENTS[name])(value)})
        if name.removesuffix("F") in _FORMATS:
            if name.startswith(("QColor", "QDate", "QTime", "QModelIndex")) and not value.isValid():
                return Known("<invalid>", {})
            template, getters = _FORMATS[name.removesuffix("F")]
            parts = {getter: getattr(base, getter)(value) for getter in getters}
            return Known(template.format(*parts.values()).removesuffix(" alpha 255"), parts)
    return None
