"""A run of updates that can be stepped both ways in bounded memory."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tui_dropout.core.neuron import WEIGHTS, Start, Update
from tui_dropout.core.setup import Setup

CHECKPOINT_BYTES = 16 * 2**20
MOST_CHECKPOINTS = 255
MOST_LOSSES = 511


class Diverged(ArithmeticError):
    def __init__(self, number: int) -> None:
        self.number = number


class Leg(NamedTuple):
    """The updates from `first` on, which share one set-up. Linked, so that runs share legs."""

    first: int
    setup: Setup
    earlier: "Leg | None"


def _stride(number: int, capacity: int) -> int:
    """The power of two at which updates 1 … number must be sampled to fit in `capacity`."""
    return 1 << ((number - 1) // (capacity + 1)).bit_length()


def checked_update(setup: Setup, start: Start) -> Update:
    try:
        with np.errstate(over="raise", invalid="raise", under="ignore"):
            update = Update(setup, start)
    except FloatingPointError:
        raise Diverged(start.number) from None
    if update.loss is not None and not math.isfinite(update.loss):
        raise Diverged(start.number)
    return update


class Run(NamedTuple):
    """The latest update begun, the stage reached in it, and enough of the past to go back."""

    update: Update | None = None
    stage: int = WEIGHTS
    start: Start | None = None
    leg: Leg | None = None
    checkpoints: tuple[Start, ...] = ()
    losses: tuple[tuple[int, float], ...] = ()  # (update, loss), evenly sampled

    @property
    def number(self) -> int:
        return 0 if self.start is None else self.start.number

    @property
    def under_way(self) -> bool:
        return self.stage < WEIGHTS

    def next_start(self, setup: Setup) -> Start:
        return Start.typed(setup) if self.update is None else self.update.next_start

    def legs(self) -> list[tuple[Setup, int]]:
        """Each set-up used so far, oldest first, with the number of updates begun under it."""
        found = []
        leg, end = self.leg, self.number + 1
        while leg is not None:
            found.append((leg.setup, end - leg.first))
            end = leg.first
            leg = leg.earlier
        return found[::-1]

    def advance(self, setup: Setup, count: int) -> Iterator["Run"]:
        """The run after each of `count` more whole updates."""
        start = self.next_start(setup)
        leg = self.leg
        if leg is None or leg.setup is not setup:
            leg = Leg(start.number, setup, leg)
        return self._play(leg, start, count)

    def _play(self, leg: Leg, start: Start, count: int) -> Iterator["Run"]:
        checkpoints, losses = self.checkpoints, self.losses
        capacity = min(MOST_CHECKPOINTS, CHECKPOINT_BYTES // (16 * len(start.weights)))
        for number in range(start.number, start.number + count):
            update = checked_update(leg.setup, start)
            stride = _stride(number, capacity)
            if number > 1 and (number - 1) % stride == 0:
                checkpoints = (*(c for c in checkpoints if (c.number - 1) % stride == 0), start)
            stride = _stride(number, MOST_LOSSES)
            if update.loss is not None and (number - 1) % stride == 0:
                if len(losses) > MOST_LOSSES:
                    losses = tuple(point for point in losses if (point[0] - 1) % stride == 0)
                losses += ((number, update.loss),)
            yield Run(update, WEIGHTS, start, leg, checkpoints, losses)
            start = update.next_start
            del update  # so that its arrays are freed before the next update makes its own

    def nearest_start(self, number: int) -> int:
        """The update from which a replay up to `number` sets out."""
        return max((c.number for c in self.checkpoints if c.number <= number), default=1)

    def replay(self, number: int) -> Iterator["Run"]:
        """The runs from the nearest checkpoint up to the end of an earlier update, `number`."""
        kept = tuple(c for c in self.checkpoints if c.number <= number)
        first = self.nearest_start(number)
        legs: list[tuple[Leg, int]] = []
        leg, end = self.leg, number + 1
        while leg is not None and end > first:
            if leg.first < end:
                legs.append((leg, end))
                end = leg.first
            leg = leg.earlier
        start = kept[-1] if kept else Start.typed(legs[-1][0].setup)
        run = Run(checkpoints=kept[:-1], losses=tuple(p for p in self.losses if p[0] < first))
        for leg, end in reversed(legs):
            updates = run._play(leg, start, end - start.number)
            for run in updates:
                yield run
                start = run.next_start(leg.setup)
                run = run._replace(update=None, start=None)

    def shelved(self) -> "Run":
        """Without the update's own arrays, which `resumed` can make again."""
        return self if self.update is None else self._replace(update=None)

    def resumed(self) -> "Run":
        if self.start is None or self.leg is None:
            return self
        return self._replace(update=checked_update(self.leg.setup, self.start))
