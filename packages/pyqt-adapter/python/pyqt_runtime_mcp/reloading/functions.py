"""Finds the new code for each live function of an edited file. Connected slots and overrides then run it."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType

from .edits import Refusal

_KIND = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_STARS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
_COMPREHENSIONS = ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>")


def _inner(code: CodeType) -> list[CodeType]:
    return [each for each in code.co_consts if isinstance(each, CodeType)]


def _all_in(code: CodeType) -> Iterator[CodeType]:
    for each in _inner(code):
        yield each
        yield from _all_in(each)


def _constant(value: object) -> object:
    if isinstance(value, CodeType):
        return _behaviour(value) if value.co_name in _COMPREHENSIONS else value.co_name
    return value if isinstance(value, frozenset) else repr(value)


def _behaviour(code: CodeType) -> object:
    """What it does itself, whatever its lines and the functions that it defines."""
    names = (code.co_name, code.co_names, code.co_varnames, code.co_freevars)
    return (code.co_code, names, tuple(map(_constant, code.co_consts)))


def _interface(code: CodeType) -> object:
    arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return (arguments, code.co_flags & (_KIND | _STARS))


def _successors(old: CodeType, new: CodeType) -> Iterator[tuple[CodeType, CodeType | None]]:
    """Pairs the code inside the two. None stands for a function that has gone or cannot be told from others."""
    same_order = _behaviour(old) == _behaviour(new)
    for name in {each.co_name for each in _inner(old)}:
        olds, news = ([each for each in _inner(code) if each.co_name == name] for code in (old, new))
        by_position = len(olds) == len(news) and (same_order or name != "<lambda>")
        for index, each in enumerate(olds):
            alike = (other for other in news if _behaviour(other) == _behaviour(each))
            successor = next(iter(news[index:]) if by_position else alike, None)
            yield each, successor
            yield from _successors(each, successor) if successor else ((inner, None) for inner in _all_in(each))


def replacements(old: CodeType, new: CodeType, live: list[FunctionType]) -> Iterator[tuple[FunctionType, CodeType]]:
    """For all functions, so that those which only moved get their new lines too."""
    table: dict[object, CodeType | None] = {}
    for before, after in _successors(old, new):
        table[before.co_firstlineno, _behaviour(before)] = after
        # For a closure that a frame from before an earlier reload made, and for code that a debugger has rewritten.
        table.setdefault(_behaviour(before), after)
        table.setdefault((before.co_firstlineno, before.co_name), after)
    for function in live:
        code = function.__code__
        keys = ((code.co_firstlineno, _behaviour(code)), _behaviour(code), (code.co_firstlineno, code.co_name))
        key = next((each for each in keys if each in table), None)
        if key is None:
            continue
        after, name = table[key], function.__qualname__.replace(".<locals>", "")
        if after is None:
            raise Refusal(None, f"{name} is in use, and was removed or changed along with the function around it")
        if after.co_freevars != code.co_freevars:
            raise Refusal(after.co_firstlineno, f"{name} now uses super() or outer variables differently")
        if _interface(after) != _interface(code):
            raise Refusal(after.co_firstlineno, f"{name} changed its arguments, or whether it yields")
        yield function, after


def check_not_running(old: CodeType, new: CodeType, running: list[CodeType]) -> None:
    """A call that has begun keeps its old code."""
    gone = {_behaviour(each) for each in _all_in(old)} - {_behaviour(each) for each in _all_in(new)}
    for code in running:
        if _behaviour(code) in gone:
            line = next((each.co_firstlineno for each in _all_in(new) if each.co_name == code.co_name), None)
            raise Refusal(line, f"{code.co_name} is running, and would go on with its old code")
