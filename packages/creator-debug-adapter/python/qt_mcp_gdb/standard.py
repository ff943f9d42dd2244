"""The containers of libstdc++. Those of other C++ libraries have other names, and stay raw."""

from __future__ import annotations

from collections.abc import Iterator

import gdb

from .memory import aligned, read, require, unpack, word, word_size
from .model import (
    TEXT_LIMIT,
    Child,
    Decoder,
    Shape,
    View,
    array_view,
    bytes_view,
    entry_alignment,
    in_order,
    indexed_view,
    items_view,
    linked_view,
    node_at,
    node_of,
    record_view,
)


def narrow_text(shape: Shape, start: int, length: int) -> View:
    require(shape.argument(0).size == 1)
    return bytes_view(read(start, min(length, TEXT_LIMIT)), length)


def string(shape: Shape, address: int) -> View:
    start, length, capacity = unpack("PPP", address)
    require(length <= (15 if start == address + 2 * word_size() else capacity))
    require(read(start + length, 1) == b"\0")
    return narrow_text(shape, start, length)


def string_view(shape: Shape, address: int) -> View:
    length, start = unpack("PP", address)
    return narrow_text(shape, start, length)


def vector(shape: Shape, address: int) -> View:
    element = shape.argument(0)
    if element.name == "bool":
        return bit_vector(address)
    start, end, reserved = unpack("PPP", address)
    require(start <= end <= reserved and (end - start) % element.size == 0)
    if end > start:
        read(end - 1, 1)
    return array_view(element, (end - start) // element.size, start)


def bit_vector(address: int) -> View:
    start, end, bits = word(address), word(address, 2), word_size() * 8
    count = (end - start) * 8 + unpack("I", address + 3 * word_size())[0]

    def children(offset: int) -> Iterator[Child]:
        for index in range(offset, count):
            yield Child(str(index), node_of(gdb.Value(bool(word(start, index // bits) >> index % bits & 1))))

    return items_view(count, children, "[]")


def array(shape: Shape, address: int) -> View:
    element = shape.argument(0)
    return array_view(element, shape.size // element.size if shape.size >= element.size else 0, address)


def deque(shape: Shape, address: int) -> View:
    element = shape.argument(0)
    per_block = max(1, 512 // element.size)
    _, _, front, front_block, _, first_slot, back, back_block, _, last_slot = unpack("10P", address)
    require(word(first_slot) == front_block and word(last_slot) == back_block)
    skipped = (front - front_block) // element.size
    count = (last_slot - first_slot) // word_size() * per_block + (back - back_block) // element.size - skipped

    def address_of(index: int) -> int:
        block, position = divmod(index + skipped, per_block)
        return word(first_slot, block) + position * element.size

    return indexed_view(element, count, address_of)


def chain(first: int, payload: int) -> Iterator[int]:
    node = first
    while node:
        yield node + payload
        node = word(node)


def linked_list(shape: Shape, address: int) -> View:
    element = shape.argument(0)
    first, _, count = unpack("PPP", address)
    require(word(first, 1) == address)
    return linked_view(element, None, count, lambda: chain(first, aligned(2 * word_size(), element.alignment)))


def tree_at(address: int, key: Shape, mapped: Shape | None) -> View:
    """A std::map or std::set with a comparison that has no state."""
    _, _, root, _, _, count = unpack("6P", address)
    require(word(root, 1) == address + word_size() if root else count == 0)
    payload = aligned(4 * word_size(), entry_alignment(key, mapped))
    return linked_view(key, mapped, count, lambda: (node + payload for node in in_order(root, 2, 3)))


def mapped_of(shape: Shape) -> Shape | None:
    return shape.argument(1) if "map" in shape.name.partition("<")[0] else None


def tree(shape: Shape, address: int) -> View:
    require(shape.size == 6 * word_size())
    return tree_at(address, shape.argument(0), mapped_of(shape))


def hash_table(shape: Shape, address: int) -> View:
    key, mapped = shape.argument(0), mapped_of(shape)
    buckets, bucket_count, first, count = unpack("4P", address)
    require(bucket_count > 0 and bool(first) == bool(count))
    word(buckets, bucket_count - 1)
    return linked_view(key, mapped, count, lambda: chain(first, aligned(word_size(), entry_alignment(key, mapped))))


def optional(shape: Shape, address: int) -> View:
    element = shape.argument(0)
    engaged = read(address + element.size, 1)[0]
    require(engaged <= 1)
    return record_view("<1 item>", [Child("value", node_at(element, address))], "{}") if engaged else View("nullopt")


DECODERS: dict[str, Decoder] = {
    "std::__cxx11::basic_string": string,
    "std::basic_string_view": string_view,
    "std::vector": vector,
    "std::array": array,
    "std::deque": deque,
    "std::__cxx11::list": linked_list,
    "std::optional": optional,
    **{f"std::{name}": tree for name in ("map", "multimap", "set", "multiset")},
    **{f"std::unordered_{name}": hash_table for name in ("map", "multimap", "set", "multiset")},
}
