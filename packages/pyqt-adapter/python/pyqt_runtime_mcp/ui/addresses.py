"""For a tool that sees objects by address, as a GammaRay probe does."""

from __future__ import annotations

from .. import qt
from ..methods import method
from .registry import key_of
from .resolve import qobject_of


@method
def address_of(*, key: str) -> str | None:
    target = qobject_of(key)
    return None if target is None else f"{qt.address_of(target):x}"


@method
def keys_at(*, addresses: list[str]) -> list[str | None]:
    widgets = {f"{qt.address_of(each):x}": each for each in qt.QApplication.allWidgets()}
    return [key_of(widgets[address]) if address in widgets else None for address in addresses]
