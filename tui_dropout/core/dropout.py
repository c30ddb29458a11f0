"""Masks, and dropout in training and in evaluation. `p` is always the drop rate."""

import math
from functools import lru_cache
from typing import Any, Literal, TypeVar

import numpy as np

from tui_dropout.core import lcg
from tui_dropout.core.arrays import Floats, Mask, States

Scaling = Literal["inverted", "classic"]
FloatArray = TypeVar("FloatArray", bound=Floats)

_INTEGER_OF_SIZE = {size: np.dtype(f"i{size}") for size in (2, 4, 8)}


def lowest_kept_state(p: float) -> int:
    """u < p drops. Carried back to the states, so that no u has to be made."""
    return math.ceil(p * lcg.LEVELS) << lcg.SHIFT


def draw_mask(n: int, p: float, seed: int, skip: int = 0) -> Mask:
    """The mask from the n draws after the first `skip`; True is kept."""
    if n <= lcg.BLOCK:
        kept: Mask = lcg.states(n, seed, skip) >= _operands(p, 8)[0]
        return kept
    kept, lowest = np.empty(n, np.bool_), lowest_kept_state(p)
    for place, states in lcg.state_blocks(n, seed, skip):
        np.greater_equal(states, lowest, out=kept[place])
    return kept


def masked(x: FloatArray, kept: Mask) -> FloatArray:
    """Multiplying the bit patterns by 0 or 1 gives exactly +0 even for inf, nan and negatives."""
    bits = _INTEGER_OF_SIZE[x.itemsize]
    if x.itemsize == 8 and x.size > lcg.BLOCK:
        # NumPy scales a long result in place only if it is no view, and new memory is slow.
        result = np.empty_like(x)
        np.multiply(x.view(bits), kept, result.view(bits))
    else:
        result = np.multiply(x.view(bits), kept).view(x.dtype)
    return result


@lru_cache(maxsize=16)
def _operands(p: float, size: int) -> tuple[Any, Any, Any]:
    """The lowest kept state, 1 − p and an integer type, in the forms that NumPy takes fastest."""
    lowest = lowest_kept_state(p)
    return (
        np.array(lowest, np.uint32 if lowest < lcg.MODULUS else np.uint64),
        # In float16 a small 1 − p would round to 0, and a dropped element would be 0 / 0.
        np.array(1 - p or 1, np.float32 if size == 4 else np.float64),
        _INTEGER_OF_SIZE[size],
    )


def _train_block(x: FloatArray, states: States, p: float, out: Any = None) -> FloatArray:
    lowest, q, bits = _operands(p, x.itemsize)
    result: FloatArray = np.multiply(x.view(bits), states >= lowest, out).view(x.dtype)
    np.divide(result, q, result)
    return result


def train_from_seed(x: FloatArray, p: float, seed: int) -> FloatArray:
    """Inverted dropout of a flat array, a block at a time so that the mask stays in cache."""
    if len(x) <= lcg.BLOCK:  # then the time goes on calls, and not on numbers
        return _train_block(x, lcg.first_block(len(x), seed), p)
    result = np.empty_like(x)
    bits = result.view(_INTEGER_OF_SIZE[x.itemsize])
    for place, states in lcg.state_blocks(len(x), seed):
        _train_block(x[place], states, p, bits[place])
    return result
