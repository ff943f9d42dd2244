"""Qt's JSON types, which keep their content in the containers of QCborValue since Qt 5.15."""

from __future__ import annotations

import struct
from collections.abc import Iterator

from .memory import read, require, unpack, utf16, word, word_size
from .model import TEXT_LIMIT, Child, Decoder, Node, Shape, View, bytes_view, items_view, text_view
from .qt_containers import array_data, check_references, is_qt5, qt_shape

ELEMENT = "QJsonValueRef"
ELEMENT_BYTES = 16
INTEGER, STRING, ARRAY, MAP, DOUBLE = 0, 0x60, 0x80, 0xA0, 0x202
CONSTANTS = {0x114: "false", 0x115: "true", 0x116: "null", 0x117: "undefined"}
HAS_BYTES, IS_UTF16 = 2, 4


class ElementShape(Shape):
    """An element's text is in the container that holds it."""

    def __init__(self, container: int) -> None:
        super().__init__(ELEMENT, ELEMENT_BYTES, 8)
        self.container = container


def byte_data_of(container: int) -> int:
    """After the reference count and the number of bytes in use."""
    return container + (8 if is_qt5() else 2 * word_size())


def elements_of(container: int) -> tuple[int, int]:
    if container == 0:
        return 0, 0
    check_references(container)
    return array_data(byte_data_of(container) + qt_shape("QByteArray").size, ELEMENT_BYTES)


def collection(container: int, is_map: bool) -> View:
    start, count = elements_of(container)
    shape, width = ElementShape(container), 2 if is_map else 1
    require(count % width == 0)

    def children(offset: int) -> Iterator[Child]:
        for index in range(offset, count // width):
            nodes = [Node(shape, start + (index * width + part) * ELEMENT_BYTES, None) for part in range(width)]
            yield Child(str(index), nodes[-1], nodes[0] if is_map else None)

    return items_view(count // width, children, "{}" if is_map else "[]")


def text(container: int, element: int) -> View:
    offset, _, flags = unpack("qiI", element)
    if not flags & HAS_BYTES:
        return text_view("", 0)
    header = "i" if is_qt5() else "n"
    start = array_data(byte_data_of(container), 1)[0] + offset
    length = unpack(header, start)[0]
    require(length >= 0)
    start += 4 if is_qt5() else word_size()
    if flags & IS_UTF16:
        return text_view(utf16(start, min(length // 2, TEXT_LIMIT)), length // 2)
    return bytes_view(read(start, min(length, TEXT_LIMIT)), length)


def scalar(kind: int, number: int) -> View:
    if kind == DOUBLE:
        return View(repr(struct.unpack("d", struct.pack("q", number))[0]))
    require(kind == INTEGER or kind in CONSTANTS)
    return View(CONSTANTS.get(kind, str(number)))


def element(shape: Shape, address: int) -> View:
    if not isinstance(shape, ElementShape):
        raise TypeError
    number, kind = unpack("qi", address)
    if kind in (ARRAY, MAP):
        return collection(word(address), kind == MAP)
    return text(shape.container, address) if kind == STRING else scalar(kind, number)


def value(_shape: Shape, address: int) -> View:
    number, container, kind = unpack("qPi", address)
    if kind in (ARRAY, MAP):
        return collection(container, kind == MAP)
    if kind != STRING:
        return scalar(kind, number)
    start, count = elements_of(container)
    require(container == 0 or 0 <= number < count)
    return text(container, start + number * ELEMENT_BYTES) if container else text_view("", 0)


def object_or_array(shape: Shape, address: int) -> View:
    # Qt 5.15 keeps the place of a pointer that it no longer uses.
    return collection(word(address, 1 if is_qt5() else 0), shape.name == "QJsonObject")


def document(shape: Shape, address: int) -> View:
    return value(shape, word(address)) if word(address) else View("null")


DECODERS: dict[str, Decoder] = {
    ELEMENT: element,
    "QJsonValue": value,
    "QJsonObject": object_or_array,
    "QJsonArray": object_or_array,
    "QJsonDocument": document,
}
