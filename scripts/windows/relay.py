"""Runs a command on Windows pipes, as a host would. Under Wine, Node cannot use the pipes that Linux gives it."""

import os
import subprocess
import sys
from io import FileIO
from threading import Thread
from typing import Any


def copy(source: Any, target: Any) -> None:
    while chunk := source.read(65536):
        target.write(chunk)
    target.close()


child = subprocess.Popen(sys.argv[1:], bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
Thread(target=copy, args=(FileIO(0), child.stdin), daemon=True).start()
Thread(target=copy, args=(child.stderr, FileIO(2, "w")), daemon=True).start()
copy(child.stdout, FileIO(1, "w"))
os._exit(child.wait())
