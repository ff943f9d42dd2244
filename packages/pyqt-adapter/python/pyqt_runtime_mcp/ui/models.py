"""The models behind lists, tables and trees."""

from __future__ import annotations

import time
from functools import partial
from typing import Any, Callable

from ..dispatcher import Steps
from ..errors import BridgeError, Json, compact
from ..methods import method, one_of
from ..qt import Qt, QtWidgets, QWidget, has_flag, number_of
from .model_access import (
    MAX_COLUMNS,
    MAX_DEPTH,
    View,
    checked_of,
    column_count,
    columns_of,
    display,
    has_children,
    index_at,
    text_of,
    walk_rows,
)
from .pointer import click_on
from .reach import require_available
from .resolve import widget_of
from .text import contains
from .values import from_json, type_name_of
from .view_parts import Cell

QTreeView = QtWidgets.QTreeView
MAX_ROWS = 10_000
# A search lets the event loop turn between slices, and says so if it cannot finish.
_SLICE_SECONDS = 0.02
_SEARCH_SECONDS = 5


def _view_of(key: str) -> Any:
    widget = widget_of(key, (View, QtWidgets.QComboBox), "a list, table, tree or combo box")
    view = widget if isinstance(widget, View) else QtWidgets.QComboBox.view(widget)
    if View.model(view) is None:
        raise BridgeError("INVALID_STATE", "The view has no model yet.")
    return view


@method
def read_model(
    *, key: str, parent: list[int], offset: int = 0, limit: int = 100, text: str = "", fetch_more: bool = False
) -> Steps:
    view, limit = _view_of(key), min(limit, MAX_ROWS)
    if fetch_more and View.model(view).canFetchMore(index_at(view, parent)):
        View.model(view).fetchMore(index_at(view, parent))
    found: Json = (yield from _search(key, parent, text, offset, limit)) if text else {}
    view = _view_of(key)
    model, above = View.model(view), index_at(view, parent)
    count = model.rowCount(above) if not parent or has_children(view, above) else 0
    if not text:
        found = {"rows": [_row(view, [*parent, row], above) for row in range(offset, min(count, offset + limit))]}
    if len(columns_of(view, above)) == MAX_COLUMNS < column_count(model, above):
        found.setdefault("incomplete", f"Only the first {MAX_COLUMNS} columns are read.")
    headless = isinstance(view, QtWidgets.QListView) or (isinstance(view, QTreeView) and QTreeView.isHeaderHidden(view))
    headers = [] if headless else columns_of(view, above)
    return compact(
        row_count=count,
        headers=[
            display(model.headerData(each, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole)) for each in headers
        ],
        can_fetch_more=model.canFetchMore(above) or None,
        **found,
    )


def _search(key: str, top: list[int], needle: str, offset: int, limit: int) -> Steps:
    """Keeps a path and no index between slices, since the model may change meanwhile."""
    rows: list[Json] = []
    found: Json = {"rows": rows}
    resume: list[int] = []
    spent = 0.0
    while spent < _SEARCH_SECONDS:
        view, began = _view_of(key), time.monotonic()
        model = View.model(view)
        for position, (path, parent) in enumerate(walk_rows(view, top, resume)):
            if len(rows) >= limit:
                return found
            if position and time.monotonic() - began > _SLICE_SECONDS:
                resume = path
                break
            if len(path) >= MAX_DEPTH and has_children(view, model.index(path[-1], 0, parent)):
                found["incomplete"] = f"Only the first {MAX_DEPTH} levels are searched."
            if any(contains(text_of(model.index(path[-1], each, parent)), needle) for each in columns_of(view, parent)):
                if offset:
                    offset -= 1
                else:
                    rows.append(_row(view, path, parent))
        else:
            return found
        yield 0
        spent += min(time.monotonic() - began, 1)
    return {
        "rows": rows,
        "incomplete": f"The search stopped at row {resume} after {_SEARCH_SECONDS} s. Page from there.",
    }


def _row(view: Any, path: list[int], parent: Any) -> Json:
    model, selection = View.model(view), View.selectionModel(view)
    cells = [model.index(path[-1], column, parent) for column in columns_of(view, parent)]
    first = model.index(path[-1], 0, parent)
    opens = has_children(view, first)
    checked = next((state for state in map(checked_of, cells) if state is not None), None)
    return compact(
        path=path,
        cells=[text_of(cell) for cell in cells],
        has_children=opens or None,
        checked=None if checked is None else checked is True,
        selected=(selection is not None and any(map(selection.isSelected, cells))) or None,
        expanded=QTreeView.isExpanded(view, first) if opens and isinstance(view, QTreeView) else None,
    )


@method
def act_on_model(*, key: str, path: list[int], kind: str, column: int = 0, value: Any = None) -> Steps:
    view = _view_of(key)
    if not path:
        raise BridgeError("INVALID_ARGUMENT", "path must name a row.")
    if isinstance(view, QtWidgets.QListView):
        column += QtWidgets.QListView.modelColumn(view)
    cell = Cell(view, index_at(view, path, column))
    acts: dict[str, Callable[[], Steps]] = {
        "select": partial(_select, cell, path),
        "scroll": partial(_scroll, cell, path),
        "expand": partial(_expand, view, path, True),
        "collapse": partial(_expand, view, path, False),
        "edit": partial(_edit, cell, value),
        "check": partial(_check, cell, value is True),
    }
    yield from one_of("kind", kind, acts)()


def _scroll(cell: Cell, path: list[int]) -> Steps:
    view, column = cell.widget, cell.index.column()
    if len(path) > 1 and isinstance(view, QTreeView):
        yield from _expand(view, path[:-1], True)
    yield partial(view.scrollTo, index_at(view, path, column), View.ScrollHint.EnsureVisible)
    cell.index = index_at(view, path, column)


def _select(cell: Cell, path: list[int]) -> Steps:
    """By a click, since many applications listen for that and not for the selection."""
    view = cell.widget
    yield from _scroll(cell, path)
    if View.selectionMode(view) == View.SelectionMode.MultiSelection and cell.is_selected():
        return
    if View.indexWidget(view, cell.index) is not None and QWidget.isVisible(view):
        require_available(cell)
        yield cell.make_current
    else:
        yield from click_on(cell)


def _expand(view: Any, path: list[int], expanded: bool) -> Steps:
    if not isinstance(view, QTreeView):
        raise BridgeError("UNSUPPORTED", "Only the rows of a tree expand and collapse.")
    for length in range(1 if expanded else len(path), len(path) + 1):
        yield partial(QTreeView.setExpanded, view, index_at(view, path[:length]), expanded)


def _edit(cell: Cell, value: Any) -> Steps:
    type_name = type_name_of(cell.index.data(Qt.ItemDataRole.EditRole))
    try:
        converted = from_json(value, type_name)
    except (ValueError, TypeError, LookupError, RecursionError):
        raise BridgeError(
            "INVALID_ARGUMENT", f"The cell holds a {type_name}, and that value cannot be made into one."
        ) from None
    yield from _write(cell, Qt.ItemFlag.ItemIsEditable, "is read-only", converted, Qt.ItemDataRole.EditRole)


def _check(cell: Cell, checked: bool) -> Steps:
    if checked_of(cell.index) is None:
        raise BridgeError("NOT_ACTIONABLE", "The cell has no check box.")
    # As Qt's delegate does, it passes a plain number.
    state = number_of(Qt.CheckState.Checked if checked else Qt.CheckState.Unchecked)
    yield from _write(
        cell, Qt.ItemFlag.ItemIsUserCheckable, "cannot be checked by hand", state, Qt.ItemDataRole.CheckStateRole
    )


def _write(cell: Cell, flag: Any, lack: str, value: Any, role: Any) -> Steps:
    if not cell.is_enabled():
        raise BridgeError("NOT_ACTIONABLE", "The cell is disabled.")
    if not has_flag(cell.index.flags(), flag):
        raise BridgeError("NOT_ACTIONABLE", f"The cell {lack}.")
    accepted: list[bool] = []
    yield lambda: accepted.append(View.model(cell.widget).setData(cell.index, value, number_of(role)))
    if accepted == [False]:
        raise BridgeError("INVALID_ARGUMENT", "The model refused that value.")
