"""Starts the bridge in a running application. The hub has gdb run `main` there, on a thread of its own."""

import importlib.util
import os
import sys
from importlib.machinery import PathFinder

PACKAGE = "pyqt_runtime_mcp"


def import_shipped_package(source: str) -> None:
    spec = PathFinder.find_spec(PACKAGE, [source])
    if spec is None or spec.loader is None:
        raise ImportError(f"The application cannot read {source}.")
    sys.modules[PACKAGE] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)


def main(source: str, records: str) -> None:
    try:
        if PACKAGE not in sys.modules:
            import_shipped_package(source)
        from pyqt_runtime_mcp.autostart import start_from_other_thread

        start_from_other_thread(records)
    except Exception as error:
        with open(os.path.join(records, f"{os.getpid()}.failed"), "w", encoding="utf-8") as note:
            note.write(str(error))
