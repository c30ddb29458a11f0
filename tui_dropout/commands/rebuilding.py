"""A state as the commands that rebuild it."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tui_dropout.commands.sources import spelt
from tui_dropout.commands.state import State
from tui_dropout.core import neuron
from tui_dropout.core.arrays import Vector
from tui_dropout.core.momentum import Rule
from tui_dropout.core.run import Run
from tui_dropout.core.setup import Bowl, Setup
from tui_dropout.text.formatting import exact
from tui_dropout.text.limits import MAX_DIGITS, MAX_TOTAL_ELEMENTS, MAX_UPDATES

Speller = Callable[[Vector], str]


def argument(value: Any, spell: Speller = spelt) -> str:
    """A setting's value as its command takes it. Each command is named as its field is."""
    if value is None:
        return "AUTO"
    if isinstance(value, np.ndarray):
        return spell(value.astype(np.float64, copy=False))
    if isinstance(value, Bowl):
        return f"QUADRATIC {spell(value.a)} AT {spell(value.c)}"
    if isinstance(value, Rule):
        return value.name
    if isinstance(value, int) and abs(value) >= 10**MAX_DIGITS:
        return hex(value)  # as it was typed: in decimal it would pass the limit
    return exact(value) if isinstance(value, float) else str(value)


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, Bowl) and isinstance(other, Bowl):
        return all(map(_same, one, other))
    if type(one) is not type(other):
        return False
    return one is other or (
        np.array_equal(one, other) if isinstance(one, np.ndarray) else one == other
    )


def _changes(setup: Setup, before: Setup | None) -> list[tuple[str, Any]]:
    """What differs from `before`; at the start, all that is set, so that it reads as a problem."""
    return [
        (field, value)
        for position, (field, value) in enumerate(zip(Setup._fields, setup, strict=True))
        if not _same(value, None if before is None else before[position])
    ]


def _settings(setup: Setup, before: Setup | None, spell: Speller) -> Iterator[str]:
    return (f"{field.upper()} {argument(value, spell)}" for field, value in _changes(setup, before))


def _legs(run: Run) -> list[tuple[Setup, int]]:
    """A setting typed again with the same value starts no new leg."""
    legs: list[tuple[Setup, int]] = []
    for setup, count in run.legs():
        repeats = legs and not _changes(setup, legs[-1][0])
        legs.append((setup, count + (legs.pop()[1] if repeats else 0)))
    return legs


def _updates(count: int, size: int) -> Iterator[str]:
    most = min(MAX_UPDATES, MAX_TOTAL_ELEMENTS // size)
    for done in range(0, count, most):
        yield f"UPDATE {min(most, count - done)}"


def rebuilding(state: State, spell: Speller = spelt) -> Iterator[str]:
    yield "NEW"
    before, legs = None, _legs(state.run)
    for position, (setup, count) in enumerate(legs, 1):
        yield from _settings(setup, before, spell)
        unfinished = position == len(legs) and state.run.under_way
        yield from _updates(count - unfinished, setup.size)
        if unfinished:
            yield from ["STEP"] * (state.run.stage - neuron.first_stage(setup) + 1)
        before = setup
    yield from _settings(state.setup, before, spell)
