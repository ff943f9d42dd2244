"""Reading item models, whoever wrote them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..errors import BridgeError
from ..qt import Qt, QtCore, QtWidgets, number_of
from .kinds import CHECK_STATES
from .text import bounded

View = QtWidgets.QAbstractItemView
MAX_COLUMNS = 200
# A model may invent children without end.
MAX_DEPTH = 64

_DISPLAY = number_of(Qt.ItemDataRole.DisplayRole)
_CHECK_STATE = number_of(Qt.ItemDataRole.CheckStateRole)


def column_count(model: Any, parent: Any) -> int:
    return 1 if isinstance(model, QtCore.QAbstractListModel) else int(model.columnCount(parent))


def has_children(view: Any, index: Any) -> bool:
    model = View.model(view)
    flat = isinstance(model, (QtCore.QAbstractListModel, QtCore.QAbstractTableModel))
    return (
        not flat and isinstance(view, (QtWidgets.QTreeView, QtWidgets.QColumnView)) and bool(model.hasChildren(index))
    )


def columns_of(view: Any, parent: Any) -> range:
    if isinstance(view, QtWidgets.QListView):
        column = QtWidgets.QListView.modelColumn(view)
        return range(column, column + 1)
    return range(min(column_count(View.model(view), parent), MAX_COLUMNS))


def display(value: Any) -> str:
    if isinstance(value, str):
        return bounded(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, (QtCore.QDate, QtCore.QTime, QtCore.QDateTime)):
        return str(value.toString(Qt.DateFormat.ISODate))
    return str(value) if isinstance(value, (int, float)) else ""


def text_of(index: Any) -> str:
    return display(index.data(_DISPLAY))


def checked_of(index: Any) -> bool | str | None:
    state = index.data(_CHECK_STATE)
    return None if state is None else CHECK_STATES.get(number_of(state))


def index_at(view: Any, path: Sequence[int], column: int = 0) -> Any:
    """The path counts rows from the view's root. An empty one is the root."""
    model, index = View.model(view), View.rootIndex(view)
    for level, row in enumerate(path):
        count = model.rowCount(index) if level == 0 or has_children(view, index) else 0
        if row >= count:
            raise BridgeError("NOT_FOUND", f"There is no row {row} under {list(path[:level])}, which has {count} rows.")
        last = level == len(path) - 1
        if last and column >= column_count(model, index):
            raise BridgeError("NOT_FOUND", f"There is no column {column}: it has {column_count(model, index)}.")
        index = model.index(row, column if last else 0, index)
    return index


def walk_rows(view: Any, top: Sequence[int], first: Sequence[int] = ()) -> Iterator[tuple[list[int], Any]]:
    """The path and parent index of each row below `top`, depth first, from the row at the path `first` on."""
    return _rows_below(view, list(top), index_at(view, top), first[len(top) :])


def _rows_below(view: Any, path: list[int], parent: Any, skip: Sequence[int]) -> Iterator[tuple[list[int], Any]]:
    model = View.model(view)
    nested = isinstance(view, (QtWidgets.QTreeView, QtWidgets.QColumnView)) and len(path) < MAX_DEPTH
    for row in range(skip[0] if skip else 0, model.rowCount(parent)):
        if len(skip) <= 1:
            yield [*path, row], parent
        if nested and has_children(view, index := model.index(row, 0, parent)):
            yield from _rows_below(view, [*path, row], index, skip[1:])
        skip = ()
