"""Frames: a 4-byte big-endian length, then that many bytes of UTF-8 JSON."""

from __future__ import annotations

import json
import socket

from .errors import BridgeError, Json

MAX_FRAME_BYTES = 16 * 1024 * 1024
_HEADER_BYTES = 4
_CHUNK_BYTES = 64 * 1024
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def encode_frame(message: Json) -> bytes:
    payload = _encode(message).encode("ascii")
    if len(payload) > MAX_FRAME_BYTES:
        raise BridgeError(
            "PROTOCOL_ERROR",
            f"Frame too large: the reply has {len(payload)} bytes and the limit is {MAX_FRAME_BYTES}. "
            "Narrow the request to one element or fewer levels.",
        )
    return len(payload).to_bytes(_HEADER_BYTES, "big") + payload


def read_frame(peer: socket.socket, limit: int = MAX_FRAME_BYTES) -> Json:
    """Raises EOFError when the peer has left, and BridgeError when the stream can no longer be trusted."""
    length = int.from_bytes(_read(peer, _HEADER_BYTES), "big")
    if not 0 < length <= limit:
        raise BridgeError("PROTOCOL_ERROR", f"A frame's length must be from 1 to {limit}, not {length}. Reconnect.")
    try:
        message = json.loads(_read(peer, length).decode("utf-8"))
    except (ValueError, RecursionError) as error:
        raise BridgeError("PROTOCOL_ERROR", f"The frame is not UTF-8 JSON: {error}. Reconnect.") from None
    if not isinstance(message, dict):
        raise BridgeError("PROTOCOL_ERROR", "The frame is not a JSON object. Reconnect.")
    return message


def _read(peer: socket.socket, count: int) -> bytearray:
    data = bytearray()
    while len(data) < count:
        chunk = peer.recv(min(count - len(data), _CHUNK_BYTES))
        if not chunk:
            raise EOFError
        data += chunk
    return data
