"""Turns any value into a view: by a decoder where one knows the type, else by the type's own fields."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator
from itertools import islice

import gdb

from . import qt_containers, qt_json, qt_scalars, qt_values, standard
from .footprint import lose_track, note_value
from .memory import BadLayout, c_string, dynamic_class, is_readable, require, word, word_size
from .model import (
    TEXT_LIMIT,
    Child,
    Decoder,
    Node,
    Shape,
    View,
    bare,
    bytes_view,
    items_view,
    node_at,
    node_of,
    record_view,
)

UNDECODABLE = (BadLayout, gdb.error, RuntimeError, TypeError, ArithmeticError)
RAW = "Shown raw: it is not initialised, or its layout is unknown."
RECORDS = (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)
REFERENCES = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
SMART_POINTERS = {
    "std::unique_ptr": 1,
    "std::shared_ptr": 2,
    "QSharedPointer": 2,
    "QScopedPointer": 1,
    "QSharedDataPointer": 1,
    "QExplicitlySharedDataPointer": 1,
}
"""By their size in words. The first is the pointer."""
POINTEE = "*"
"""In place of brackets: the value is an address, and its one child is shown after it."""
PREVIEW_CHILDREN = 5
PREVIEW_CHARACTERS = 60


def view_of(node: Node) -> View:
    try:
        return decode(followed(node))
    except UNDECODABLE as error:
        lose_track()
        return View("<unreadable>", note=str(error) or "It is not initialised, or its layout is unknown.")


def followed(node: Node) -> Node:
    """What a reference refers to."""
    if node.value is None or node.shape.code not in REFERENCES:
        return node
    return node_of(node.value.referenced_value())


def decode(node: Node) -> View:
    shape, address, value = node
    decoder = decoder_for(shape.name)
    if address is None or decoder is None:
        return (
            View(f"<{shape.name}>", note="The program's debug information lacks this type.")
            if value is None
            else plain(value, shape.code)
        )
    try:
        view = decoder(shape, address)
        next(iter(view.children(0)), None)
        return view
    except UNDECODABLE:
        if value is None:
            raise
        return plain(value, shape.code)._replace(note=RAW, brackets="")


@functools.cache
def decoder_for(name: str) -> Decoder | None:
    template = name.partition("<")[0]
    # A nested type, such as a container's iterator, is not the container.
    is_whole = template == name or (name.endswith(">") and not has_nested_name(name))
    return DECODERS.get(template) if is_whole else None


def has_nested_name(name: str) -> bool:
    depth = 0
    for character in name[:-1]:
        depth += {"<": 1, ">": -1}.get(character, 0)
        if character == ">" and depth == 0:
            return True
    return False


def variant(_shape: Shape, address: int) -> View:
    content = qt_values.variant_content(address)
    if content is None:
        return View("<invalid>")
    view = view_of(content)
    return view._replace(display=f"({content.shape.name}) {display_of(view)}")


def plain(value: gdb.Value, code: int | None) -> View:
    if code in RECORDS:
        return record(value)
    if code == gdb.TYPE_CODE_ARRAY:
        return array(value)
    if value.is_optimized_out:
        lose_track()
        return View("<optimized out>")
    value.fetch_lazy()
    note_value(value)
    return pointer(value) if code == gdb.TYPE_CODE_PTR else View(str(value))


def is_character(kind: gdb.Type) -> bool:
    """uint8_t is a number, although it is another name for a character."""
    return bare(kind).name in ("char", "signed char", "unsigned char", "char8_t") and "int8" not in str(kind)


def pointer(value: gdb.Value) -> View:
    address, target = int(value), bare(value.type).target()
    if address == 0 or bare(target).code == gdb.TYPE_CODE_VOID:
        return View(hex(address))
    if bare(target).code == gdb.TYPE_CODE_FUNC:
        return View(hex(address), str(value))
    if not is_readable(address):
        return View(hex(address), note="What it points to cannot be read.")
    pointee = value.dereference()
    if is_character(target):
        data = c_string(address, TEXT_LIMIT + 1)
        note = f"Only the first {TEXT_LIMIT} characters." if len(data) > TEXT_LIMIT else None
        return bytes_view(data[:TEXT_LIMIT], 0)._replace(note=note)
    if bare(target).code not in RECORDS:
        return record_view(hex(address), [Child("*", node_of(pointee))])
    if may_be_object(target) and qt_values.is_object(address):
        return object_at(address)
    lose_track()
    with contextlib.suppress(gdb.error):
        derived = value.cast(value.dynamic_type).dereference()
        pointee = derived if bare(derived.type).fields() else pointee
    view = view_of(node_of(pointee))
    summary = "" if view.value == "{...}" else f" {view.display or view.value}"
    return view._replace(value=hex(address), display=hex(address) + summary, data=None)


def smart_pointer(shape: Shape, address: int) -> View:
    require(shape.size == SMART_POINTERS[shape.name.partition("<")[0]] * word_size())
    element, target = shape.argument(0), word(address)
    if target == 0 or element.type is None or bare(element.type).code in (gdb.TYPE_CODE_VOID, gdb.TYPE_CODE_ARRAY):
        return View(hex(target))
    # The preview is made when it is asked for, so pointers that form a ring do not lead on for ever.
    return record_view(hex(target), [Child("*", node_at(element, target))], POINTEE)


def object_at(address: int) -> View:
    """A pointer's QObject as its own class, which gdb cannot find out from a base that has no debug information."""
    try:
        own = members(gdb.Value(address).cast(gdb.lookup_type(dynamic_class(address)).pointer()).dereference())
    except gdb.error:
        own = []
    view = qt_values.object_view(address, own)
    return view._replace(value=hex(address), display=f"{hex(address)} {view.value}")


def object_pointer(_shape: Shape, address: int) -> View:
    return object_at(word(address)) if word(address) else View("0x0")


def array(value: gdb.Value) -> View:
    low, high = bare(value.type).range()
    count = max(0, high - low + 1)

    def children(offset: int) -> Iterator[Child]:
        return (Child(str(index), node_of(value[low + index])) for index in range(offset, count))

    view = items_view(count, children, "[]")
    if not is_character(bare(value.type).target()) or count == 0:
        return view
    lose_track()
    length = min(count, TEXT_LIMIT)
    data = value.string("latin-1", length=length).encode("latin-1").partition(b"\0")[0]
    text = bytes_view(data, count if len(data) == length else 0)
    return text._replace(size=count, children=children, indexed=True)


def members(value: gdb.Value) -> list[Child]:
    children = []
    for index, field in enumerate(bare(value.type).fields()):
        # A static member has no position.
        if field.artificial or not hasattr(field, "bitpos") or field.type is None:
            continue
        if not field.is_base_class:
            children.append(Child(field.name or f"#{index}", node_of(value[field])))
        elif bare(field.type).fields():
            children.append(Child(f"@{index + 1}", node_of(value.cast(field.type)), name=f"[{field.name}]"))
    return children


def may_be_object(kind: gdb.Type) -> bool:
    """Without Qt's debug information its classes have no fields, so the bases of any of them are unknown."""
    fields = bare(kind).fields()
    if bare(kind).name == "QObject" or (not fields and (bare(kind).name or "").startswith("Q")):
        return True
    return bool(fields) and fields[0].is_base_class and fields[0].type is not None and may_be_object(fields[0].type)


def record(value: gdb.Value) -> View:
    children = members(value)
    if value.address is not None and may_be_object(value.type) and qt_values.is_object(int(value.address)):
        with contextlib.suppress(*UNDECODABLE):
            return qt_values.object_view(int(value.address), children)
    lose_track()
    return record_view("{...}", children, "{}")


def brief(node: Node) -> str:
    view = view_of(node)
    text = view.display or view.value
    return text if len(text) <= PREVIEW_CHARACTERS else f"{text[:PREVIEW_CHARACTERS]}…"


_previewing = False


def display_of(view: View) -> str:
    """The value for a reader, with a container's first children. Those are not previewed in turn."""
    global _previewing
    if view.display is not None or not view.brackets or _previewing:
        return view.display or view.value
    prefix = ""
    if view.brackets == POINTEE:
        prefix, view = f"{view.value} ", view_of(next(iter(view.children(0))).node)
        if view.display is not None or view.brackets in ("", POINTEE):
            return prefix + (view.display or view.value)
    _previewing = True
    try:
        parts = [label_of(child, view) + brief(child.node) for child in islice(view.children(0), PREVIEW_CHILDREN)]
    except UNDECODABLE:
        return view.value
    finally:
        _previewing = False
    if view.size > len(parts):
        parts.append(f"… {view.size - len(parts)} more")
    return f"{prefix}{view.brackets[0]}{', '.join(parts)}{view.brackets[1]}"


def label_of(child: Child, parent: View) -> str:
    if child.label is not None:
        return f"{brief(child.label)}: "
    return "" if parent.indexed else f"{child.name or child.key} = "


DECODERS: dict[str, Decoder] = {
    **standard.DECODERS,
    **qt_containers.DECODERS,
    **qt_json.DECODERS,
    **qt_scalars.DECODERS,
    **qt_values.DECODERS,
    **dict.fromkeys(SMART_POINTERS, smart_pointer),
    "QVariant": variant,
    qt_values.OBJECT_POINTER: object_pointer,
}
