"""From JSON to Qt's values. Only what a meta-object declares writable is ever written."""

from __future__ import annotations

import json
import math
from typing import Any, Callable

from .errors import BridgeError
from .qt import QObject, Qt, QtCore, QtGui

_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_INTEGER_TYPES = {"int": 31, "short": 15, "qlonglong": 63, "long": 63, "uint": 32, "ushort": 16, "qulonglong": 64}
GEOMETRY = {
    "QPoint": ("x", "y"),
    "QSize": ("width", "height"),
    "QRect": ("x", "y", "width", "height"),
    "QMargins": ("left", "top", "right", "bottom"),
}
MOMENTS = ("QDate", "QTime", "QDateTime")


def writer(target: Any, name: str, value: Any) -> Callable[[], str]:
    """Checks and converts the value. The function sets it, and returns a message if Qt refuses."""
    meta = None if target is None else target.metaObject()
    position = -1 if meta is None or not name.isidentifier() or not name.isascii() else meta.indexOfProperty(name)
    if meta is None or position < 0:
        raise BridgeError("NOT_FOUND", f"It declares no property {name[:100]!r}. List its properties for the names.")
    declaration = meta.property(position)
    if not declaration.isWritable():
        raise BridgeError("INVALID_ARGUMENT", f"The property {name} is read-only.")
    converted = _convert(declaration, value)
    refusal = f"Qt refused that value for {name}, which is a {declaration.typeName()}."
    return lambda: "" if QObject.setProperty(target, name, converted) else refusal


def _convert(declaration: Any, value: Any) -> Any:
    name, type_name = declaration.name(), declaration.typeName()
    if declaration.isEnumType():
        names = declaration.enumerator()
        keys = {names.key(index): names.value(index) for index in range(names.keyCount())}
        wanted = [part.strip().rpartition("::")[2].rpartition(".")[2] for part in str(value).split("|")]
        by_number = {str(number): key for key, number in keys.items()}
        wanted = [by_number.get(part, part) for part in wanted]
        if all(part in keys for part in wanted) and (len(wanted) == 1 or names.isFlag()):
            return "|".join(wanted)
        raise BridgeError("INVALID_ARGUMENT", f"{name} takes one of {', '.join(keys)}.")
    try:
        return from_json(value, type_name)
    except (ValueError, TypeError, LookupError, RecursionError):
        raise BridgeError(
            "INVALID_ARGUMENT", f"{name} is a {type_name}, and that value cannot be made into one."
        ) from None


def from_json(value: Any, type_name: str) -> Any:
    """Raises ValueError, TypeError or LookupError for a value that is not of that type."""
    if type_name == "QString":
        return value if isinstance(value, str) else json.dumps(value)
    if type_name == "QByteArray":
        return QtCore.QByteArray(from_json(value, "QString").encode("utf-8", "replace"))
    if type_name == "bool":
        return _TRUTHS[str(value).lower()]
    if type_name in _INTEGER_TYPES:
        return _integer(value, _INTEGER_TYPES[type_name], signed=not type_name.startswith(("u", "qu")))
    if type_name in ("double", "float", "qreal"):
        return _real(value)
    if type_name == "QStringList":
        return [str(each) for each in _parsed(value, list)]
    if type_name.removesuffix("F") in GEOMETRY:
        number: Callable[[Any], float] = (
            _real if type_name.endswith("F") else lambda each: _integer(each, 24, signed=True)
        )
        fields = _parsed(value, dict)
        return getattr(QtCore, type_name)(*(number(fields[name]) for name in GEOMETRY[type_name.removesuffix("F")]))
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
        **dict.fromkeys(MOMENTS, lambda: getattr(QtCore, type_name).fromString(text, Qt.DateFormat.ISODate)),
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
