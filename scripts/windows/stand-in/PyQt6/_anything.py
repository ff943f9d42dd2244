"""What the bridge only mentions, or calls for an effect that does not matter here."""

from typing import Any


class Anything(type):
    def __getattr__(cls, name: str) -> Any:
        return named(name)

    def __int__(cls) -> int:
        return 0

    def __or__(cls, _other: object) -> Any:
        return cls


def named(name: str) -> Any:
    if name.startswith("_") or name == "value":
        raise AttributeError(name)
    return Anything(name, (), {"__init__": lambda *_: None})
