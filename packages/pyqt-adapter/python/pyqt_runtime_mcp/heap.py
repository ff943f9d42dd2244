"""Undoes the growth that the GammaRay probe's heap setting causes.

A launch that may get a probe has glibc keep up to 65,535 freed blocks of each small size for the thread that freed
them. `realloc` adds to that cache and never takes from it, so the application would grow as it works.
See `__libc_realloc` in
https://github.com/bminor/glibc/blob/011293b4fd748cdd6f95874ba2b6aba9a3df8bff/malloc/malloc.c
"""

from __future__ import annotations

import _thread
import os
import threading
import time
from typing import Any, Callable

IS_CACHING = "tcache_count=65535" in os.environ.get("GLIBC_TUNABLES", "")
_LEAST_REST_SECONDS = 0.1
_REST_PER_WORK = 50
_HEADER_BYTES = 8
_FRESH_IN_A_ROW = 8
_MOST_BLOCKS = 2048
_this_thread = threading.local()


def return_cached_blocks(own_work_seconds: float = 0) -> None:
    """Call it often on each thread that works. It rests between two rounds.

    Time spent on a Qt message shortens the rest, or else an application that logs fast would fill the cache faster
    than the rounds empty it.
    """
    if not IS_CACHING:
        return
    now = time.monotonic()
    _this_thread.due = getattr(_this_thread, "due", now + _LEAST_REST_SECONDS) - own_work_seconds * _REST_PER_WORK
    if now < _this_thread.due:
        return
    import ctypes

    cpu_before = time.thread_time()
    libc = ctypes.PyDLL(None)
    libc.malloc.restype, libc.free.argtypes = ctypes.c_void_p, [ctypes.c_void_p]
    libc.getenv.restype = ctypes.c_char_p
    # Once a probe is in, it depends on the cache.
    if not libc.getenv(b"GAMMARAY_ServerAddress"):
        blocks = [block for size in range(24, 1033, 16) for block in _take_cached_blocks(libc.malloc, size)]
        # Only a thread's end empties its cache.
        try:
            _thread.start_new_thread(_free_all, (libc.free, blocks))
        except RuntimeError:
            _free_all(libc.free, blocks)
    _this_thread.due = now + max(_LEAST_REST_SECONDS, (time.thread_time() - cpu_before) * _REST_PER_WORK)


def _take_cached_blocks(malloc: Callable[[int], int], size: int) -> list[int]:
    """Until the blocks lie one after another, as those do that are cut from free memory."""
    blocks, in_a_row = [malloc(size)], 0
    while in_a_row < _FRESH_IN_A_ROW and len(blocks) < _MOST_BLOCKS:
        blocks.append(malloc(size))
        in_a_row = in_a_row + 1 if blocks[-1] == blocks[-2] + size + _HEADER_BYTES else 0
    return blocks


def _free_all(free: Any, blocks: list[int]) -> None:
    for block in blocks:
        free(block)
