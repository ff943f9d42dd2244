"""Failures that go back to the client."""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]


class BridgeError(Exception):
    """Its message says what was seen and what to do. The codes are the hub's."""

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.details = details

    def reply(self) -> Json:
        return {"ok": False, "error": {"code": self.code, "message": str(self), **self.details}}


def gone() -> BridgeError:
    return BridgeError("WIDGET_NOT_FOUND", "The element no longer exists. Find it again: it may have been rebuilt.")


def compact(**fields: Any) -> Json:
    """Leaves out the fields that have nothing to say."""
    return {name: value for name, value in fields.items() if value is not None and value != ""}
