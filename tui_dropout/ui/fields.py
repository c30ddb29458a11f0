"""The settings as fields: how each is shown, and the command that nudges it."""

from collections.abc import Sequence
from typing import NamedTuple

from tui_dropout.commands.rebuilding import argument
from tui_dropout.commands.sources import pattern_of, spelt
from tui_dropout.core.arrays import Vector
from tui_dropout.core.momentum import RULES
from tui_dropout.core.setup import Setup
from tui_dropout.text.formatting import exact, exacts

_SHOWN_ELEMENTS = 40
_RATES = [step / 20 for step in range(21)]
_BETAS = [*_RATES[:-1], 0.99, 1.0]
_LEARNING_RATES = [0, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.12, 0.15]
_LEARNING_RATES += [0.2, 0.25, 0.3, 0.35, 0.5, 1, 2, 3, 5]


class Field(NamedTuple):
    label: str
    about: str
    steps: Sequence[float | str] = ()


FIELDS = {
    "input": Field("input", "The vector x that dropout acts on. Type it, paste it, or give @file."),
    "p": Field("p", "The drop rate: an element is dropped when its draw is below p.", _RATES),
    "q": Field("q", "The keep probability, 1 − p.", _RATES),
    "seed": Field("seed", "Where the generator starts. The same seed gives the same mask."),
    "scaling": Field(
        "scaling", "Inverted scales in training; classic, in evaluation.", ("inverted", "classic")
    ),
    "weights": Field("weights", "The weights before update 1. One number stands for all."),
    "bias": Field("bias", "Added to the output; it is not trained."),
    "velocity": Field("velocity", "The velocity before update 1. One number stands for all."),
    "target": Field("target", "The output y that the neuron should give."),
    "beta": Field("β", "The momentum: how much of the old velocity is kept.", _BETAS),
    "lr": Field("η", "The learning rate: how hard the gradient pushes.", _LEARNING_RATES),
    "rule": Field("rule", "Courses and libraries write momentum differently.", tuple(RULES)),
    "loss": Field("loss", "half, squared, or quadratic 1 at 3 for (w − 3)².", ("half", "squared")),
    "mask": Field("mask", "0s and 1s fix the mask; auto draws it."),
    "draws": Field("draws", "Draws that a problem gives; auto uses the generator."),
    "gradient": Field("gradient", "A gradient that a problem gives; auto computes it."),
}
FIXABLE = ("mask", "draws", "gradient")


def _start_of(values: Vector) -> str:
    if len(values) <= _SHOWN_ELEMENTS:
        return exacts(values)
    return f"({len(values):,}) {exacts(values[:_SHOWN_ELEMENTS])} …"


def shown(setup: Setup, name: str) -> str:
    value = getattr(setup, name)
    if name == "mask" and value is not None:
        value = value[: _SHOWN_ELEMENTS + 1]
        return exacts(value * 1.0)
    return "none" if name == "input" and value is None else argument(value, _start_of).lower()


def editable(setup: Setup, name: str) -> str:
    """The text that editing starts from. A very long vector is typed afresh."""

    def spell(values: Vector) -> str:
        return spelt(values) if len(values) <= 10_000 else pattern_of(values) or ""

    value = getattr(setup, name)
    return "" if value is None else argument(value, spell).lower()


def can_nudge(name: str) -> bool:
    return name == "seed" or bool(FIELDS[name].steps)


def nudge(setup: Setup, name: str, direction: int) -> str | None:
    """The command that takes a field one step up or down, if it can go that way."""
    value = getattr(setup, name)
    if name == "seed":
        return f"SEED {value + direction}"
    steps = list(FIELDS[name].steps)[::direction]
    if isinstance(value, float):
        beyond = (float(step) for step in steps if (float(step) - value) * direction > 1e-12)
        return next((f"{name.upper()} {exact(step)}" for step in beyond), None)
    word = argument(value, _start_of)
    return f"{name.upper()} {steps[(steps.index(word) + 1) % len(steps) if word in steps else 0]}"
