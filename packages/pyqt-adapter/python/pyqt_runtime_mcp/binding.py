"""Chooses the Qt binding, without importing one."""

from __future__ import annotations

import importlib.util
import os
import sys

BINDINGS = ("PyQt5", "PyQt6", "PySide6")
VARIABLE = "PYQT_MCP_QT_API"


def imported_bindings() -> list[str]:
    return [name for name in BINDINGS if sys.modules.get(f"{name}.QtCore") is not None]


def requested_binding() -> str | None:
    value = os.environ.get(VARIABLE, "").strip()
    if not value:
        return None
    for name in BINDINGS:
        if name.lower() == value.lower():
            return name
    raise RuntimeError(f"{VARIABLE} is {value!r}. Set it to one of {', '.join(BINDINGS)}.")


def choose_binding() -> str:
    imported, requested = imported_bindings(), requested_binding()
    if len(imported) > 1:
        raise RuntimeError(f"{' and '.join(imported)} are loaded in one process. Import only one Qt binding.")
    if imported and requested not in (None, imported[0]):
        raise RuntimeError(f"{VARIABLE} asks for {requested}, but the application has loaded {imported[0]}. Unset it.")
    if imported:
        return imported[0]
    if requested:
        return requested
    installed = [name for name in BINDINGS if importlib.util.find_spec(name) is not None]
    if len(installed) != 1:
        found = " and ".join(installed) + " are" if installed else f"None of {', '.join(BINDINGS)} is"
        raise RuntimeError(f"{found} installed. Import the application's binding first, or set {VARIABLE}.")
    return installed[0]
