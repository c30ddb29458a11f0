"""How well typed numbers fit a value: the one rule for rounding."""

import math
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from tui_dropout.core.arrays import Mask, Numbers, Vector
from tui_dropout.core.expressions import Symbol
from tui_dropout.core.rules import W
from tui_dropout.core.update import Update
from tui_dropout.practice.bounds import Bounds, ByHand, ByProgram, leading_place
from tui_dropout.practice.problem import NO_ANSWERS, Answers

_SAME = 1e-9
_FLOAT_NOISE = 1e-13  # relative: past 10,000 it outgrows _SAME
_SLACK = 1 + 1e-9  # so that a tie may be rounded either way
_DECIMALS, _DIGITS = 4, 3  # an answer needs one or the other
_FEWEST_CARRIED, _MOST_CARRIED = 3, 12  # decimals
_NEAR_SHARE, _NEAR_UNITS = 0.002, 10  # how far rounding on the way may take an answer that passes
_FAR = 0.02  # as a share, or as a difference
_SAMPLE = 256
_HAND_SIZED, _MOST_BOUNDED = 5000, 200_000  # products in an update


class Fit(IntEnum):
    NONE = 0
    EARLY = 1  # rounded on the way to fewer decimals than it shows
    SHORT = 2  # a rounding to too few digits
    BLURRED = 3  # fairly rounded, but too little of the value is left
    CARRIED = 4  # what fair rounding on the way, or a program, comes to
    ROUNDED = 5
    EXACT = 6


class Target(NamedTuple):
    """What an answer is held against, and the steps that lead there if there are any."""

    values: Sequence[Numbers]  # the true one, then any that follows from the learner's own answers
    update: Update | None = None
    symbol: Symbol | None = None
    answers: Answers = NO_ANSWERS
    offset: int = 0


@np.errstate(all="ignore")
def same(a: Numbers, b: Numbers) -> Mask:
    """nan and inf count as one value: which of them a division by zero gives is an accident."""
    near: Mask = np.abs(a * 1.0 - b) <= np.maximum(_SAME, np.abs(b * _FLOAT_NOISE))
    return np.where(np.isfinite(b), near, ~np.isfinite(a))


def last_places(values: Vector) -> Vector:
    """The power of ten of each last digit that is not 0; 0 where there are too many to tell."""
    place = np.where(values == 0, 1.0, 0.0)
    open_ = np.flatnonzero(np.isfinite(values) & (values != 0))
    sizes = np.abs(values[open_])
    leading = leading_place(sizes)
    for digits in range(14):
        unit = leading * 10.0**-digits
        units = sizes / unit
        ends = np.abs(units - np.rint(units)) <= units * 1e-15
        if ends.any():
            place[open_[ends]] = unit[ends]
            open_, sizes, leading = open_[~ends], sizes[~ends], leading[~ends]
        if not len(open_):
            break
    return place


def _coarsest_allowed(values: Numbers) -> Vector:
    """Four decimals or three significant digits, whichever is rougher."""
    return np.maximum(10.0**-_DECIMALS, leading_place(values) * 10.0 ** (1 - _DIGITS))


def _is_in_reach(typed: Numbers, values: Numbers) -> bool:
    """No rounding goes further. A sample rules out most values, which spares any finer work."""
    if (stride := len(values) // _SAMPLE) > 1:
        typed, values = typed[::stride], values[::stride]
    for x, value in zip(typed.tolist(), values.tolist(), strict=True):
        if not math.isfinite(value):
            if not math.isnan(x):
                return False
        elif not ((gap := abs(x - value)) <= _FAR or gap <= _FAR * abs(value)):
            return False
    return True


def confusable(a: Numbers, b: Numbers) -> bool:
    """Whether one plain rounding might pass for both."""
    if a.dtype.kind != "f":
        return bool(same(a, b).all())
    if not _is_in_reach(a, b):
        return False
    reach = (_coarsest_allowed(a) + _coarsest_allowed(b)) / 2 * _SLACK
    return bool((np.isfinite(b) & (np.abs(a - b) <= reach)).all())


def _products(update: Update) -> int:
    network = update.model.network
    return update.model.elements * (network.outline.rows if network else 1)


class Typed:
    """A learner's numbers. `places` gives each one's last digit, and is 0 for a fraction.

    `shown` is how many decimals the drill has printed of earlier results, if it has.
    """

    def __init__(
        self, values: Vector, places: Callable[[], Vector] | None = None, shown: int = _MOST_CARRIED
    ) -> None:
        self.values, self._places, self._shown = values, places, shown

    @cached_property
    def _place(self) -> Vector:
        if self._places is None or len(self.values) > _HAND_SIZED:  # reading twice would be slow
            return last_places(self.values)
        places = self._places()
        is_whole = places == 1  # 1250 may be to the ten
        return np.where(is_whole, last_places(self.values), places) if is_whole.any() else places

    @cached_property
    def _needed_place(self) -> Vector:
        """With too few digits a number is taken at its word: 0.41 is 0.4100."""
        coarsest = _coarsest_allowed(self.values)
        is_enough = (self._place <= coarsest * _SLACK) | (coarsest >= 1)
        return np.where(is_enough, np.minimum(self._place, coarsest), 10.0**-_DECIMALS)

    @cached_property
    def _noise(self) -> Vector:
        return np.abs(self.values * 1e-15)

    def _between(self, least: Numbers, most: Numbers, place: "Vector | float") -> Mask:
        reach = place * (_SLACK / 2) + self._noise
        return (least - reach <= self.values) & (self.values <= most + reach)

    def _nearness(self, value: Numbers) -> Numbers:
        unit = self._place.clip(10.0**-_DECIMALS, 10.0**-_FEWEST_CARRIED)
        reach: Numbers = np.maximum(np.abs(value) * _NEAR_SHARE, unit * _NEAR_UNITS)
        return reach

    def _is_near(self, value: Numbers) -> Mask:
        reach = self._nearness(value)
        return self._between(value - reach, value + reach, self._needed_place)

    def could_be(self, value: Numbers) -> bool:
        return _is_in_reach(self.values, value)

    @property
    def is_print_out(self) -> bool:
        """With digits down among float32's noise, so that it has no more to give."""
        return bool((self._place <= leading_place(self.values) * 1e-6).any())

    def is_padding_of(self, value: Numbers) -> bool:
        """Whether 0.1010 stands for 0.101, which is 0.1013 rounded."""
        if value.dtype.kind != "f" or not self.could_be(value):
            return False
        place = np.minimum(last_places(self.values), _coarsest_allowed(value))
        return bool(self._between(value, value, place).all())

    @np.errstate(all="ignore")
    def fit(self, target: Target) -> Numbers:
        """A `Fit` for each element."""
        fits = np.zeros(len(self.values), np.int8)

        def reach(fit: Fit, where: Mask) -> None:
            np.maximum(fits, where * np.int8(fit), out=fits)

        for value in target.values:
            reach(Fit.EXACT, same(self.values, value))
        truth = target.values[0]
        if truth.dtype.kind != "f" or fits.all():
            return fits
        # 0 for 0.3 is a wrong answer, not a rough one; so is 10 for 12.5.
        coarsest = np.where(self.values == 0, 0.01, np.maximum(leading_place(truth) / 10, 1.0))
        rough = np.minimum(self._place, coarsest)
        for value in target.values:
            reach(Fit.ROUNDED, self._between(value, value, self._needed_place))
            reach(Fit.SHORT, self._between(value, value, rough))
        if target.update is not None and target.symbol in target.update.model.steps:
            for fit, where in self._on_the_way(target, fits < Fit.CARRIED, rough):
                reach(fit, where)
        return fits

    def _on_the_way(self, target: Target, open_: Mask, rough: Vector) -> list[tuple[Fit, Mask]]:
        """What rounding before the last step explains of the elements still `open_`."""
        truth, update, symbol = target.values[0], target.update, target.symbol
        assert update is not None and symbol is not None
        is_by_hand = _products(update) <= _HAND_SIZED
        if not open_.any() or not (is_by_hand or self.could_be(truth)):
            return []
        near = reduce(np.logical_or, map(self._is_near, target.values))
        place = self._needed_place
        has_root = symbol.role == W.role and update.setup.rule.is_adaptive
        if _products(update) > _MOST_BOUNDED:
            # Too long to bound: a program's noise, and an input's last digit scaled a little.
            reach = 1e-5 * (np.abs(truth) + np.abs(truth).mean()) + 2 * np.minimum(place, 1e-4)
            return [(Fit.CARRIED, self._between(truth - reach, truth + reach, place))]

        def bounds(kind: type[Bounds], decimals: int) -> tuple[Numbers, Numbers]:
            return kind(update, target.answers, target.offset, decimals).of(symbol)

        found, could_be_fair = [], np.zeros_like(near)
        if is_by_hand:
            least, most = roughest = bounds(ByHand, _FEWEST_CARRIED)
            fair = self._between(least, most, np.minimum(self._place, 10.0**-_FEWEST_CARRIED))
            found.append((Fit.BLURRED, fair & (self._place * _SLACK >= 10.0**-_FEWEST_CARRIED)))
            could_be_fair = self._between(least, most, place)
        if not (near | could_be_fair).any():
            return found
        if is_by_hand:
            found += [
                (Fit.SHORT, near & self._between(least, most, rough) & (rough > place)),
                (Fit.EARLY, near & self._between(2 * least - truth, 2 * most - truth, place)),
            ]
            if (is_rougher := open_ & near & (place > 2 * 10.0**-_DECIMALS)).any():
                rougher = bounds(ByHand, _FEWEST_CARRIED - 1)
                found.append((Fit.EARLY, is_rougher & self._between(*rougher, place)))
        decimals = np.rint(-np.log10(place)).clip(_FEWEST_CARRIED, _MOST_CARRIED)
        for k in map(int, np.unique(decimals[open_])):
            these = open_ & (decimals == k)
            if is_by_hand and (these & could_be_fair).any():
                carried = min(k, self._shown)
                low, high = roughest if carried == _FEWEST_CARRIED else bounds(ByHand, carried)
                fair = these & self._between(low, high, place)
                # Where rounding could give almost anything, being in its range shows little.
                # So it is in g / √s, whose bounds do not know that the errors in g cancel.
                is_telling = (high - low <= 2 * self._nearness(truth)) & (not has_root)
                passes = fair & near & (is_telling | self._between(truth, truth, 5 * place))
                found += [(Fit.BLURRED, fair & (carried == k)), (Fit.CARRIED, passes)]
                these &= ~passes
            if (these & near).any():
                fair = these & near & self._between(*bounds(ByProgram, k), place)
                found.append((Fit.CARRIED, fair))
        return found
