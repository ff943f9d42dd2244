"""How a value reads. No `__repr__`, property or other code of the application's is run for it."""

from __future__ import annotations

import array
import enum
import functools
import json
import types
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, Callable, NamedTuple

from ..errors import BridgeError
from . import qt_values

TEXT_LIMIT = 2000
_PREVIEW_CHILDREN = 5
_PREVIEW_CHARACTERS = 60
_LARGEST_SHOWN_BITS = 4000
_SEQUENCES: dict[type, str] = {list: "[]", tuple: "()", deque: "[]", array.array: "[]", set: "{}", frozenset: "{}"}
_PLAIN_MODULES = ("datetime", "decimal", "fractions", "pathlib", "pathlib._local", "uuid", "re", "ipaddress")
_PLAIN_TYPES = (types.FunctionType, types.BuiltinFunctionType, types.GeneratorType, range, type(None), type(...))


class Child(NamedTuple):
    key: str
    """Its part of the iname."""
    name: str
    value: Any
    write: Callable[[Any], object] | None = None


def _no_children(_offset: int) -> Iterable[Child]:
    return ()


class View(NamedTuple):
    value: str
    display: str | None = None
    """Without one, the first children are shown between `brackets`, or else the value."""
    size: int = 0
    children: Callable[[int], Iterable[Child]] = _no_children
    """The children from an offset on."""
    brackets: str = ""
    note: str | None = None


def view_of(value: Any) -> View:
    try:
        return _decode(value, type(value))
    except Exception as error:
        reason = str(error) if isinstance(error, (BridgeError, RuntimeError)) else type(error).__name__
        return View(f"<{type(value).__name__}>", note=f"It cannot be read: {reason}")


def _decode(value: Any, kind: type) -> View:
    """By `type`, since `isinstance` asks the object, and with the methods of the built-in base."""
    if issubclass(kind, enum.Enum):
        return View(f"{kind.__name__}.{value._name_}" if value._name_ else f"{kind.__name__}({value._value_})")
    if issubclass(kind, int) and int.bit_length(value) > _LARGEST_SHOWN_BITS:
        return View(f"<a number of {int.bit_length(value)} bits>")
    number: Any = next((base for base in (bool, int, float, complex) if issubclass(kind, base)), None)
    if number:
        return View(number.__repr__(value))
    text: Any = next((base for base in (str, bytes, bytearray) if issubclass(kind, base)), None)
    if text:
        return _text(text.__getitem__(value, slice(TEXT_LIMIT)), text.__len__(value))
    if issubclass(kind, dict):
        return _mapping(value)
    if issubclass(kind, tuple) and isinstance(names := getattr(kind, "_fields", None), tuple):
        return _record(kind.__name__, [Child(name, name, each) for name, each in zip(names, tuple.__iter__(value))])
    sequence = next((base for base in _SEQUENCES if issubclass(kind, base)), None)
    if sequence:
        return _sequence(value, sequence)
    if kind in _PLAIN_TYPES or kind.__module__ in _PLAIN_MODULES:
        return View(repr(value))
    if issubclass(kind, (type, types.ModuleType)) or kind is types.MethodType:
        return View(f"<{'class' if issubclass(kind, type) else kind.__name__} {value.__name__}>")
    if kind.__module__ == "numpy" and hasattr(kind, "shape"):
        return _array(value) if value.shape else view_of(value.item())
    return _instance(value, kind)


def _text(start: str | bytes, length: int) -> View:
    note = f"Only the first {TEXT_LIMIT} of {length} characters." if length > TEXT_LIMIT else None
    if isinstance(start, str):
        return View(start, json.dumps(start, ensure_ascii=False), note=note)
    return View(repr(bytes(start)), note=note)


def _items(count: int, children: Callable[[int], Iterable[Child]], brackets: str) -> View:
    return View(f"<{count} item{'' if count == 1 else 's'}>", None, count, children, brackets)


def _sequence(value: Any, base: Any) -> View:
    def children(offset: int) -> Iterator[Child]:
        for index, item in enumerate(islice(base.__iter__(value), offset, None), offset):
            write = functools.partial(base.__setitem__, value, index) if hasattr(base, "__setitem__") else None
            yield Child(str(index), f"[{index}]", item, write)

    return _items(base.__len__(value), children, _SEQUENCES[base])


def _mapping(value: Any) -> View:
    def children(offset: int) -> Iterator[Child]:
        for index, (key, item) in enumerate(islice(dict.items(value), offset, None), offset):
            yield Child(str(index), f"[{_brief(key)}]", item, functools.partial(dict.__setitem__, value, key))

    return _items(dict.__len__(value), children, "{:}")


def _array(value: Any) -> View:
    def children(offset: int) -> Iterator[Child]:
        for index in range(offset, len(value)):
            yield Child(str(index), f"[{index}]", value[index], functools.partial(value.__setitem__, index))

    return View(f"<{'x'.join(map(str, value.shape))} {value.dtype}>", None, len(value), children, "[]")


def _record(title: str, fields: list[Child], brackets: str = "()") -> View:
    return View(title, None, len(fields), lambda offset: fields[offset:], brackets)


def _fields(value: Any, kind: type) -> list[Child]:
    try:
        attributes = object.__getattribute__(value, "__dict__")
    except AttributeError:
        attributes = {}
    fields = [
        Child(str(name).replace(".", "_"), str(name), item, functools.partial(attributes.__setitem__, name))
        for name, item in list(attributes.items())
        if not str(name).startswith("__") and type(item).__name__ != "SignalInstance"
    ]
    for base in kind.__mro__:
        for name, slot in vars(base).items() if "__slots__" in vars(base) else ():
            if type(slot) is types.MemberDescriptorType:
                with suppress(AttributeError):
                    fields.append(Child(name, name, slot.__get__(value), functools.partial(slot.__set__, value)))
    return fields


def _instance(value: Any, kind: type) -> View:
    fields = _fields(value, kind)
    if issubclass(kind, BaseException):
        arguments = ", ".join(summary_of(each) for each in value.args[:_PREVIEW_CHILDREN])
        return _record(f"{kind.__name__}({arguments})", [Child("args", "args", value.args), *fields], "")
    if type(value) is qt_values.Properties:
        return _qt_properties(value)
    known = qt_values.describe(value, kind)
    if known is None:
        return _record(kind.__name__, fields)
    if known.text is None:
        return view_of(known.parts["value"])
    return _record(known.text, [*fields, *(Child(name, name, item) for name, item in known.parts.items())], "")


def _qt_properties(properties: qt_values.Properties) -> View:
    names = properties.names()
    return _items(len(names), lambda offset: (Child(name, name, properties.read(name)) for name in names[offset:]), "")


def _brief(value: Any) -> str:
    view = view_of(value)
    text = view.display or view.value
    return text if len(text) <= _PREVIEW_CHARACTERS else f"{text[:_PREVIEW_CHARACTERS]}…"


def display_of(view: View) -> str:
    """The value for a reader, with a container's first children. Those are not previewed in turn."""
    if view.display is not None or not view.brackets:
        return view.display or view.value
    is_record = not view.value.startswith("<")
    try:
        shown = list(islice(view.children(0), _PREVIEW_CHILDREN))
    except RuntimeError:
        # Another thread has changed its size.
        return view.value
    label = "{name}=" if is_record else "{key}: " if ":" in view.brackets else ""
    parts = [label.format(name=child.name, key=child.name[1:-1]) + _brief(child.value) for child in shown]
    if view.size > len(parts):
        parts.append(f"… {view.size - len(parts)} more")
    return f"{view.value if is_record else ''}{view.brackets[0]}{', '.join(parts)}{view.brackets[-1]}"


def summary_of(value: Any) -> str:
    return display_of(view_of(value))[:TEXT_LIMIT]
