"""The debugger's own connection to the hub: requests come in, and replies and events go out from any thread."""

from __future__ import annotations

import _thread
import os
import platform
import selectors
import socket
from contextlib import suppress
from typing import Any, Callable

from ..errors import BridgeError, Json
from ..framing import encode_frame, read_frame
from . import deadline

_CONNECT_SECONDS = 10
_DEADLINE_CHECK_SECONDS = 0.25


class Channel:
    def __init__(self, port: int, token: str) -> None:
        self._peer = socket.create_connection(("127.0.0.1", port), _CONNECT_SECONDS)
        self._peer.settimeout(None)
        self._peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._sending = _thread.allocate_lock()
        self.send({"token": token, "pid": os.getpid(), "version": platform.python_version()})

    def send(self, message: Json) -> None:
        frame = encode_frame(message)
        with self._sending, suppress(OSError):
            self._peer.sendall(frame)

    def answer(self, request: Json, work: Callable[..., Any]) -> None:
        try:
            self.send({"id": request["id"], "ok": True, "result": work(**request["params"])})
        except Exception as error:
            known = error if isinstance(error, BridgeError) else BridgeError("INTERNAL_ERROR", repr(error)[:1000])
            self.send({"id": request["id"], **known.reply()})

    def serve(self, on_request: Callable[[Json], None]) -> None:
        """Returns when the hub has left or `close` was called."""
        with self._peer, selectors.DefaultSelector() as selector, suppress(EOFError, OSError, BridgeError):
            selector.register(self._peer, selectors.EVENT_READ)
            while True:
                if selector.select(_DEADLINE_CHECK_SECONDS):
                    on_request(read_frame(self._peer))
                deadline.enforce()

    def close(self) -> None:
        with suppress(OSError):
            self._peer.shutdown(socket.SHUT_RDWR)

    def disown(self) -> None:
        """Closes a forked child's copy, and leaves the parent's connection as it is."""
        self._sending = _thread.allocate_lock()
        self._peer.close()
