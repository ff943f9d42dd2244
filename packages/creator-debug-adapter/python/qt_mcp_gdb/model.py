"""What decoders take and give."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Callable, NamedTuple

import gdb

from .memory import aligned, require, until_next_library, word

TEXT_LIMIT = 2000
"""Characters of a string that are read."""

LARGEST_COUNT = 2**36

quoted = json.JSONEncoder(ensure_ascii=False).encode


class Shape:
    """A type. What a QVariant holds is known by name alone, and need not be in the debug information."""

    def __init__(
        self, name: str, size: int, alignment: int, kind: gdb.Type | None = None, arguments: tuple[Shape, ...] = ()
    ) -> None:
        self.name = name
        self.size = size
        self.alignment = alignment
        self.type = kind
        self.code: int | None = None
        """What kind of type it is, behind any typedef."""
        self._arguments = dict(enumerate(arguments))

    def argument(self, index: int) -> Shape:
        if index not in self._arguments and self.type is not None:
            self._arguments[index] = shape_of(bare(self.type).template_argument(index))
        return self._arguments[index]

    @cached_property
    def declared_name(self) -> str:
        return self.name if self.type is None else str(self.type)

    @cached_property
    def is_const(self) -> bool:
        kind = None if self.type is None else self.type.strip_typedefs()
        return kind is None or kind == kind.const()

    @cached_property
    def pointer(self) -> gdb.Type | None:
        return None if self.type is None else self.type.pointer()


def bare(kind: gdb.Type) -> gdb.Type:
    return kind.strip_typedefs().unqualified()


def shape_of(kind: gdb.Type | gdb.Value) -> Shape:
    if isinstance(kind, gdb.Value):
        raise TypeError("The template argument is not a type.")
    plain = bare(kind)
    shape = Shape(plain.name or str(plain), kind.sizeof, kind.alignof or 1, kind)
    shape.code = plain.code
    return shape


@until_next_library
def builtin_shape(name: str) -> Shape:
    return shape_of(gdb.lookup_type(name))


class Node(NamedTuple):
    """One value of the target: gdb's, or else a place in memory."""

    shape: Shape
    address: int | None
    value: gdb.Value | None


def node_of(value: gdb.Value) -> Node:
    address = value.address
    return Node(shape_of(value.type), None if address is None else int(address), value)


def node_at(shape: Shape, address: int) -> Node:
    value = None if shape.pointer is None else gdb.Value(address).cast(shape.pointer).dereference()
    return Node(shape, address, value)


class Child(NamedTuple):
    key: str
    """Its part of the iname."""
    node: Node
    label: Node | None = None
    """A map's key, whose value becomes the name."""
    name: str | None = None


def no_children(_offset: int) -> Iterable[Child]:
    return ()


class View(NamedTuple):
    """How a value reads."""

    value: str
    display: str | None = None
    """Without one, the first children are shown between `brackets`, or else the value."""
    size: int = 0
    children: Callable[[int], Iterable[Child]] = no_children
    """The children from an offset on, made as they are asked for."""
    brackets: str = ""
    indexed: bool = False
    data: bytes | None = None
    """The bytes of an 8-bit string, for other encodings."""
    note: str | None = None


Decoder = Callable[[Shape, int], View]


def text_view(text: str, length: int, data: bytes | None = None) -> View:
    note = f"Only the first {TEXT_LIMIT} of {length} characters." if length > TEXT_LIMIT else None
    return View(text, quoted(text), data=data, note=note)


def bytes_view(data: bytes, length: int) -> View:
    return text_view(data.decode("utf-8", "backslashreplace"), length, data)


def record_view(value: str, children: list[Child], brackets: str = "") -> View:
    return View(value, None, len(children), lambda offset: children[offset:], brackets)


def items_view(count: int, children: Callable[[int], Iterable[Child]], brackets: str) -> View:
    require(0 <= count <= LARGEST_COUNT)
    return View(f"<{count} item{'' if count == 1 else 's'}>", None, count, children, brackets, indexed=True)


def indexed_view(element: Shape, count: int, address_of: Callable[[int], int]) -> View:
    def children(offset: int) -> Iterator[Child]:
        return (Child(str(index), node_at(element, address_of(index))) for index in range(offset, count))

    return items_view(count, children, "[]")


def array_view(element: Shape, count: int, start: int) -> View:
    return indexed_view(element, count, lambda index: start + index * element.size)


def linked_view(key: Shape, mapped: Shape | None, count: int, walk: Callable[[], Iterator[int]]) -> View:
    """A container that must be walked. `walk` gives the address of each key, which its value follows."""

    def children(offset: int) -> Iterator[Child]:
        for index, address in enumerate(islice(walk(), offset, count), offset):
            if mapped is None:
                yield Child(str(index), node_at(key, address))
            else:
                yield Child(
                    str(index), node_at(mapped, aligned(address + key.size, mapped.alignment)), node_at(key, address)
                )

    return items_view(count, children, "[]" if mapped is None else "{}")


def entry_alignment(key: Shape, mapped: Shape | None) -> int:
    return max(key.alignment, mapped.alignment if mapped else 1)


def in_order(root: int, left_index: int, right_index: int) -> Iterator[int]:
    """The nodes of a binary tree from its root, by the words that hold the two branches."""
    path: list[int] = []
    node = root
    while node or path:
        while node:
            require(len(path) < 128)
            path.append(node)
            node = word(node, left_index)
        node = path.pop()
        yield node
        node = word(node, right_index)
