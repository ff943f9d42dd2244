"""Where a person can get at an action: in a menu, on a bar, or by a widget's shortcut or context menu."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..qt import QAction, QApplication, QtWidgets, QWidget, address_of
from .tree import is_shown

QMenu = QtWidgets.QMenu


class Offer(NamedTuple):
    visible: bool
    enabled: bool
    # Those to open on the way, outermost first.
    menus: tuple[Any, ...] = ()


class Offers:
    """Lives while the UI stands still."""

    def __init__(self) -> None:
        self._holders: dict[int, list[Any]] = {}
        for widget in QApplication.allWidgets():
            for action in QWidget.actions(widget):
                self._holders.setdefault(address_of(action), []).append(widget)

    def best(self, action: Any, passed: tuple[Any, ...] = ()) -> Offer:
        """The way that works, with the fewest menus. What nothing holds is a context menu that the program shows."""
        offers = list(self._all(action, passed)) or [Offer(True, True)]
        offer = max(offers, key=lambda each: (each.visible, each.enabled, -len(each.menus)))
        visible, enabled = QAction.isVisible(action), QAction.isEnabled(action)
        return Offer(offer.visible and visible, offer.enabled and enabled, offer.menus)

    def _all(self, action: Any, passed: tuple[Any, ...]) -> Iterator[Offer]:
        for holder in self._holders.get(address_of(action), ()):
            enabled = QWidget.isEnabled(holder)
            if not isinstance(holder, QMenu):
                native = isinstance(holder, QtWidgets.QMenuBar) and QtWidgets.QMenuBar.isNativeMenuBar(holder)
                yield Offer(native or is_shown(holder), enabled)
            elif QWidget.isVisible(holder):
                yield Offer(True, enabled)
            elif not any(each is holder for each in passed):
                above = self.best(QMenu.menuAction(holder), (*passed, holder))
                yield Offer(above.visible, above.enabled and enabled, (*above.menus, holder))
