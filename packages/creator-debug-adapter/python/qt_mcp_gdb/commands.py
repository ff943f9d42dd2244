"""The MI command -qt-mcp, which takes a JSON request in hex and gives a JSON reply in base64."""

from __future__ import annotations

import binascii
import contextlib
import json
from typing import Any

import gdb

from .guards import reading_only
from .scripts import script_stacks
from .variables import Refusal, Scope

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def answer(request: dict[str, Any]) -> object:
    method = request["method"]
    if method == "scripts":
        return script_stacks()
    scope = Scope(request["watches"], request["formats"])
    if method == "assign":
        scope.assign(request["iname"], request["value"])
        return None
    with reading_only() if method == "evaluate" or scope.watches else contextlib.nullcontext():
        if method == "variables":
            return scope.variables(request["include_watchers"])
        if method == "variable":
            return scope.variable(request["iname"], request["offset"], request["limit"])
        return scope.evaluate(request["expression"])


def install() -> None:
    if not hasattr(gdb, "MICommand"):
        return

    class Command(gdb.MICommand):
        def invoke(self, arguments: list[str]) -> dict[str, object]:
            reply: dict[str, object]
            try:
                reply = {"result": answer(json.loads(bytes.fromhex(arguments[0])))}
            except Refusal as refusal:
                reply = {"code": refusal.code, "message": str(refusal)}
            except (gdb.error, gdb.GdbError) as error:
                reply = {"message": str(error)}
            # MI would escape each quote, and undoing that costs more than all the rest.
            return {"reply": binascii.b2a_base64(encode(reply).encode(), newline=False).decode()}

    Command("-qt-mcp")
