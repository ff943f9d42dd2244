"""Watching signals."""

from __future__ import annotations

import time
from collections import deque
from contextlib import suppress
from typing import Any, Callable

from ..errors import BridgeError, Json
from ..methods import method
from ..qt import PYSIDE, QObject, QtCore
from .kinds import is_password
from .passwords import all_passwords, masked
from .registry import is_known
from .resolve import qobject_of
from .text import MASK
from .values import to_json

_EMISSIONS_KEPT = 2_000
_ARGUMENT_CHARACTERS = 1_000


class _Log:
    def __init__(self) -> None:
        self.emissions: deque[Json] = deque(maxlen=_EMISSIONS_KEPT)
        self.total = 0


_log = _Log()
_connections: dict[tuple[str, str], Any] = {}


def _signals_of(target: Any) -> dict[str, Any]:
    meta = None if target is None else target.metaObject()
    members = [] if meta is None else map(meta.method, range(meta.methodCount()))
    signal = QtCore.QMetaMethod.MethodType.Signal
    return {bytes(each.methodSignature().data()).decode(): each for each in members if each.methodType() == signal}


@method
def signals(*, key: str) -> list[str]:
    return list(_signals_of(qobject_of(key)))


@method
def watch_signal(*, key: str, signature: str, on: bool = True) -> Json:
    target = qobject_of(key)
    member = _signals_of(target).get(signature)
    if member is None:
        raise BridgeError("NOT_FOUND", f"It has no signal {signature[:100]!r}. List its signals for the signatures.")
    for watched in [each for each in _connections if not is_known(each[0])]:
        del _connections[watched]
    if not on and (key, signature) in _connections:
        QObject.disconnect(_connections.pop((key, signature)))
    elif on and (key, signature) not in _connections:
        _connections[key, signature] = _connect(target, member, signature, _recorder(target, key, signature))
    return {}


def _connect(target: Any, member: Any, signature: str, slot: Callable[..., None]) -> Any:
    if PYSIDE:
        return QObject.connect(target, QtCore.SIGNAL(signature), slot)
    declared = getattr(type(target), signature.partition("(")[0], None)
    if not isinstance(declared, QtCore.pyqtSignal):
        raise BridgeError("UNSUPPORTED", f"PyQt does not offer the signal {signature}.")
    bound = declared.__get__(target, type(target))
    types = tuple(bytes(each.data()).decode() for each in member.parameterTypes())
    with suppress(KeyError, TypeError):
        bound = bound[types[0] if len(types) == 1 else types]
    return bound.connect(slot)


def _recorder(target: Any, key: str, signature: str) -> Callable[..., None]:
    was_secret = is_password(target)
    count = 0 if signature.endswith("()") or signature.startswith("destroyed(") else None

    def record(*arguments: Any) -> None:
        with suppress(Exception):
            values = [to_json(each) for each in arguments[:count]]
            if any(isinstance(each, (str, list, dict)) for each in values):
                values = masked(values, all_passwords())
                secret = was_secret or is_password(qobject_of(key))
                values = [_shortened(each, secret) if isinstance(each, str) else each for each in values]
            _log.emissions.append({"time": int(time.time() * 1000), "key": key, "signal": signature, "args": values})
            _log.total += 1

    return record


def _shortened(text: str, secret: bool) -> str:
    if secret:
        return MASK
    return text if len(text) <= _ARGUMENT_CHARACTERS else text[:_ARGUMENT_CHARACTERS] + "…"


@method
def drain_signals() -> Json:
    emissions, total = list(_log.emissions), _log.total
    _log.emissions.clear()
    _log.total = 0
    return {"emissions": emissions, "dropped": total - len(emissions)}
