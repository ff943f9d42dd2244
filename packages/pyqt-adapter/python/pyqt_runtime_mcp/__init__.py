"""The in-app bridge of qt-mcp-hub. Importing this package imports no Qt."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .bridge import PyQtMCPBridge

__all__ = ["PyQtMCPBridge", "install_pyqt_mcp"]


def install_pyqt_mcp(
    app: Any = None, *, application_id: str | None = None, schema_version: str | None = None, port: int | None = None
) -> PyQtMCPBridge:
    """Starts the bridge for the QApplication, so that a hub can find and drive it."""
    from .bridge import PyQtMCPBridge

    bridge = PyQtMCPBridge(app, application_id=application_id, schema_version=schema_version, port=port)
    bridge.start()
    return bridge


def __getattr__(name: str) -> Any:
    if name != "PyQtMCPBridge":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .bridge import PyQtMCPBridge

    return PyQtMCPBridge
