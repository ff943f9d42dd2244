"""Keyboard input. QTest is of no use here: it aborts the process on a character outside Latin-1."""

from __future__ import annotations

from functools import partial
from typing import Any

from ..dispatcher import Steps
from ..errors import BridgeError, gone
from ..methods import method
from ..qt import QApplication, Qt, QtCore, QtGui, QtWidgets, QWidget, is_alive, modifiers_from, number_of
from .element import WidgetElement
from .pointer import release_modifiers
from .reach import require_available
from .resolve import element_of, window_by_key
from .tree import lineage, window_of
from .windows import activate

RETURN = number_of(Qt.Key.Key_Return)
_SHIFT = number_of(Qt.KeyboardModifier.ShiftModifier)
_CONTROL_KEYS = {"\n": (RETURN, "\r"), "\r": (RETURN, "\r"), "\t": (number_of(Qt.Key.Key_Tab), "\t")}


def stroke(window: Any, key: int, modifiers: int, text: str) -> Steps:
    for kind in (QtCore.QEvent.Type.KeyPress, QtCore.QEvent.Type.KeyRelease):
        popup = QApplication.activePopupWidget()
        receiver = window if popup is None else popup
        handle = QWidget.windowHandle(receiver) if is_alive(receiver) else None
        if handle is not None:
            yield partial(QApplication.sendEvent, handle, QtGui.QKeyEvent(kind, key, modifiers_from(modifiers), text))
    if modifiers:
        release_modifiers()


def _prepare(window: Any) -> Steps:
    require_available(WidgetElement(window))
    if QApplication.activePopupWidget() is None:
        yield from activate(window)
    if not is_alive(window):
        raise gone()


@method
def focus(*, key: str) -> Steps:
    element = element_of(key)
    require_available(element)
    # First, so that activation does not give the focus to another widget on the way.
    views = [each for each in lineage(element.widget)[1:] if isinstance(each, QtWidgets.QGraphicsView)]
    for widget in (*reversed(views), element.widget):
        yield partial(QWidget.setFocus, widget, Qt.FocusReason.OtherFocusReason)
    yield from activate(window_of(element.widget))
    yield element_of(key).make_current


@method
def press_key(*, window: str, key: int, modifiers: int = 0, text: str = "") -> Steps:
    widget = window_by_key(window)
    yield from _prepare(widget)
    yield from stroke(widget, key, modifiers, text)


@method
def type_text(*, window: str, text: str) -> Steps:
    widget = window_by_key(window)
    characters = text.replace("\r\n", "\n")
    for position, character in enumerate(characters):
        try:
            if not is_alive(widget):
                raise gone()
            yield from _prepare(widget)
        except BridgeError as error:
            if position == 0:
                raise
            raise BridgeError(error.code, f"Typing stopped part of the way. {error}") from None
        if character in _CONTROL_KEYS:
            yield from stroke(widget, _CONTROL_KEYS[character][0], 0, _CONTROL_KEYS[character][1])
        elif character.isascii():
            yield from stroke(widget, ord(character.upper()), _SHIFT if character.isupper() else 0, character)
        else:
            yield from stroke(widget, 0, 0, character)
