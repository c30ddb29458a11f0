"""Undo and redo. Entries share their arrays, and the oldest go once they hold too many bytes."""

from collections import deque
from typing import NamedTuple

import numpy as np

from tui_dropout.commands.state import State
from tui_dropout.core.run import Run
from tui_dropout.core.setup import Bowl, Setup
from tui_dropout.text.quoting import shortened
from tui_dropout.text.refusal import Refusal

MOST_BYTES = 48 * 2**20
_ENTRY_BYTES = 4096  # generous, so that there are about 12,000 small entries at most


class _Entry(NamedTuple):
    setup: Setup
    run: Run
    cause: str
    size: int


def _left_behind(old: State, new: State) -> int:
    """The bytes that only the history will hold on to."""
    size = _ENTRY_BYTES
    if old.setup is not new.setup:
        for was, now in zip(old.setup, new.setup, strict=True):
            if was is not now:
                if isinstance(was, np.ndarray):
                    size += was.nbytes
                elif isinstance(was, Bowl):
                    size += was.a.nbytes + was.c.nbytes
    if old.run is not new.run and old.run.start:
        held = set(map(id, (new.run.start, *new.run.checkpoints)))
        for start in (old.run.start, *old.run.checkpoints):
            if id(start) not in held:
                size += 2 * start.weights.nbytes
    return size


class History:
    def __init__(self) -> None:
        self._past: deque[_Entry] = deque()
        self._future: deque[_Entry] = deque()
        self._size = 0

    def note(self, old: State, new: State, cause: str) -> None:
        while self._future:
            self._size -= self._future.pop().size
        self._push(self._past, old, new, shortened(cause, 40))

    def _push(self, stack: deque[_Entry], old: State, new: State, cause: str) -> None:
        size = _left_behind(old, new)
        stack.append(_Entry(old.setup, old.run.shelved(), cause, size))
        self._size += size
        while self._size > MOST_BYTES and len(stack) > 1:
            self._size -= stack.popleft().size

    def travel(self, state: State, back: bool) -> tuple[State, str]:
        """The state one change back or on, and the command that made that change."""
        source, other = (self._past, self._future) if back else (self._future, self._past)
        if not source:
            raise Refusal(
                "there is nothing to undo; NEW starts afresh"
                if back
                else "there is nothing to redo; REDO follows an UNDO"
            )
        entry = source.pop()
        self._size -= entry.size
        restored = State(entry.setup, entry.run.resumed(), state.drill)
        self._push(other, state, restored, entry.cause)
        return restored, entry.cause
