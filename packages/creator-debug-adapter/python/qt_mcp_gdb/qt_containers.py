"""Strings and containers of Qt 6 and Qt 5, by their layouts, which stay the same throughout a major version."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from .memory import (
    aligned,
    int32,
    is_readable,
    read,
    require,
    symbol_address,
    unpack,
    until_next_library,
    utf16,
    word,
    word_size,
)
from .model import (
    LARGEST_COUNT,
    TEXT_LIMIT,
    Child,
    Decoder,
    Shape,
    View,
    array_view,
    bare,
    bytes_view,
    entry_alignment,
    in_order,
    indexed_view,
    items_view,
    linked_view,
    node_at,
    text_view,
)
from .standard import tree_at

SPAN_SLOTS = 128
UNUSED_SLOT = 0xFF


@until_next_library
def hook_data(index: int) -> int:
    """A word of the table that Qt exports for debuggers: 2 is its version, 6 the revision of its private layouts."""
    table = symbol_address("qtHookData")
    return 0 if table is None else word(table, index)


def is_qt5() -> bool:
    return hook_data(2) >> 16 == 5


def check_references(header: int, count: int | None = None) -> None:
    require(header % 4 == 0 and -1 <= (int32(header) if count is None else count) < 2**26)


def array_data(address: int, element_size: int) -> tuple[int, int]:
    """The start and length of a QString, QByteArray, or contiguous list."""
    if is_qt5():
        header = word(address)
        check_references(header)
        length = int32(header + 4)
        start = header + unpack("n", header + aligned(12, word_size()))[0]
    else:
        header, start, length = unpack("PPn", address)
        if header:
            references, _, capacity = unpack("iin", header)
            check_references(header, references)
            require(length <= capacity and header < start <= header + 256 + capacity * element_size)
    require(length >= 0)
    if length:
        read(start + length * element_size - 1, 1)
    return start, length


def string_at(address: int) -> str:
    start, length = array_data(address, 2)
    return utf16(start, min(length, TEXT_LIMIT))


def string(_shape: Shape, address: int) -> View:
    start, length = array_data(address, 2)
    return text_view(utf16(start, min(length, TEXT_LIMIT)), length)


def string_view(shape: Shape, address: int) -> View:
    """The order of its two fields is to change in Qt 7, and its size was an int in Qt 5's QLatin1String."""
    fields = {field.name: field for field in ([] if shape.type is None else bare(shape.type).fields())}
    require("m_size" in fields and "m_data" in fields)
    size, data = fields["m_size"], fields["m_data"]
    length = unpack("i" if size.type and size.type.sizeof == 4 else "n", address + (size.bitpos or 0) // 8)[0]
    start = word(address + (data.bitpos or 0) // 8)
    require(0 <= length <= LARGEST_COUNT)
    if shape.name == "QStringView":
        return text_view(utf16(start, min(length, TEXT_LIMIT)), length)
    content = read(start, min(length, TEXT_LIMIT))
    return text_view(content.decode("latin-1"), length) if "Latin1" in shape.name else bytes_view(content, length)


def byte_array(_shape: Shape, address: int) -> View:
    start, length = array_data(address, 1)
    return bytes_view(read(start, min(length, TEXT_LIMIT)), length)


@until_next_library
def qt_shape(name: str, *arguments: Shape) -> Shape:
    """For Qt's own types where the debug information cannot be asked."""
    size = word_size() if is_qt5() else 3 * word_size()
    if name == "QVariant":
        return Shape(name, 16 if is_qt5() else 4 * word_size(), 8)
    full_name = f"{name}<{', '.join(argument.name for argument in arguments)}>" if arguments else name
    return Shape(full_name, size, word_size(), None, arguments)


def vector(shape: Shape, address: int) -> View:
    element = shape.argument(0)
    start, length = array_data(address, element.size)
    return array_view(element, length, start)


def is_stored_in_place(element: Shape, slot: int) -> bool:
    """Qt 5 keeps small types that are declared movable in the list's slots, which the debug information omits."""
    if element.size > word_size():
        return False
    if element.type is None or (bare(element.type).is_scalar and not bare(element.type).tag) or element.name[0] == "Q":
        return True
    return not is_readable(word(slot))


def qt_list(shape: Shape, address: int) -> View:
    if not is_qt5():
        return vector(shape, address)
    element, header = shape.argument(0), word(address)
    check_references(header)
    capacity, begin, end = unpack("iii", header + 4)
    require(0 <= begin <= end <= capacity)
    slots = header + 16 + begin * word_size()
    in_place = begin == end or is_stored_in_place(element, slots)
    return indexed_view(
        element, end - begin, lambda index: slots + index * word_size() if in_place else word(slots, index)
    )


def string_list(_shape: Shape, address: int) -> View:
    return qt_list(qt_shape("QList", qt_shape("QString")), address)


def qt_map(shape: Shape, address: int) -> View:
    key, mapped, header = shape.argument(0), shape.argument(1), word(address)
    if header == 0 and not is_qt5():
        return linked_view(key, mapped, 0, lambda: iter(()))
    check_references(header)
    if not is_qt5():
        return tree_at(header + word_size(), key, mapped)
    count, root = int32(header + 4), word(header + 8, 1)
    require(word(root) & ~3 == header + 8 if root else count == 0)
    payload = aligned(3 * word_size(), key.alignment)
    return linked_view(key, mapped, count, lambda: (node + payload for node in in_order(root, 1, 2)))


def hash_of_qt6(header: int, key: Shape, mapped: Shape | None) -> View:
    if header == 0:
        return linked_view(key, mapped, 0, lambda: iter(()))
    check_references(header)
    _, count, buckets, _, spans = unpack("5P", header)
    require(count <= buckets and buckets > 0 and buckets & (buckets - 1) == 0)
    end = aligned(key.size, mapped.alignment) + mapped.size if mapped else key.size
    entry_size = aligned(end, entry_alignment(key, mapped))

    def walk() -> Iterator[int]:
        for index in range(-(-buckets // SPAN_SLOTS)):
            span = spans + index * (SPAN_SLOTS + 2 * word_size())
            entries = word(span + SPAN_SLOTS)
            yield from (entries + slot * entry_size for slot in read(span, SPAN_SLOTS) if slot != UNUSED_SLOT)

    return linked_view(key, mapped, count, walk)


def hash_of_qt5(header: int, key: Shape, mapped: Shape | None) -> View:
    marker, buckets, _, count, _, _, bucket_count = unpack("PPiiiii", header)
    require(marker == 0 and bucket_count >= 0 and (count == 0 or bucket_count > 0))
    payload = aligned(word_size() + 4, key.alignment)

    def walk() -> Iterator[int]:
        for index in range(bucket_count):
            node = word(buckets, index)
            while node != header:
                yield node + payload
                node = word(node)

    return linked_view(key, mapped, count, walk)


def qt_hash(shape: Shape, address: int) -> View:
    mapped = None if shape.name.startswith("QSet") else shape.argument(1)
    return (hash_of_qt5 if is_qt5() else hash_of_qt6)(word(address), shape.argument(0), mapped)


def multi_hash(shape: Shape, address: int) -> View:
    """In Qt 6 it is a hash from each key to a chain of its values."""
    if is_qt5():
        return qt_hash(shape, address)
    key, mapped = shape.argument(0), shape.argument(1)
    header, count = unpack("Pn", address)
    chains = hash_of_qt6(header, key, Shape("chain", word_size(), word_size()))

    def entries() -> Iterator[Child]:
        for chain in chains.children(0):
            link = word(chain.node.address or 0)
            while link:
                yield Child("", node_at(mapped, link), chain.label)
                link = word(link + aligned(mapped.size, word_size()))

    def children(offset: int) -> Iterator[Child]:
        page = enumerate(islice(entries(), offset, count), offset)
        return (entry._replace(key=str(index)) for index, entry in page)

    return items_view(count, children, "{}")


DECODERS: dict[str, Decoder] = {
    "QString": string,
    "QByteArray": byte_array,
    "QList": qt_list,
    "QQueue": qt_list,
    "QVector": vector,
    "QStack": vector,
    "QStringList": string_list,
    "QMap": qt_map,
    "QMultiMap": qt_map,
    "QHash": qt_hash,
    "QSet": qt_hash,
    "QMultiHash": multi_hash,
    **dict.fromkeys(("QStringView", "QByteArrayView", "QLatin1String", "QLatin1StringView"), string_view),
}
