"""Each quantity of an update as a formula, and as that formula with the numbers put in."""

from collections.abc import Sequence
from typing import NamedTuple

from tui_dropout.core import neuron
from tui_dropout.core.neuron import Update
from tui_dropout.core.setup import Bowl, Setup
from tui_dropout.text.worked import (
    MOST_LISTED,
    Side,
    added,
    chain,
    given,
    indexed,
    number,
    numbers,
    shown_elements,
    substitute,
    total,
)

STAGE_NAMES = {
    neuron.ACTIVATIONS: "activations",
    neuron.OUTPUT: "output",
    neuron.GRADIENT: "gradient",
    neuron.VELOCITY: "velocity",
    neuron.WEIGHTS: "weights",
}
SYMBOLS = {
    "activations": "a′",
    "output": "o",
    "error": "o − y",
    "loss": "L",
    "gradient": "g",
    "velocity": "v",
    "weights": "w",
}


class Working(NamedTuple):
    """A name, then the sides of its equation from the substitution to the value."""

    name: str
    sides: Sequence[Side]

    def __str__(self) -> str:
        return chain(self.name, *self.sides)

    @property
    def unsolved(self) -> str:
        return chain(self.name, self.sides[0])


def stage_name(setup: Setup, stage: int) -> str:
    return "loss" if stage == neuron.OUTPUT and not setup.uses_neuron else STAGE_NAMES[stage]


def quantities(setup: Setup, stage: int) -> tuple[str, ...]:
    """What a stage computes, in order."""
    name = stage_name(setup, stage)
    return ("output", "error", "loss") if name == "output" else (name,)


def stage_value(update: Update, stage: int, most: int = MOST_LISTED) -> str:
    """What a stage came to, without its working."""
    values = [(name, getattr(update, name)) for name in quantities(update.setup, stage)]
    return "   ".join(
        chain(SYMBOLS[name], number(x) if isinstance(x, float) else numbers(x, most))
        for name, x in values
    )


def training_formula(setup: Setup, x: str = "x") -> str:
    if setup.scaling == "classic":
        return f"m·{x}"
    return "0" if setup.p == 1 else f"m·{x} / (1 − p)"


def formula(setup: Setup, quantity: str) -> str:
    bowl = isinstance(setup.loss, Bowl)
    half = setup.loss == "half"
    return {
        "activations": f"a′ = {training_formula(setup)}",
        "output": "o = Σ w·a′ + b",
        "error": "error = o − y",
        "loss": "L = Σ a(w − c)²" if bowl else f"L = {'½' if half else ''}(o − y)²",
        "gradient": "g = 2a(w − c)" if bowl else f"g = {'' if half else '2'}(o − y)·a′",
        "velocity": f"v ← {setup.rule.velocity_formula}",
        "weights": f"w ← {setup.rule.weights_formula}",
    }[quantity]


def training_sides(setup: Setup, x: float, kept: bool, result: float) -> list[Side]:
    """One element through the mask and the scale."""
    if setup.scaling == "classic" or setup.p == 1:
        sides = [substitute("mx", m=given(kept), x=given(x))]
    else:
        values = {"m": given(kept), "x": given(x), "p": given(setup.p), "q": given(setup.q)}
        sides = [substitute("mx / (1 − p)", **values)]
        if kept:
            sides.append(substitute("x / q", **values))
    return [*sides, number(result)]


def evaluation_sides(setup: Setup, x: float, result: float) -> list[Side]:
    if setup.scaling == "inverted":
        return [Side("x"), number(result)]
    return [substitute("x(1 − p)", x=given(x), p=given(setup.p)), number(result)]


def workings(update: Update, quantity: str, elements: Sequence[int] | None = None) -> list[Working]:
    """One line for a single number; for a vector, a line for each of `elements`."""
    if quantity in _SINGLES:
        return [Working(SYMBOLS[quantity], _SINGLES[quantity](update))]
    if elements is None:
        elements = shown_elements(len(update.weights))
    sides = _ELEMENTS[quantity]
    return [Working(indexed(SYMBOLS[quantity], j), sides(update, j)) for j in elements]


def _output(u: Update) -> list[Side]:
    n = len(u.weights)
    shown = shown_elements(n, 5)
    terms = [
        substitute("wa", w=number(u.old_weights[j]), a=number(u.activations[j])) for j in shown
    ]
    sides = [substitute("s + b", s=added(terms, n), b=given(u.setup.bias))]
    if len(shown) == n:
        sides.append(total([*(u.old_weights * u.activations), u.setup.bias]))
    return [*sides, number(u.output)]


def _error(u: Update) -> list[Side]:
    return [substitute("o − y", o=number(u.output), y=given(u.setup.target)), number(u.error)]


def _bowl_values(bowl: Bowl, u: Update, j: int) -> dict[str, Side]:
    a, c = (values[j if len(values) > 1 else 0] for values in bowl)
    return {"a": given(a), "w": number(u.old_weights[j]), "c": given(c)}


def _loss(u: Update) -> list[Side]:
    loss, n = u.setup.loss, len(u.weights)
    if isinstance(loss, Bowl):
        terms = [substitute("a(w − c)²", **_bowl_values(loss, u, j)) for j in shown_elements(n, 4)]
        opening = added(terms, n)
    else:
        opening = substitute("½(d)²" if loss == "half" else "(d)²", d=number(u.error))
    return [opening, number(u.loss or 0.0)]


def _activation(u: Update, j: int) -> list[Side]:
    return training_sides(u.setup, u.input[j], bool(u.mask[j]), u.activations[j])


def _gradient(u: Update, j: int) -> list[Side]:
    loss = u.setup.loss
    if isinstance(loss, Bowl):
        opening = substitute("2a(w − c)", **_bowl_values(loss, u, j))
    else:
        values = {"d": number(u.error), "a": number(u.activations[j])}
        opening = substitute("(d)a" if loss == "half" else "2da", **values)
    return [opening, number(u.gradient[j])]


def _rule_values(u: Update, j: int, velocity: float) -> dict[str, Side]:
    return {
        "β": given(u.setup.beta),
        "η": given(u.setup.lr),
        "g": number(u.gradient[j]),
        "w": number(u.old_weights[j]),
        "v": number(velocity),
    }


def _velocity(u: Update, j: int) -> list[Side]:
    rule, beta, lr = u.setup.rule, u.setup.beta, u.setup.lr
    v, g = u.old_velocity[j], u.gradient[j]
    opening = substitute(rule.velocity_formula, **_rule_values(u, j, v))
    terms = total([rule.velocity(v, 0.0, beta, lr), rule.velocity(0.0, g, beta, lr)])
    return [opening, terms, number(u.velocity[j])]


def _weight(u: Update, j: int) -> list[Side]:
    rule, beta, lr = u.setup.rule, u.setup.beta, u.setup.lr
    v, g = u.velocity[j], u.gradient[j]
    opening = substitute(rule.weights_formula, **_rule_values(u, j, v))
    terms = [u.old_weights[j], rule.move(v, 0.0, beta, lr)]
    if "g" in rule.weights_formula:
        terms.append(rule.move(0.0, g, beta, lr))
    # w + v needs no line between its substitution and its value.
    middle = [total(terms)] if "η" in rule.weights_formula else []
    return [opening, *middle, number(u.weights[j])]


_SINGLES = {"output": _output, "error": _error, "loss": _loss}
_ELEMENTS = {
    "activations": _activation,
    "gradient": _gradient,
    "velocity": _velocity,
    "weights": _weight,
}
