"""The table of wire methods. A method's signature is its schema."""

from __future__ import annotations

from typing import Any, Callable, TypeVar

from .errors import BridgeError, Json

Handler = TypeVar("Handler", bound=Callable[..., Any])
Point = dict[str, float]

_LARGEST_INTEGER = 2**31 - 1
_LARGEST_COORDINATE = 2**24
_methods: dict[str, Callable[..., Any]] = {}


def _is_integer(value: Any) -> bool:
    return type(value) is int and 0 <= value <= _LARGEST_INTEGER


def _is_point(value: Any) -> bool:
    return isinstance(value, dict) and all(
        type(value.get(axis)) in (int, float) and abs(value[axis]) <= _LARGEST_COORDINATE for axis in "xy"
    )


def _is_list_of(check: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(map(check, value))


_TYPES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "Any": ("any value", lambda _: True),
    "str": ("a string", lambda value: isinstance(value, str)),
    "bool": ("true or false", lambda value: isinstance(value, bool)),
    "int": (f"an integer from 0 to {_LARGEST_INTEGER}", _is_integer),
    "Point": (f"an object with the numbers x and y, each within {_LARGEST_COORDINATE} of 0", _is_point),
    "list[str]": ("a list of strings", _is_list_of(lambda value: isinstance(value, str))),
    "list[int]": ("a list of integers from 0 up", _is_list_of(_is_integer)),
}


def method(handler: Handler) -> Handler:
    """Offers a function, whose parameters are keyword-only, under its own name."""
    _methods[handler.__name__] = handler
    return handler


def call(name: str, params: Json) -> Any:
    handler = _methods.get(name)
    if handler is None:
        raise BridgeError("NOT_FOUND", f"There is no method {name[:100]!r}. Use one of {', '.join(sorted(_methods))}.")
    declared = {key: kind for key, kind in handler.__annotations__.items() if key != "return"}
    for key, value in params.items():
        if key not in declared:
            accepted = ", ".join(declared) or "none"
            raise BridgeError("INVALID_ARGUMENT", f"{name} has no parameter {key[:100]!r}. It takes: {accepted}.")
        expected, check = _TYPES[declared[key].removesuffix(" | None")]
        if not check(value):
            raise BridgeError("INVALID_ARGUMENT", f"{key} of {name} must be {expected}.")
    missing = [key for key in declared if key not in params and key not in (handler.__kwdefaults__ or ())]
    if missing:
        raise BridgeError("INVALID_ARGUMENT", f"{name} needs {', '.join(missing)}.")
    return handler(**params)


def one_of(name: str, value: str, choices: dict[str, Any]) -> Any:
    if value not in choices:
        raise BridgeError("INVALID_ARGUMENT", f"{name} must be one of {', '.join(choices)}, not {value[:100]!r}.")
    return choices[value]
