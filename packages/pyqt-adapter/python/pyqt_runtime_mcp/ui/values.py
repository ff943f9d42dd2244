"""Qt's values as JSON, and back."""

from __future__ import annotations

import enum
import json
import math
from typing import Any, Callable

from ..qt import QObject, Qt, QtCore, QtGui, QtWidgets
from .kinds import class_name_of
from .text import bounded

_MAX_ITEMS = 200
_MAX_DEPTH = 4
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_INTEGER_TYPES = {"int": 31, "short": 15, "qlonglong": 63, "long": 63, "uint": 32, "ushort": 16, "qulonglong": 64}
_GEOMETRY = {
    "QPoint": ("x", "y"),
    "QSize": ("width", "height"),
    "QRect": ("x", "y", "width", "height"),
    "QMargins": ("left", "top", "right", "bottom"),
}
_MOMENTS = ("QDate", "QTime", "QDateTime")


def to_json(value: Any, depth: int = 0) -> Any:
    if isinstance(value, enum.Enum):
        return value.name or str(value.value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return bounded(value)
    if isinstance(value, int):
        return int(value) if abs(value) < 2**53 else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, (list, tuple)) and depth < _MAX_DEPTH:
        rest = [f"… [{len(value) - _MAX_ITEMS} more items]"] if len(value) > _MAX_ITEMS else []
        return [to_json(each, depth + 1) for each in value[:_MAX_ITEMS]] + rest
    if isinstance(value, dict) and depth < _MAX_DEPTH and len(value) <= _MAX_ITEMS:
        return {str(name): to_json(each, depth + 1) for name, each in value.items()}
    return _qt_value(value)


def _qt_value(value: Any) -> Any:
    name = type(value).__name__
    if name.removesuffix("F") in _GEOMETRY:
        return {field: to_json(getattr(value, field)()) for field in _GEOMETRY[name.removesuffix("F")]}
    if name in _MOMENTS:
        return value.toString(Qt.DateFormat.ISODate)
    if isinstance(value, QtGui.QColor):
        return value.name(QtGui.QColor.NameFormat.HexRgb if value.alpha() == 255 else QtGui.QColor.NameFormat.HexArgb)
    if isinstance(value, (QtGui.QFont, QtGui.QKeySequence, QtCore.QUrl)):
        return value.toString()
    if isinstance(value, QtCore.QLocale):
        return value.name()
    if isinstance(value, QtCore.QModelIndex):
        return {"row": value.row(), "column": value.column()}
    if isinstance(value, QtWidgets.QSizePolicy):
        return policy_json(value)
    if isinstance(value, QObject):
        return f"<{class_name_of(value)} {QObject.objectName(value)}".rstrip() + ">"
    # An application's __repr__ could do anything, and show anything.
    return f"<{name}>"


def policy_json(policy: Any) -> dict[str, str]:
    names = ("Fixed", "Minimum", "Maximum", "Preferred", "MinimumExpanding", "Expanding", "Ignored")
    by_value = {getattr(QtWidgets.QSizePolicy.Policy, name): name for name in names}
    return {"horizontal": by_value[policy.horizontalPolicy()], "vertical": by_value[policy.verticalPolicy()]}


def from_json(value: Any, type_name: str) -> Any:
    """Raises ValueError, TypeError or LookupError for a value that is not of that type."""
    if type_name == "QString":
        return value if isinstance(value, str) else json.dumps(value)
    if type_name == "bool":
        return _TRUTHS[str(value).lower()]
    if type_name in _INTEGER_TYPES:
        return _integer(value, _INTEGER_TYPES[type_name], signed=not type_name.startswith(("u", "qu")))
    if type_name in ("double", "float", "qreal"):
        return _real(value)
    if type_name == "QStringList":
        return [str(each) for each in _parsed(value, list)]
    if type_name.removesuffix("F") in _GEOMETRY:
        number: Callable[[Any], float] = (
            _real if type_name.endswith("F") else lambda each: _integer(each, 24, signed=True)
        )
        fields = _parsed(value, dict)
        return getattr(QtCore, type_name)(*(number(fields[name]) for name in _GEOMETRY[type_name.removesuffix("F")]))
    if type_name in ("QVariant", "PyQt_PyObject", "PyObject"):
        return value
    return _from_text(value, type_name)


def _from_text(text: str, type_name: str) -> Any:
    if not isinstance(text, str):
        raise TypeError(text)
    if type_name == "QKeySequence":
        return QtGui.QKeySequence(text)
    if type_name == "QFont":
        font = QtGui.QFont()
        if font.fromString(text):
            return font
    makers: dict[str, Callable[[], Any]] = {
        "QColor": lambda: QtGui.QColor(text),
        "QUrl": lambda: QtCore.QUrl(text),
        **dict.fromkeys(_MOMENTS, lambda: getattr(QtCore, type_name).fromString(text, Qt.DateFormat.ISODate)),
    }
    made = makers[type_name]()
    if not made.isValid():
        raise ValueError(text)
    return made


def _parsed(value: Any, expected: type) -> Any:
    parsed = json.loads(value) if isinstance(value, str) else value
    if not isinstance(parsed, expected):
        raise TypeError(value)
    return parsed


def _real(value: Any) -> float:
    if isinstance(value, bool) or len(str(value)) > 100 or not math.isfinite(float(value)):
        raise ValueError(value)
    return float(value)


def _integer(value: Any, bits: int, *, signed: bool) -> int:
    number = value if type(value) is int else _real(value)
    if number != int(number) or not (-(2**bits) if signed else 0) <= number < 2**bits:
        raise ValueError(value)
    return int(number)


def type_name_of(value: Any) -> str:
    names = {str: "QString", bool: "bool", int: "int", float: "double"}
    return names.get(type(value), type(value).__name__ if type(value).__name__.startswith("Q") else "QVariant")
