"""The value of each symbol that no step makes: typed, drawn, or left at its default."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from tui_dropout.core import lcg
from tui_dropout.core.arrays import Vector, frozen, spread
from tui_dropout.core.expressions import Symbol
from tui_dropout.core.losses import Bowl
from tui_dropout.core.model import Model
from tui_dropout.core.network import Layer
from tui_dropout.core.setup import Setup

_FIELDS = {
    "old_weights": "weights",
    "old_velocity": "velocity",
    "old_squares": "squares",
    "given_gradient": "gradient",
}
_DEFAULT_WEIGHT = 0.1
_WEIGHTS_STREAM = 2654435769  # draws on from the seed: far from the masks', at no power of two


@lru_cache(maxsize=2)
def seeded_weights(seed: int, inputs: int, layers: tuple[Layer, ...]) -> list[Vector]:
    """Uniform, in He's range before a ReLU and Glorot's elsewhere, to two decimals."""
    skip, matrices = _WEIGHTS_STREAM, []
    for units, activation in layers:
        fan = inputs if activation == "relu" else inputs + units
        reach = min(max(math.sqrt(6 / fan), 0.01), 1)
        draws = lcg.uniforms(units * inputs, seed, skip).reshape(units, inputs)
        matrices.append(frozen(np.rint((2 * draws - 1) * reach * 100) / 100 + 0.0))
        skip, inputs = skip + draws.size, units
    return matrices


def setting_of(symbol: Symbol) -> tuple[str, int | None] | None:
    """The field and the layer that give a symbol its value, if any do."""
    field = _FIELDS.get(symbol.role, symbol.role)
    if symbol.owner == "B":
        return ("bias", symbol.layer) if field == "weights" else None
    if field in ("weights", "velocity", "squares", "mask", "p"):
        return field, symbol.layer
    return (field, None) if field in Setup._fields else None


def given(setup: Setup, model: Model, number: int, name: str) -> Any:
    """A float, or an array of the symbol's shape. What was typed is known to fit."""
    symbol, network = model.givens[name], model.network
    value: Any
    match symbol.role:
        case "mask":
            return setup.take_mask(symbol.layer, number)
        case "p":
            return setup.rate(symbol.layer)
        case "input":
            value = setup.value("input", None, number)
        case "time":
            return setup.time + number - 1
        case "factors" | "centre" if isinstance(setup.loss, Bowl):
            value = setup.loss.k if symbol.role == "factors" else setup.loss.c
        case _:
            setting = setting_of(symbol)
            value = setup.value(*setting, number) if setting else None
    if isinstance(value, float):
        return value
    if value is None and symbol.role == "old_weights" and symbol.owner == "W":
        if network and network.is_deep:
            outline = network.outline
            return seeded_weights(setup.seed, outline.inputs, outline.layers)[symbol.layer - 1]
        value = _DEFAULT_WEIGHT
    return spread(0.0 if value is None else value, symbol.shape)
