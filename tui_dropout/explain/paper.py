"""An update as exact arithmetic would leave it: 0.1 + 0.2 − 0.3 is 0, and 1e-15 is still 1e-15."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from tui_dropout.core.arrays import Vector, spread
from tui_dropout.core.neuron import Recipe, Start, Update
from tui_dropout.core.setup import Bowl, Setup

_TRUSTED_DIGITS = 14  # of float64's 16, after a few operations
_DIGITS_TO_SPARE = 8
_BLOCK = 32768
# Where no number lies between these two sizes, whatever lies below them is noise.
_GAP = (1e-13, 1e-6)
_NUMBERS = ("old_weights", "old_velocity", "output", "error", "gradient", "velocity", "weights")

# None stands for the update itself, which as a value would keep its own entry alive.
_known: WeakKeyDictionary[Update, Update | None] = WeakKeyDictionary()


def settled(total: Any, *terms: Any) -> Vector:
    """A sum of `terms`, without the noise that comes to the front when they cancel."""
    result = np.array(total, dtype=np.float64, ndmin=1)
    largest = np.broadcast_to(reduce(np.maximum, map(np.abs, terms)), result.shape)
    cancels = (np.abs(result) < largest / 100) & (largest > 1e-290)
    unit = 10 ** (np.floor(np.log10(largest[cancels])) + 1 - _TRUSTED_DIGITS)
    units = np.rint(result[cancels] / unit)
    is_clear = (units == 0) | (np.abs(units) >= 10**_DIGITS_TO_SPARE)
    result[cancels] = np.where(is_clear, units * unit, result[cancels])
    return result


def _settled_sums(totals: Vector, terms: Callable[..., list[Any]], *parts: Vector) -> Vector:
    """In blocks: a million elements at once would need a dozen arrays of that size."""
    result = np.empty(len(totals))
    for start in range(0, len(totals), _BLOCK):
        at = slice(start, start + _BLOCK)
        result[at] = settled(totals[at], *terms(*(part[at] for part in parts)))
    return result


def _shared(values: Vector, original: Vector) -> Vector:
    return original if np.array_equal(values, original) else values


def snapped(weights: Vector, centre: Vector) -> Vector:
    """Weights that only noise tells from the centre are at the centre."""
    centre = spread(centre, len(weights))
    is_there = _settled_sums(weights - centre, lambda *terms: [*terms], weights, centre) == 0
    return _shared(np.where(is_there, centre, weights), weights)


def velocity_terms(setup: Setup, v: Any, g: Any) -> list[Any]:
    rule, beta, lr = setup.rule, setup.beta, setup.lr
    return [rule.velocity(v, 0.0, beta, lr), rule.velocity(0.0, g, beta, lr)]


def weight_terms(setup: Setup, w: Any, v: Any, g: Any) -> list[Any]:
    """`v` is the new velocity."""
    rule, beta, lr = setup.rule, setup.beta, setup.lr
    look_ahead = [rule.move(0.0, g, beta, lr)] if "g" in rule.weights_formula else []
    return [w, rule.move(v, 0.0, beta, lr), *look_ahead]


def _reworked(update: Update, weights: Vector, velocity: Vector) -> Update:
    setup, own = update.setup, update.recipe

    def output(u: Update) -> float:
        largest = np.abs(u.old_weights * u.activations).max()
        return float(settled(own.output(u), largest, setup.bias)[0])

    def new_velocity(u: Update) -> Vector:
        terms = partial(velocity_terms, setup)
        values = _settled_sums(own.velocity(u), terms, u.old_velocity, u.gradient)
        return _shared(values, update.velocity)

    def new_weights(u: Update) -> Vector:
        terms = partial(weight_terms, setup)
        values = _settled_sums(own.weights(u), terms, u.old_weights, u.velocity, u.gradient)
        return _shared(values, update.weights)

    recipe = Recipe(
        mask=lambda _: update.mask,
        activations=lambda _: update.activations,
        output=output,
        error=lambda u: float(settled(own.error(u), u.output, setup.target)[0]),
        gradient=lambda u: _shared(own.gradient(u), update.gradient),
        velocity=new_velocity,
        weights=new_weights,
    )
    if isinstance(setup.loss, Bowl) and setup.gradient is None:
        weights = snapped(weights, setup.loss.c)
    reworked = Update(setup, Start(update.number, weights, velocity), recipe)
    reworked.recipe = own  # the one above refers to `update`, and would keep it alive
    return reworked


def _typed(setup: Setup) -> Iterator[Any]:
    for value in setup.values:
        if isinstance(value, float | np.ndarray) and value is not setup.draws:
            yield value


def _any_between(values: Any, low: float, high: float) -> bool:
    size = np.abs(values)
    return bool(np.any((size > low) & (size < high)))


def _carries_noise(u: Update) -> bool:
    """Whether the start holds specks that an earlier update's cancelling must have left."""
    low, high = _GAP
    return (
        u.number > 1
        and any(_any_between(values, 0, low) for values in (u.old_weights, u.old_velocity))
        and not any(_any_between(getattr(u, name, 0), low, high) for name in _NUMBERS)
        and not any(
            _any_between(values, 0, high) or _any_between(values, 1 / high, np.inf)
            for values in _typed(u.setup)
        )
    )


def on_paper(update: Update) -> Update:
    """Every number in the result can be shown at face value."""
    if update not in _known:
        with np.errstate(all="ignore"):
            paper = _reworked(update, update.old_weights, update.old_velocity)
            if _carries_noise(paper):
                start = (paper.old_weights, paper.old_velocity)
                paper = _reworked(update, *(np.where(np.abs(x) < _GAP[0], 0, x) for x in start))
        pairs = ((getattr(paper, name, 0), getattr(update, name, 0)) for name in _NUMBERS)
        _known[paper] = None
        _known[update] = None if all(np.array_equal(*pair) for pair in pairs) else paper
    return _known[update] or update
