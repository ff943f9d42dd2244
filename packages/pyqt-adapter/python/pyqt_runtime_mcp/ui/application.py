"""The application as a whole."""

from __future__ import annotations

import os
import sys
from typing import Any

from .. import qt
from ..errors import BridgeError, Json, compact
from ..methods import method
from ..qt import BINDING, QObject, QtCore, QtGui, has_widgets

identity: dict[str, str] = {}


def _entrypoint() -> str:
    main = sys.modules.get("__main__")
    spec = getattr(main, "__spec__", None)
    if spec is not None and spec.name != "__main__":
        return str(spec.name).removesuffix(".__main__")
    file = getattr(main, "__file__", None)
    return os.path.abspath(file) if file else ""


def program_name() -> str:
    return os.path.basename(_entrypoint()).removesuffix(".py") or "python"


@method
def ping() -> Json:
    return {}


@method
def info() -> Json:
    gui = QtGui.QGuiApplication
    app = gui.instance()
    if app is None:
        raise BridgeError("INVALID_STATE", "The program has no QApplication at the moment.")
    declared = QObject.property(app, "ui_schema_version")
    return compact(
        name=gui.applicationName(),
        organization=gui.organizationName(),
        version=gui.applicationVersion(),
        binding=BINDING,
        qt_version=QtCore.qVersion(),
        platform=gui.platformName(),
        executable=sys.executable,
        entrypoint=_entrypoint(),
        application_id=identity.get("application_id"),
        schema_version=identity.get("schema_version", gui.applicationVersion() if declared is None else str(declared)),
        screens=[_describe_screen(screen) for screen in gui.screens()],
    )


def _describe_screen(screen: Any) -> Json:
    return {**dict(zip(("x", "y", "width", "height"), screen.geometry().getRect())), "scale": screen.devicePixelRatio()}


@method
def application_style_sheet(*, replacement: str | None = None) -> str:
    if not has_widgets():
        raise BridgeError("UNSUPPORTED", "Only a QApplication has a style sheet, and this is a QGuiApplication.")
    if replacement is not None:
        qt.QApplication.setStyleSheet(qt.QApplication.instance(), replacement)
    return str(qt.QApplication.styleSheet(qt.QApplication.instance()))
