"""Input that no timer, animation or queued event may come between."""

from __future__ import annotations

from typing import Any

from ..dispatcher import Steps


class _Turn:
    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self.over = False
        self.result: Any = None
        self.error: Exception | None = None

    def run(self) -> None:
        while not self.over:
            try:
                call = next(self._steps)
            except StopIteration as end:
                self.over, self.result = True, end.value
            except Exception as error:
                self.over, self.error = True, error
            else:
                if callable(call):
                    call()


def in_one_turn(steps: Steps) -> Steps:
    """Makes the calls back to back. If one runs an event loop of its own, as a dialog does, the rest go on in that."""
    turn = _Turn(steps)
    while not turn.over:
        yield turn.run
    try:
        if turn.error is not None:
            raise turn.error
    finally:
        # The error's traceback refers to the turn, and a cycle would keep widgets alive.
        turn.error = None
    return turn.result
