"""One update of a linear neuron, in five stages, keeping every intermediate value."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tui_dropout.core import dropout
from tui_dropout.core.arrays import Mask, Vector, spread
from tui_dropout.core.setup import Bowl, Setup

ACTIVATIONS, OUTPUT, GRADIENT, VELOCITY, WEIGHTS = range(1, 6)


class Start(NamedTuple):
    """Where update `number` sets out from."""

    number: int
    weights: Vector
    velocity: Vector

    @staticmethod
    def typed(setup: Setup) -> "Start":
        return Start(1, spread(setup.weights, setup.size), spread(setup.velocity, setup.size))


def output(weights: Vector, activations: Vector, bias: float) -> float:
    # Not np.dot: BLAS adds in an order that differs from machine to machine.
    return float(np.add.reduce(weights * activations)) + bias


def _mask(u: "Update") -> Mask:
    return u.setup.take_mask(len(u.input), u.number)


def _activations(u: "Update") -> Vector:
    return dropout.train(u.input, u.mask, u.setup.p, u.setup.scaling)


def _output(u: "Update") -> float:
    return output(u.old_weights, u.activations, u.setup.bias)


def _error(u: "Update") -> float:
    return u.output - u.setup.target


def _gradient(u: "Update") -> Vector:
    setup = u.setup
    if setup.gradient is not None:
        return setup.gradient
    if isinstance(setup.loss, Bowl):
        return setup.loss.gradient(u.old_weights)
    return u.slope * u.activations


def _velocity(u: "Update") -> Vector:
    velocity: Vector = u.setup.rule.velocity(u.old_velocity, u.gradient, u.setup.beta, u.setup.lr)
    return velocity


def _weights(u: "Update") -> Vector:
    move: Vector = u.setup.rule.move(u.velocity, u.gradient, u.setup.beta, u.setup.lr)
    return u.old_weights + move


class Recipe(NamedTuple):
    """How each value is made from those before it. A mistake is this with one entry replaced."""

    mask: Callable[["Update"], Mask] = _mask
    activations: Callable[["Update"], Vector] = _activations
    output: Callable[["Update"], float] = _output
    error: Callable[["Update"], float] = _error
    gradient: Callable[["Update"], Vector] = _gradient
    velocity: Callable[["Update"], Vector] = _velocity
    weights: Callable[["Update"], Vector] = _weights


CORRECT = Recipe()


def first_stage(setup: Setup) -> int:
    """A given gradient skips stages 1 to 3, and a quadratic loss has no activations."""
    if setup.gradient is not None:
        return VELOCITY
    return OUTPUT if isinstance(setup.loss, Bowl) else ACTIVATIONS


class Update:
    """`input`, `mask`, `activations`, `output` and `error` exist where `setup.uses_neuron`."""

    def __init__(self, setup: Setup, start: Start, recipe: Recipe = CORRECT) -> None:
        self.setup, self.recipe = setup, recipe
        self.number, self.old_weights, self.old_velocity = start
        self.loss: float | None = None
        if setup.uses_neuron and setup.input is not None:
            self.input: Vector = setup.input
            self.mask: Mask = recipe.mask(self)
            self.activations: Vector = recipe.activations(self)
            self.output: float = recipe.output(self)
            self.error: float = recipe.error(self)
            self.loss = self.error * self.error * (0.5 if setup.loss == "half" else 1)
        elif setup.gradient is None and isinstance(setup.loss, Bowl):
            self.loss = setup.loss.loss(self.old_weights)
        self.gradient: Vector = recipe.gradient(self)
        self.velocity: Vector = recipe.velocity(self)
        self.weights: Vector = recipe.weights(self)

    @property
    def slope(self) -> float:
        """How the loss changes with the output."""
        return self.error if self.setup.loss == "half" else 2 * self.error

    @property
    def next_start(self) -> Start:
        return Start(self.number + 1, self.weights, self.velocity)

    def split_move(self, j: int) -> tuple[float, float]:
        """Weight j's move: the part from old velocity, and the part from the new gradient."""
        v, g = float(self.old_velocity[j]), float(self.gradient[j])
        return self.setup.rule.split_move(v, g, self.setup.beta, self.setup.lr)
