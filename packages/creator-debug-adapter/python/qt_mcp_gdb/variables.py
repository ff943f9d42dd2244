"""The variables of the selected frame, addressed by inames such as local.map.0."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import gdb

from .footprint import Footprint, lose_track, traced
from .guards import Refusal, evaluate, reading_only
from .memory import c_string, read, until_next_library
from .model import TEXT_LIMIT, Child, Node, View, bare, node_of, quoted
from .views import UNDECODABLE, brief, display_of, followed, view_of

LISTED_CHARACTERS = 200
"""Of a value among others. On its own it has all that was read."""

INTEGERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM, gdb.TYPE_CODE_PTR)
ENCODINGS = {5: "latin-1", 7: "utf-8"}
BASES = {23: "#x", 24: "#b", 25: "#o"}
ARRAY_OF_TEN = 12
DECIMAL = 22

Description = dict[str, object]


class Listed(NamedTuple):
    """A local as it was last decoded. A step changes few of them, and comparing bytes is quicker than decoding."""

    type: gdb.Type
    address: int
    footprint: Footprint
    description: Description


@until_next_library
def last_listed() -> dict[str, Listed]:
    return {}


def local_symbols(frame: gdb.Frame) -> Iterator[tuple[str, gdb.Symbol]]:
    """Innermost first. One that another hides gets a suffix."""
    try:
        block: gdb.Block | None = frame.block()
    except RuntimeError:
        return
    seen: dict[str, int] = {}
    while block is not None and not block.is_static and not block.is_global:
        for symbol in block:
            name = symbol.name
            if (symbol.is_variable or symbol.is_argument) and not name.startswith("__"):
                hiding = seen[name] = seen.get(name, -1) + 1
                yield (f"{name}@{hiding}" if hiding else name), symbol
        block = None if block.function else block.superblock


def is_editable(node: Node) -> bool:
    if node.value is None or node.shape.code not in (*INTEGERS, gdb.TYPE_CODE_FLT):
        return False
    return node.address is not None and not node.shape.is_const and not node.value.is_optimized_out


class Scope:
    def __init__(self, watches: dict[str, dict[str, str]], formats: dict[str, int]) -> None:
        self.watches = watches
        self.formats = formats
        self.frame = gdb.selected_frame()

    def variables(self, include_watchers: bool) -> list[Description]:
        line = self.frame.find_sal().line
        earlier = last_listed().copy()
        last_listed().clear()
        found = []
        for key, symbol in local_symbols(self.frame):
            iname = f"local.{key}"
            description = self.describe_local(iname, symbol, earlier.get(iname))
            if symbol.line >= line > 0 and not symbol.is_argument and symbol.needs_frame:
                description = {**description, "note": "Declared on this line or later, so it may not be initialised."}
            found.append(description)
        for iname, watch in self.watches.items() if include_watchers else ():
            found.append(self.describe_root(iname, watch["name"], watch["expression"]))
        return found

    def variable(self, iname: str, offset: int, limit: int) -> Description:
        name, node = self.find(iname)
        view = self.view(iname, node)
        try:
            page = list(islice(view.children(offset), limit)) if offset < view.size else []
        except UNDECODABLE:
            raise Refusal("INVALID_STATE", f"{iname} is damaged or being changed, so it cannot be walked.") from None
        children = [self.describe(f"{iname}.{child.key}", name_of(child, view), child.node) for child in page]
        return {**self.describe(iname, name, node, TEXT_LIMIT * 8), "child_count": view.size, "children": children}

    def evaluate(self, expression: str) -> Description:
        value = evaluate(expression)
        if value.is_lazy and bare(value.type).code in (*INTEGERS, gdb.TYPE_CODE_FLT):
            value.fetch_lazy()
        return self.describe("", "", node_of(value), TEXT_LIMIT * 8)

    def assign(self, iname: str, text: str) -> None:
        with reading_only():
            target = followed(self.find(iname)[1])
            if target.value is None or not is_editable(target):
                message = f"{iname} cannot be written: only numbers, enums and pointers in memory that are not const."
                raise Refusal("UNSUPPORTED", message)
            source = evaluate(text)
            if bare(source.type).code not in (*INTEGERS, gdb.TYPE_CODE_FLT):
                raise gdb.error(f"{text} is a {source.type}, and {iname} is a {target.value.type}.")
            source.fetch_lazy()
        if hasattr(target.value, "assign"):
            target.value.assign(source)
            return
        gdb.set_convenience_variable("qt_mcp_target", target.value.address)
        gdb.set_convenience_variable("qt_mcp_source", source)
        gdb.parse_and_eval("*$qt_mcp_target = $qt_mcp_source")

    def find(self, iname: str) -> tuple[str, Node]:
        scope, _, rest = iname.partition(".")
        key, *path = rest.split(".")
        watch = self.watches.get(f"{scope}.{key}")
        symbols = dict(local_symbols(self.frame))
        if watch is not None:
            name, node = watch["name"], self.root(watch["expression"])
        elif scope == "local" and key in symbols:
            name, node = symbols[key].name, self.root(symbols[key])
        else:
            known = ", ".join([*(f"local.{name}" for name in symbols), *self.watches][:30]) or "none"
            raise Refusal("NOT_FOUND", f"There is no variable {scope}.{key} in this frame. There are: {known}.")
        walked = f"{scope}.{key}"
        for key in path:
            view = self.view(walked, node)
            start = int(key) if view.indexed and key.isascii() and key.isdigit() else 0
            candidates = islice(view.children(start), 1 if view.indexed else None) if start < view.size else ()
            child = next((child for child in candidates if child.key == key), None)
            if child is None:
                raise Refusal("NOT_FOUND", f"{walked} has no child {key}. debugger_get_variable lists its {view.size}.")
            name, node, walked = name_of(child, view), child.node, f"{walked}.{key}"
        return name, node

    def root(self, source: gdb.Symbol | str) -> Node:
        return node_of(evaluate(source) if isinstance(source, str) else source.value(self.frame))

    def describe_local(self, iname: str, symbol: gdb.Symbol, earlier: Listed | None) -> Description:
        try:
            value = symbol.value(self.frame)
            # That of a reference is the address of what it refers to.
            address = None if iname in self.formats else value.address
        except gdb.error:
            address = None
        if address is None:
            return self.describe_root(iname, symbol.name, symbol)
        if (
            earlier
            and earlier.address == int(address)
            and earlier.type == value.type
            and earlier.footprint.is_unchanged()
        ):
            last_listed()[iname] = earlier
            return earlier.description
        description, footprint = traced(lambda: self.describe_root(iname, symbol.name, symbol))
        if footprint is not None:
            last_listed()[iname] = Listed(value.type, int(address), footprint, description)
        return description

    def describe_root(self, iname: str, name: str, source: gdb.Symbol | str) -> Description:
        try:
            return self.describe(iname, name, self.root(source))
        except (gdb.error, gdb.GdbError, Refusal) as error:
            lose_track()
            blank = dict.fromkeys(("value", "display_value"), "<not available>")
            flags = dict.fromkeys(("value_editable", "has_children"), False)
            return {"iname": iname, "name": name, **blank, "type": "", **flags, "note": str(error)}

    def view(self, iname: str, node: Node) -> View:
        view, code = view_of(node), self.formats.get(iname, 0)
        try:
            return formatted(view, followed(node), code) if code else view
        except UNDECODABLE:
            return view._replace(note="The display format cannot be applied to it.")

    def describe(self, iname: str, name: str, node: Node, limit: int = LISTED_CHARACTERS) -> Description:
        view = self.view(iname, node)
        display = display_of(view)
        note = "Cut: debugger_get_variable has more of it." if len(view.value) > limit else view.note
        try:
            target = followed(node)
            editable = view.value != "<unreadable>" and is_editable(target)
        except gdb.error:
            target, editable = node, False
        description = {
            "iname": iname,
            "name": name,
            "value": view.value[:limit],
            "display_value": display if len(display) <= 2 * limit else f"{display[: 2 * limit]}…",
            "type": node.shape.declared_name[:LISTED_CHARACTERS],
            "address": None if target.address is None else hex(target.address),
            "value_editable": editable,
            "has_children": view.size > 0,
            "note": note,
        }
        return {field: content for field, content in description.items() if content is not None}


last_sent: list[Description] = []


def without_repeats(listing: list[Description]) -> list[Description | None]:
    """The server keeps the listing before, so what has stayed in its place is left to it."""
    earlier = dict(enumerate(last_sent))
    last_sent[:] = listing
    return [None if description is earlier.get(index) else description for index, description in enumerate(listing)]


def answer_about_variables(request: dict[str, Any]) -> object:
    method, scope = request["method"], Scope(request["watches"], request["formats"])
    if method == "assign":
        scope.assign(request["iname"], request["value"])
        return None
    with reading_only() if method == "evaluate" or scope.watches else contextlib.nullcontext():
        if method == "variable":
            return scope.variable(request["iname"], request["offset"], request["limit"])
        if method == "evaluate":
            return scope.evaluate(request["expression"])
        listing = scope.variables(request["include_watchers"])
    return without_repeats(listing)


def name_of(child: Child, parent: View) -> str:
    if child.label is not None:
        return f"[{brief(child.label)}]"
    return child.name or (f"[{child.key}]" if parent.indexed else child.key)


def formatted(view: View, node: Node, code: int) -> View:
    value = node.value
    kind = None if value is None else bare(value.type).code
    if code in ENCODINGS:
        data = c_string(int(value), TEXT_LIMIT) if value is not None and kind == gdb.TYPE_CODE_PTR else view.data
        if data is not None:
            return view._replace(display=quoted(data.decode(ENCODINGS[code], "replace")))
    elif code == ARRAY_OF_TEN:
        if value is not None and kind == gdb.TYPE_CODE_PTR:
            element = bare(value.type).target()
            read(int(value), 1)
            items = view_of(node_of(value.dereference().cast(element.array(9))))
            return items._replace(value=view.value, display=display_of(items))
    elif value is not None and kind in INTEGERS:
        number = int(value)
        return view._replace(
            display=str(number) if code == DECIMAL else format(number % 256**value.type.sizeof, BASES[code])
        )
    raise TypeError
