"""QActions."""

from __future__ import annotations

from functools import partial
from typing import Any

from ..dispatcher import Steps
from ..errors import BridgeError, Json, compact
from ..methods import method
from ..qt import QAction, QObject, QtWidgets, QWidget, parent_widget
from .bar_parts import action_details
from .registry import key_of
from .resolve import element_of, qobject_of
from .tree import top_levels, window_of
from .windows import is_popup


@method
def actions(*, root: str | None = None) -> list[Json]:
    # QAction.menu() would do, but on PySide6 it invalidates the application's own reference to the menu.
    menus = [each for each in top_levels() if isinstance(each, QtWidgets.QMenu)]
    openers = [(QtWidgets.QMenu.menuAction(menu), menu) for menu in menus]
    submenus = {id(action): menu for action, menu in openers}
    found: dict[str, Json] = {}

    tops = [each for each in top_levels() if parent_widget(each) is None] if root is None else [element_of(root).widget]
    widgets = [widget for top in tops for widget in (top, *QObject.findChildren(top, QWidget))]
    # Menu bars first, so that an action that is also on a tool bar has its menu path.
    for widget in sorted(widgets, key=lambda each: (not isinstance(each, QtWidgets.QMenuBar), not is_popup(each))):
        if QWidget.actions(widget):
            title = (
                action_details(QtWidgets.QMenu.menuAction(widget))["text"]
                if isinstance(widget, QtWidgets.QMenu)
                else ""
            )
            _collect(widget, [title] if title else [], _owning_window(widget), submenus, found)
    return list(found.values())


def _collect(widget: Any, path: list[str], window: Any, submenus: dict[int, Any], found: dict[str, Json]) -> None:
    for action in QWidget.actions(widget):
        if QAction.isSeparator(action) or key_of(action) in found:
            continue
        submenu = submenus.get(id(action))
        described = found[key_of(action)] = _describe(action, path, window, submenu is not None)
        if submenu is not None:
            _collect(submenu, [*path, described.get("text", "")], window, submenus, found)


def _owning_window(widget: Any) -> Any:
    window = window_of(widget)
    while is_popup(window) and parent_widget(window) is not None:
        window = window_of(parent_widget(window))
    return window


def _describe(action: Any, path: list[str], window: Any, opens_menu: bool) -> Json:
    return compact(
        key=key_of(action),
        shortcut=QAction.shortcut(action).toString(),
        enabled=QAction.isEnabled(action),
        visible=QAction.isVisible(action),
        submenu=opens_menu or None,
        menu_path=path,
        window_key=key_of(window),
        **action_details(action),
    )


@method
def trigger_action(*, key: str) -> Steps:
    action = qobject_of(key)
    if not isinstance(action, QAction):
        raise BridgeError("UNSUPPORTED", "This is not an action. Click it instead.")
    if not QAction.isEnabled(action):
        raise BridgeError("NOT_ACTIONABLE", "The action is disabled.")
    yield partial(QAction.trigger, action)
