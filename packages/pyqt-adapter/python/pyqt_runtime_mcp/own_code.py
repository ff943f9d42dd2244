"""Tells the application's files from those of Python, of installed packages and of the bridge."""

from __future__ import annotations

import os
import re
from functools import cache

_BRIDGE = os.path.dirname(__file__) + os.sep
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_INSTALLED = re.compile(r"[\\/](site|dist)-packages[\\/]")


def is_bridge_file(file: str) -> bool:
    return file.startswith(_BRIDGE)


@cache
def is_own_file(file: str) -> bool:
    return not (file.startswith(("<", _BRIDGE, _STANDARD_LIBRARY)) or _INSTALLED.search(file))
