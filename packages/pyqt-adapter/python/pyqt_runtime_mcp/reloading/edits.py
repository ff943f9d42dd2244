"""Compares two versions of a module, of which only the bodies of functions may differ."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator
from itertools import zip_longest
from typing import Union

_Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Refusal(Exception):
    """An edit that cannot be applied safely."""

    def __init__(self, line: int | None, reason: str) -> None:
        super().__init__(reason)
        self.line = line


def _functions(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, _Function]]:
    """Those that are inside no other function, with their dotted names."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, _FUNCTIONS):
            yield prefix + child.name, child
        else:
            yield from _functions(child, f"{prefix}{child.name}." if isinstance(child, ast.ClassDef) else prefix)


def _without_bodies(module: ast.Module) -> ast.Module:
    outline = copy.deepcopy(module)
    for _, function in _functions(outline):
        function.body = []
    return outline


def _names(statements: list[ast.stmt]) -> set[str]:
    return {each.name for each in statements if isinstance(each, (ast.ClassDef, *_FUNCTIONS))}


def _compare(old: list[ast.stmt], new: list[ast.stmt], place: str) -> None:
    for before, after in zip_longest(old, new):
        if before and after and ast.dump(before) == ast.dump(after):
            continue
        line = after.lineno if after else None
        if isinstance(after, (ast.ClassDef, *_FUNCTIONS)) and after.name not in _names(old):
            raise Refusal(line, f"The {'class' if isinstance(after, ast.ClassDef) else 'function'} {after.name} is new")
        if isinstance(before, (ast.ClassDef, *_FUNCTIONS)) and before.name not in _names(new):
            raise Refusal(line, f"{before.name} was removed")
        if isinstance(before, ast.ClassDef) and isinstance(after, ast.ClassDef) and before.name == after.name:
            _compare(before.body, after.body, f"Code in the body of the class {after.name}")
            raise Refusal(line, f"The bases or decorators of {after.name} changed")
        if isinstance(before, _FUNCTIONS) and isinstance(after, _FUNCTIONS) and before.name == after.name:
            raise Refusal(line, f"The signature or decorators of {after.name} changed")
        raise Refusal(line, f"{place} changed, and has already run")


def edited_functions(old: ast.Module, new: ast.Module) -> list[tuple[str, _Function]]:
    """As they are in `new`. Raises a `Refusal` if anything else differs."""
    _compare(_without_bodies(old).body, _without_bodies(new).body, "Module-level code")
    pairs = zip(_functions(old), _functions(new))
    return [(name, after) for (_, before), (name, after) in pairs if ast.dump(before) != ast.dump(after)]
