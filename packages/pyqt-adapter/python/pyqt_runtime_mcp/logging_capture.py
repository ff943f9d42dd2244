"""Sees log records as the application's own handlers let them out: after their levels, filters and formatters.

A handler of our own would see them before that. On the root logger it would also turn logging.basicConfig() into a
no-op, and miss loggers that do not propagate.
"""

from __future__ import annotations

import logging
import traceback
from contextlib import suppress
from threading import get_ident
from typing import Any, Callable, NamedTuple

# They pass a record on, and the handler that gets it may still filter it.
_RELAYS = frozenset({"QueueHandler", "MemoryHandler"})
_DISCARDED, _PLAIN, _FILTERED, _REWRITTEN = range(4)


class _Version(NamedTuple):
    """What one handler made of a record. The most guarded version is the one that is kept."""

    rank: int
    record: logging.LogRecord
    message: str


def watch_logging(keep: Callable[[logging.LogRecord, str], None]) -> None:
    # By the id of a record that is being handled.
    versions: dict[int, _Version | None] = {}
    # What the handler that is at work has formatted, by its thread and its id.
    lines: dict[tuple[int, int], str | None] = {}
    call_handlers, handle, format_ = logging.Logger.callHandlers, logging.Handler.handle, logging.Handler.format

    def offer(record: logging.LogRecord, version: _Version) -> None:
        if id(record) not in versions:
            keep(version.record, version.message)
        elif version.rank >= (versions[id(record)] or version).rank:
            versions[id(record)] = version

    def call_handlers_and_keep(self: logging.Logger, record: logging.LogRecord) -> None:
        key = id(record)
        versions[key] = None
        try:
            call_handlers(self, record)
        finally:
            version = versions.pop(key, None)
            if version is not None and (version.rank != _DISCARDED or _only_discards(self)):
                with suppress(Exception):
                    keep(version.record, version.message or _message_of(version.record))

    def handle_and_offer(self: logging.Handler, record: logging.LogRecord) -> Any:
        key = (get_ident(), id(self))
        lines[key] = None
        try:
            passed = handle(self, record)
        finally:
            line = lines.pop(key, None)
        if passed and _RELAYS.isdisjoint(base.__name__ for base in type(self).__mro__):
            with suppress(Exception):
                # Since Python 3.12 a filter may put another record in its place.
                offer(record, _version_of(self, passed if isinstance(passed, logging.LogRecord) else record, line))
        return passed

    def format_and_note(self: logging.Handler, record: logging.LogRecord) -> str:
        line = format_(self, record)
        key = (get_ident(), id(self))
        if key in lines:
            lines[key] = line
        return line

    def offer_discarded(_self: logging.NullHandler, record: logging.LogRecord) -> None:
        if id(record) in versions:
            offer(record, _Version(_DISCARDED, record, ""))

    logging.Logger.callHandlers = call_handlers_and_keep  # type: ignore[method-assign]
    logging.Handler.handle = handle_and_offer  # type: ignore[method-assign]
    logging.Handler.format = format_and_note  # type: ignore[method-assign]
    logging.NullHandler.handle = offer_discarded  # type: ignore[method-assign,assignment]


def _only_discards(logger: logging.Logger | None) -> bool:
    """As for a library's logger in an application that has set up no logging, and so filters nothing."""
    while logger is not None:
        if not all(isinstance(handler, logging.NullHandler) for handler in logger.handlers):
            return False
        logger = logger.parent if logger.propagate else None
    return True


def _parts_of(record: logging.LogRecord) -> list[str]:
    if record.exc_text:
        return [record.getMessage(), record.exc_text]
    if record.exc_info and record.exc_info[0]:
        return [record.getMessage(), "".join(traceback.format_exception(*record.exc_info)).rstrip()]
    return [record.getMessage()]


def _message_of(record: logging.LogRecord) -> str:
    return "\n".join(_parts_of(record))


def _version_of(handler: logging.Handler, record: logging.LogRecord, line: str | None) -> _Version:
    parts = _parts_of(record)
    if line is not None and not all(part in line for part in parts):
        return _Version(_REWRITTEN, record, line)
    return _Version(_FILTERED if handler.filters else _PLAIN, record, "\n".join(parts))
