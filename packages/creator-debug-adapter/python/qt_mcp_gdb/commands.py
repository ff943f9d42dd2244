"""The MI command -qt-mcp, which takes a JSON request in hex and gives a JSON reply in base64.

gdb waits for this package as it starts, so the decoders are imported by the first request that needs them.
"""

from __future__ import annotations

import binascii
import json

import gdb

from .guards import Refusal

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def answer(text: bytes) -> object:
    request = json.loads(text)
    if request["method"] == "scripts":
        from .scripts import script_stacks

        return script_stacks()
    from .variables import answer_about_variables

    return answer_about_variables(request)


def install() -> None:
    if not hasattr(gdb, "MICommand"):
        return

    class Command(gdb.MICommand):
        def invoke(self, arguments: list[str]) -> dict[str, object]:
            reply: dict[str, object]
            try:
                reply = {"result": answer(bytes.fromhex(arguments[0]))}
            except Refusal as refusal:
                reply = {"code": refusal.code, "message": str(refusal)}
            except (gdb.error, gdb.GdbError) as error:
                reply = {"message": str(error)}
            # MI would escape each quote, and undoing that costs more than all the rest.
            return {"reply": binascii.b2a_base64(encode(reply).encode(), newline=False).decode()}

    Command("-qt-mcp")
