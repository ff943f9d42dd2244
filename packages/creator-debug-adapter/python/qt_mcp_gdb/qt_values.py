"""QVariant, QUrl, geometry and QObject."""

from __future__ import annotations

import gdb

from .memory import BadLayout, c_string, dynamic_class, int32, require, unpack, until_next_library, word, word_size
from .model import Child, Decoder, Node, Shape, View, builtin_shape, node_at, node_of, record_view, shape_of, text_view
from .qt_containers import check_references, hook_data, is_qt5, qt_list, qt_shape, string_at

SCALARS = {
    "bool": "bool",
    "int": "int",
    "uint": "unsigned int",
    "qlonglong": "long long",
    "qulonglong": "unsigned long long",
    "long": "long",
    "ulong": "unsigned long",
    "short": "short",
    "ushort": "unsigned short",
    "char": "char",
    "uchar": "unsigned char",
    "double": "double",
    "float": "float",
}
GEOMETRY = {
    "QPoint": ("x", "y"),
    "QSize": ("width", "height"),
    "QRect": ("x", "y", "width", "height"),
}
# Qt 5's variants hold a number in place of a pointer to the type.
QT5_TYPE_NAMES = {
    **dict(enumerate(("bool", "int", "uint", "qlonglong", "qulonglong", "double"), 1)),
    **dict(enumerate(("QVariantMap", "QVariantList", "QString", "QStringList", "QByteArray"), 8)),
    **dict(enumerate(("QRect", "QRectF", "QSize", "QSizeF"), 19)),
    **dict(enumerate(("QDate", "QTime", "QDateTime"), 14)),
    **dict(enumerate(("QJsonValue", "QJsonObject", "QJsonArray", "QJsonDocument"), 45)),
    **{67: "QColor", 17: "QUrl", 25: "QPoint", 26: "QPointF", 28: "QVariantHash", 38: "float", 39: "QObject*"},
}
# By Qt's major version and layout revision, on 64 bits: the extra data in QObjectPrivate, and the name in that.
OBJECT_NAME_OFFSETS = {(6, 22): (80, 96), (5, 18): (48, 40)}

OBJECT_POINTER = "QObject*"


@until_next_library
def shape_named(name: str) -> Shape:
    text, variant = qt_shape("QString"), qt_shape("QVariant")
    containers = {
        "QVariantList": qt_shape("QList", variant),
        "QVariantMap": qt_shape("QMap", text, variant),
        "QVariantHash": qt_shape("QHash", text, variant),
    }
    if name in containers:
        return containers[name]
    if name in DECODERS or name in ("QString", "QByteArray", "QStringList"):
        return qt_shape(name)
    try:
        base = gdb.lookup_type(SCALARS.get(name, name.rstrip("*")))
        return shape_of(base.pointer() if name.endswith("*") else base)
    except gdb.error:
        return qt_shape(name)


def variant_content(address: int) -> Node | None:
    if is_qt5():
        bits = unpack("I", address + 8)[0]
        number = bits & 0x3FFFFFFF
        require(number < 2**16)
        name = QT5_TYPE_NAMES.get(number, f"type {number}")
        return node_at(shape_named(name), word(word(address)) if bits >> 30 & 1 else address) if number else None
    packed = word(address, 3)
    if packed & ~3 == 0:
        return None
    # The name follows two shorts, three ints and a pointer.
    name = c_string(word((packed & ~3) + 16, 1), 300).decode("ascii", "replace")
    require(name.isascii() and name.isprintable() and name)
    if packed & 1:
        check_references(word(address))
        address = word(address) + int32(word(address) + 4)
    return node_at(shape_named(name), address)


def url(_shape: Shape, address: int) -> View:
    private = word(address)
    if private == 0:
        return text_view("", 0)
    check_references(private)
    port, size = int32(private + 4), qt_shape("QString").size
    require(-1 <= port < 2**16)
    scheme, user, password, host, path, query, fragment = (string_at(private + 8 + index * size) for index in range(7))
    credentials = f"{user}{':***' if password else ''}@" if user or password else ""
    authority = f"//{credentials}{host}{f':{port}' if port >= 0 else ''}" if host or scheme == "file" else ""
    text = f"{scheme and scheme + ':'}{authority}{path}{query and '?' + query}{fragment and '#' + fragment}"
    return text_view(text, 0)


def geometry(shape: Shape, address: int) -> View:
    real = shape.name.endswith("F")
    names = GEOMETRY[shape.name.removesuffix("F")]
    number = builtin_shape("double" if real else "int")
    require(shape.type is None or shape.size == len(names) * number.size)
    figures = list(unpack(("d" if real else "i") * len(names), address))
    nodes = [node_at(number, address + index * number.size) for index in range(len(names))]
    if shape.name == "QRect":
        # It holds two corners, both inside.
        figures[2:] = figures[2] - figures[0] + 1, figures[3] - figures[1] + 1
        nodes[2:] = [node_of(gdb.Value(figure)) for figure in figures[2:]]
    shown = [f"{figure:.10g}" for figure in figures]
    text = {"QPoint": "({}, {})", "QSize": "{}x{}", "QRect": "({}, {}) {}x{}"}[shape.name.removesuffix("F")].format(
        *shown
    )
    return record_view(text, [Child(name, node) for name, node in zip(names, nodes)])


def is_object(address: int) -> bool:
    """A QObject's private part points back at it, which nothing else does by chance."""
    try:
        return word(word(address, 1), 1) == address
    except (gdb.MemoryError, BadLayout):
        return False


def object_view(address: int, members: list[Child]) -> View:
    require(is_object(address))
    private, size = word(address, 1), word_size()
    pointer = Shape(OBJECT_POINTER, size, size)
    title = dynamic_class(address)
    children = [
        Child("[parent]", node_at(pointer, private + 2 * size)),
        Child("[children]", node_at(qt_shape("QList", pointer), private + 3 * size)),
    ]
    qt_list(children[1].node.shape, private + 3 * size)
    offsets = OBJECT_NAME_OFFSETS.get((hook_data(2) >> 16, hook_data(6))) if size == 8 else None
    if offsets is None:
        return record_view(title, children + members)._replace(note="The name's place is unknown in this build of Qt.")
    extra = word(private + offsets[0])
    name = string_at(extra + offsets[1]) if extra else ""
    if name:
        title += f' "{name}"'
        children.insert(0, Child("[objectName]", node_at(qt_shape("QString"), extra + offsets[1])))
    return record_view(title, children + members)


DECODERS: dict[str, Decoder] = {
    "QUrl": url,
    **{name + suffix: geometry for name in GEOMETRY for suffix in ("", "F")},
}
