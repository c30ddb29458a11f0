"""Whether typed numbers are given values, or roundings of them."""

from functools import cached_property

import numpy as np

from tui_dropout.core.arrays import Mask, Vector
from tui_dropout.practice.method import Values

_SAME = 1e-9
_FLOAT_NOISE = 1e-13  # relative: past 10,000 it outgrows _SAME
_SLACK = 1 + 1e-9  # so that a tie may be rounded either way
_DECIMALS, _DIGITS = 4, 3
_SAMPLE = 256


def same(a: Values, b: Values) -> Mask:
    """nan and inf count as one value: which of them a division by zero gives is an accident."""
    with np.errstate(all="ignore"):
        near: Mask = np.abs(a * 1.0 - b) <= np.maximum(_SAME, np.abs(b * _FLOAT_NOISE))
    return np.where(np.isfinite(b), near, ~np.isfinite(a))


def _leading_place(values: Values) -> Vector:
    """The power of ten of each first digit."""
    place: Vector = 10.0 ** np.floor(np.log10(np.clip(np.abs(values * 1.0), 1e-290, 1e308)))
    return place


def _last_place(values: Vector) -> Vector:
    """The power of ten of each last digit that is not 0; 0 where there are too many to tell."""
    place = np.where(values == 0, np.inf, 0.0)
    open_ = np.flatnonzero(np.isfinite(values) & (values != 0))
    sizes = np.abs(values[open_])
    leading = _leading_place(sizes)
    for digits in range(14):
        unit = leading * 10.0**-digits
        units = sizes / unit
        ends = np.abs(units - np.rint(units)) <= units * 1e-15
        if ends.any():
            place[open_[ends]] = unit[ends]
            open_, sizes, leading = open_[~ends], sizes[~ends], leading[~ends]
    return place


def _coarsest_allowed(values: Values) -> Vector:
    """Four decimals or three significant digits, whichever is rougher."""
    return np.maximum(10.0**-_DECIMALS, _leading_place(values) * 10.0 ** (1 - _DIGITS))


def confusable(a: Values, b: Values) -> bool:
    """Whether one answer might pass for both."""
    if a.dtype.kind != "f":
        return bool(same(a, b).all())
    reach = (_coarsest_allowed(a) + _coarsest_allowed(b)) / 2 * _SLACK
    return bool((np.isfinite(b) & (np.abs(a - b) <= reach)).all())


class Answered:
    """A learner's numbers, and the values of which they could be a rounding."""

    def __init__(self, values: Vector, is_exact: bool = False) -> None:
        self.values, self._is_exact = values, is_exact

    @cached_property
    def _place(self) -> Vector:
        return np.zeros(len(self.values)) if self._is_exact else _last_place(self.values)

    def _within(self, target: Values, coarsest: Values) -> Mask:
        with np.errstate(all="ignore"):
            reach = np.minimum(self._place, coarsest) / 2 * _SLACK + np.abs(target * 1e-15)
            close: Mask = (np.abs(self.values - target) <= reach) & np.isfinite(target)
        return close | same(self.values, target)

    def rounds(self, target: Values) -> Mask:
        """To four decimals, or to three or more significant digits."""
        return self._within(target, _coarsest_allowed(target))

    def all_round(self, target: Values) -> bool:
        """A sample rules out most targets, which spares a pass over a long vector."""
        if (stride := len(target) // _SAMPLE) > 1:
            sample = Answered(self.values[::stride], self._is_exact)
            if not sample.rounds(target[::stride]).all():
                return False
        return bool(self.rounds(target).all())

    def rounds_too_far(self, target: Values) -> Mask:
        """0 for 0.3 is a wrong answer, not a rough one; so is 10 for 12.5."""
        coarsest = np.maximum(_leading_place(target) / 10, 1.0)
        return self._within(target, np.where(self.values == 0, 0.01, coarsest))
