"""Expressions that only read, which is decided on their syntax tree."""

from __future__ import annotations

import ast
import operator
from collections import defaultdict
from collections.abc import Iterator
from types import FrameType
from typing import Any

from ..errors import BridgeError
from . import deadline

_LARGEST_RESULT = 10_000_000
"""Bits of a number, or items of a sequence. One operator holds the GIL to its end, so no deadline could stop it."""

_CALLS = (ast.Call, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Starred, ast.Lambda)
_NEVER = (ast.NamedExpr, ast.Await, ast.Yield, ast.YieldFrom)
_WRITES = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Delete, ast.Import, ast.ImportFrom)
_GROWING = {ast.Pow: "pow", ast.Mult: "mul", ast.LShift: "lshift"}
_HELPER = "__qt_mcp_apply__"


def _size_of_result(name: str, left: Any, right: Any) -> int:
    if name == "mul" and isinstance(left, int):
        left, right = right, left
    if not isinstance(right, int):
        return 0
    if name == "mul":
        return len(left) * right if isinstance(left, (str, bytes, bytearray, list, tuple)) else 0
    if not isinstance(left, int) or left in (-1, 0) or (name, left) == ("pow", 1):
        return 0
    return left.bit_length() * right if name == "pow" else right


def _apply(name: str, left: Any, right: Any = None) -> Any:
    """The operators that could change their operand or take for ever."""
    if name == "searched":
        if isinstance(left, Iterator):
            raise TypeError("searching an iterator would use it up")
        return left
    if name == "getitem" and isinstance(left, defaultdict) and right not in left:
        raise KeyError(right)
    if name != "getitem" and _size_of_result(name, left, right) > _LARGEST_RESULT:
        raise OverflowError("the result would be too large")
    return getattr(operator, name)(left, right)


class _Guard(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        name = _GROWING.get(type(node.op))
        return _applied(name, node.left, node.right) if name else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        is_slice = any(isinstance(part, ast.Slice) for part in ast.walk(node.slice))
        return node if is_slice else _applied("getitem", node.value, node.slice)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        for index, comparison in enumerate(node.ops):
            if isinstance(comparison, (ast.In, ast.NotIn)):
                node.comparators[index] = _applied("searched", node.comparators[index])
        return node


def _applied(name: str, *operands: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(_HELPER, ast.Load()), [ast.Constant(name), *operands], [])


def _parse(text: str) -> ast.expr:
    try:
        statements = ast.parse(text.strip()).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise BridgeError("INVALID_ARGUMENT", f"{text} is not valid Python: {getattr(error, 'msg', error)}.") from None
    if any(isinstance(node, (*_WRITES, *_NEVER)) for each in statements for node in ast.walk(each)):
        message = f"{text} would change the application. Compare with ==, or write with debugger_set_variable."
        raise BridgeError("PERMISSION_DENIED", message)
    if len(statements) != 1 or not isinstance(statements[0], ast.Expr):
        raise BridgeError("INVALID_ARGUMENT", f"{text} is not one Python expression.")
    return statements[0].value


class Expression:
    def __init__(self, text: str, allow_calls: bool) -> None:
        self.text = text
        tree = _parse(text)
        if not allow_calls and any(isinstance(node, _CALLS) for node in ast.walk(tree)):
            raise BridgeError(
                "PERMISSION_DENIED",
                f"{text} calls or iterates, which needs a server started with --allow-inferior-calls. "
                "debugger_get_variable shows a container's length and items without a call.",
            )
        self._names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        try:
            guarded = ast.fix_missing_locations(ast.Expression(_Guard().visit(tree)))
            self._code = compile(guarded, "<expression>", "eval", dont_inherit=True)
        except (SyntaxError, RecursionError) as error:
            raise BridgeError("INVALID_ARGUMENT", f"{text} is not valid Python: {error}.") from None

    def evaluate(self, frame: FrameType) -> Any:
        return deadline.run(self.text, lambda: self._run(frame))

    def holds(self, frame: FrameType) -> bool:
        return deadline.run(self.text, lambda: bool(self._run(frame)))

    def _run(self, frame: FrameType) -> Any:
        # One namespace, since a comprehension would not see separate locals.
        scopes = frame.f_globals, frame.f_locals
        namespace = {name: scope[name] for scope in scopes for name in self._names if name in scope}
        return eval(self._code, {**namespace, _HELPER: _apply})
