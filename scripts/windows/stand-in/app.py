"""Gets the real bridge from the hub, and gives it one made-up window to report."""

from __future__ import annotations

import logging
import subprocess
import sys
from typing import Any

from PyQt6.QtWidgets import QApplication


def main() -> None:
    app = QApplication([])
    from pyqt_runtime_mcp.methods import method

    @method
    def windows(*, include_hidden: bool = False) -> Any:
        box = {"x": 0, "y": 0, "width": 9, "height": 9}
        names = {"key": "w", "window_key": "w", "role": "window", "class_name": "StandIn", "text": "Fenêtre ✓"}
        state = {"visible": True, "enabled": True, "active": True, "modal": False, "state": "normal"}
        return [{**names, **state, "kind": "main", "rect": box, "position": box}]

    worker = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    print("printed ✓", sys.argv[1:], f"worker={worker.pid}")
    logging.warning("logged ✓")
    app.exec()


if __name__ == "__main__":
    main()
