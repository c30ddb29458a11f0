"""How far rounding on the way could move a result: its steps, worked on intervals.

An interval is an array whose axes are its two ends, the rows, the units of an even layer and those
of an odd one. Neighbouring layers never share an axis, so any step's formula broadcasts as written.
"""

from collections.abc import Iterator
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from tui_dropout.core import expressions as ex
from tui_dropout.core.arrays import Numbers
from tui_dropout.core.expressions import Axis, Expr, Symbol
from tui_dropout.core.rules import OLD_S, S_HAT, S
from tui_dropout.core.update import Update
from tui_dropout.practice.problem import Answers, Question

Interval: TypeAlias = "np.ndarray[Any, Any]"
Factor: TypeAlias = tuple[Expr, bool]  # and whether it divides

_OUTWARD = np.array([-1.0, 1.0]).reshape(2, 1, 1, 1)
_FLOAT32 = 2.0**-23
_PRINTED_DECIMALS, _MOST_DECIMALS = 4, 12
_UNITS = [10.0**-decimals * _OUTWARD for decimals in range(_MOST_DECIMALS + 1)]
_DIVISORS = (OLD_S.role, S.role, S_HAT.role)
_MOST_UPDATES_BACK = 3
_MOST_REORDERED = 5  # factors


def leading_place(values: Numbers) -> Numbers:
    """The power of ten of each first digit."""
    place: Numbers = 10.0 ** np.floor(np.log10(np.abs(values * 1.0).clip(1e-290, 1e308)))
    return place


def _dimension(axis: Axis) -> int:
    return 1 if axis.name in (ex.ROWS, "") else 2 + int(axis.name) % 2


def _is_turned(symbol: Symbol) -> bool:
    return _dimension(symbol.axes[0]) > _dimension(symbol.axes[1])


def _point(values: Any, symbol: Symbol | None = None) -> Interval:
    point: Interval = np.array([values, values], np.float64)
    shape = [2, 1, 1, 1]
    if symbol is not None and point.ndim > 1:
        rows, columns = map(_dimension, symbol.axes)
        shape[rows] *= symbol.shape[0]
        shape[columns] *= symbol.shape[1]
        point = point.reshape(2, *symbol.shape).mT if _is_turned(symbol) else point
    return point.reshape(shape)


def _spanning(first: Interval, *others: Interval) -> Interval:
    """Of values whose two ends are in any order."""
    least, most = reduce(np.minimum, others, first), reduce(np.maximum, others, first)
    return np.array([np.minimum(least[0], least[1]), np.maximum(most[0], most[1])])


def _hull(first: Interval, *others: Interval) -> Interval:
    return _spanning(first, *others) if others else first


def _times(a: Interval, b: Interval) -> Interval:
    products: Interval = np.concatenate([a * b, a * b[::-1]])
    return np.array([np.minimum.reduce(products), np.maximum.reduce(products)])


def _as_written(expr: Expr) -> Expr:
    return _as_written(expr.parts[0]) if isinstance(expr, ex.Tuned) else expr


def _factors(expr: Expr) -> list[Factor]:
    match _as_written(expr):
        case ex.Product(parts=parts):
            return [factor for part in parts for factor in _factors(part)]
        case ex.Quotient(parts=[above, below]):
            return [*_factors(above), (below, True)]
    return [(_as_written(expr), False)]


def _decimals(values: Any) -> int:
    """How many an array was typed with."""
    sample = np.ravel(values)[:256]
    fitting = (k for k in range(_MOST_DECIMALS) if (np.round(sample, k) == sample).all())
    return next(fitting, _MOST_DECIMALS)


class Bounds:
    """A subclass says what becomes of a given, and of a result before it is used again."""

    def __init__(self, update: Update, answers: Answers, offset: int, decimals: int) -> None:
        self._latest, self._answers, self._offset = update, answers, offset
        self.decimals = decimals
        self._update, self._step = update, ""  # which is being worked, and the step's role
        self._known: dict[tuple[int, Expr], Interval] = {}
        self._reciprocals: dict[tuple[int, Expr, bool], Interval] = {}

    def _given(self, values: Any, symbol: Symbol, is_carried: bool) -> Interval:
        raise NotImplementedError

    def _passed_on(self, result: Interval) -> Interval:
        raise NotImplementedError

    def _curve_error(self) -> float:
        """That of a sigmoid or tanh, which is itself worked in several steps."""
        raise NotImplementedError

    def _added(self, total: Interval, terms: int, size: Any) -> Interval:
        return total

    @np.errstate(all="ignore")
    def of(self, symbol: Symbol) -> tuple[Numbers, Numbers]:
        """The least and the most, row by row; nan where a division may have met 0."""
        self._step = symbol.role
        ends = self._value(self._update.model.steps[symbol].expr)
        ends = ends + _point(np.zeros(symbol.shape), symbol)
        least, most = (ends.swapaxes(2, 3) if _is_turned(symbol) else ends).reshape(2, -1)
        return least, most

    def _result(self, symbol: Symbol, update: Update) -> Interval:
        outer, (self._update, self._step) = (self._update, self._step), (update, symbol.role)
        result = self._value(update.model.steps[symbol].expr)
        offset = self._offset - self._latest.number + update.number
        if (answer := self._answers.get(Question(symbol, offset))) is not None:
            # Whoever gave the exact value has left earlier roundings behind.
            truth = np.ravel(update[symbol])
            is_exact = (abs(answer - truth) <= 1e-12 * abs(truth)).all()
            result = _hull(_point(answer, symbol), *([] if is_exact else [result]))
        result = self._passed_on(result)
        self._update, self._step = outer
        return result

    def _symbol(self, symbol: Symbol) -> Interval:
        update, origin = self._update, self._update.start.origin
        if symbol.role in ("mask", "time"):
            return _point(update[symbol], symbol)
        if symbol in update.model.steps:
            return self._result(symbol, update)
        if origin is not None and self._latest.number - update.number < _MOST_UPDATES_BACK:
            for made in origin.model.steps:
                if origin.model.carried.get(made.name) == symbol.name:
                    return self._result(made, origin)
        is_carried = update.number > 1 and symbol.name in update.start.values
        return self._given(update[symbol], symbol, is_carried)

    def _operand(self, expr: Expr) -> Interval:
        expr = _as_written(expr)
        if isinstance(expr, ex.Negative):
            return -self._operand(expr.parts[0])[::-1]
        is_result = isinstance(expr, ex.Product | ex.Quotient | ex.Power | ex.Call | ex.Total)
        return self._passed_on(self._value(expr)) if is_result else self._value(expr)

    def _reciprocal(self, expr: Expr) -> Interval:
        """1 − p divides in several steps, and in each arrangement of them."""
        if (key := (self._update.number, expr, self._step in _DIVISORS)) not in self._reciprocals:
            value = self._operand(expr)
            value = np.where(value[0] * value[1] > 0, 1 / value[::-1], np.nan)
            self._reciprocals[key] = np.where(np.abs(value) > 1, self._passed_on(value), value)
        return self._reciprocals[key]

    def _multiplied(self, factors: list[Factor]) -> Interval:
        """In any order, and perhaps with ÷ 0.7 turned into × 1.4286."""
        masks: list[Interval] = []
        values: list[Interval] = []
        for part, divides in factors:
            value = self._reciprocal(part) if divides else self._operand(part)
            (masks if getattr(part, "role", "") == "mask" else values).append(value)

        def ending_with(last: int) -> Interval:
            others = values[:last] + values[last + 1 :]
            return _times(reduce(lambda a, b: self._passed_on(_times(a, b)), others), values[last])

        if len(values) > 2:
            values = [_hull(*map(ending_with, range(len(values))[-_MOST_REORDERED:]))]
        return reduce(np.multiply, masks, reduce(_times, values or [_point(1.0)]))

    def _arrangements(self, factors: list[Factor]) -> Iterator[Interval]:
        """As written; ηv̂ as ηv / (1 − βᵗ); and η(g + βv) as ηg + ηβv."""
        yield self._multiplied(factors)
        steps = self._update.model.steps
        for k, (part, divides) in enumerate(factors if len(factors) <= _MOST_REORDERED else ()):

            def with_in_place(expr: Expr, k: int = k) -> Interval:
                return self._multiplied([*factors[:k], *_factors(expr), *factors[k + 1 :]])

            match None if divides else part:
                case Symbol() as name if name in steps and isinstance(
                    steps[name].expr, ex.Quotient
                ):
                    yield with_in_place(steps[name].expr)
                case ex.Sum(parts=terms) if not isinstance(terms[0], ex.Number):
                    yield reduce(np.add, [self._passed_on(with_in_place(term)) for term in terms])
                case ex.Total(parts=[term], axis=axis):
                    yield self._passed_on(with_in_place(term)).sum(_dimension(axis), keepdims=True)

    def _softmax(self, z: Interval, across: int) -> Interval:
        """A power stands above the line and below it, and is the same number in both."""
        top = z[1:].max(across, keepdims=True)
        powers = self._passed_on(np.exp(z - top + np.clip(top, -3, 0)))
        others = powers.sum(across, keepdims=True) - powers
        shares: Interval = powers / (powers + others[::-1]) + _OUTWARD * 2 * self._curve_error()
        return shares

    def _value(self, expr: Expr) -> Interval:
        if (key := (self._update.number, expr)) not in self._known:
            self._known[key] = self._worked(_as_written(expr))
        return self._known[key]

    def _worked(self, expr: Expr) -> Interval:
        match expr:
            case Symbol():
                return self._symbol(expr)
            case ex.Number():
                return _point(float(expr.value))
            case ex.Negative():
                return -self._value(expr.parts[0])[::-1]
            case ex.Quotient(parts=[ex.Call(function=ex.EXP, parts=[z]), ex.Total(axis=axis)]):
                return self._softmax(self._operand(z), _dimension(axis))
            case ex.Product() | ex.Quotient():
                return _hull(*self._arrangements(_factors(expr)))
            case ex.Columns():
                return np.concatenate(list(map(self._value, expr.parts)), 2)
        first, *others = parts = list(map(self._operand, expr.parts))
        match expr:
            case ex.Variable():
                return first[:, :, expr.column : expr.column + 1]
            case ex.Sum():
                return self._added(reduce(np.add, parts), 1, sum(map(np.abs, parts)))
            case ex.Total():
                total, size = np.stack([first, abs(first)]).sum(
                    1 + _dimension(expr.axis), keepdims=True
                )
                return self._added(total, expr.axis.size, size)
        # Each function rises or falls throughout, or turns at 0, or so gently that it is lost.
        turning = np.clip(0 * first, first[:1], first[1:])
        if not isinstance(expr, ex.Call):
            power = _spanning(first ** others[0], first ** others[0][::-1], turning ** others[0])
            return self._added(power, 1, np.abs(power))
        function = expr.function
        value = _spanning(function.apply(first) * 1.0, function.apply(turning) * 1.0)
        if function.saturates and function is not ex.EXP:
            value = value + _OUTWARD * self._curve_error()
        return self._added(value, 1, np.abs(value))


class ByHand(Bounds):
    """Any result may be rounded to `decimals` or more. One that is already so short stays put."""

    def _rounded(self, value: Interval, decimals: int) -> Interval:
        unit = _UNITS[decimals]
        units = value / unit
        nearest, finer = np.floor(units + 0.500001), np.ceil(units * 10 - 1e-6) / 10
        rounded: Interval = np.maximum(np.maximum(nearest, finer), units) * unit
        if self._step in _DIVISORS:  # nobody careful rounds one away to nothing
            rounded[0] = np.where(value[0] > 0, np.maximum(rounded[0], value[0] / 2), rounded[0])
        return rounded

    def _passed_on(self, result: Interval) -> Interval:
        return self._rounded(result, self.decimals)

    def _curve_error(self) -> float:
        return 0.49 * 10.0**-self.decimals

    def _given(self, values: Any, symbol: Symbol, is_carried: bool) -> Interval:
        """A setting is used as it is, unless it is like 1/3."""
        point, numbers = _point(values, symbol), np.ravel(values).tolist()
        if not is_carried and all(round(x, _PRINTED_DECIMALS) == x for x in numbers):
            return point
        outer, self._step = self._step, symbol.role
        if is_carried or any(float(f"{x:.12g}") != x for x in numbers):
            point = self._passed_on(point)
        elif np.ndim(values):
            point = self._rounded(point, max(self.decimals, _PRINTED_DECIMALS))
        self._step = outer
        return point


class ByProgram(Bounds):
    """In float32, from inputs that were themselves rounded if printed as finely as the answer."""

    def _passed_on(self, result: Interval) -> Interval:
        return result

    def _curve_error(self) -> float:
        return _FLOAT32

    def _added(self, total: Interval, terms: int, size: Any) -> Interval:
        widened: Interval = total + _OUTWARD * (size * (_FLOAT32 * terms**0.5))
        return widened

    def _arrangements(self, factors: list[Factor]) -> Iterator[Interval]:
        product = self._multiplied(factors)
        yield self._added(product, len(factors) - 1, np.abs(product))

    def _given(self, values: Any, symbol: Symbol, is_carried: bool) -> Interval:
        point = _point(values, symbol)
        point = self._added(point, self._update.number**2 if is_carried else 1, np.abs(point))
        decimals = _decimals(values) if np.ndim(values) and not is_carried else 0
        if decimals >= max(self.decimals, _PRINTED_DECIMALS):
            point = point + _OUTWARD * 10.0**-decimals / 2
        return point
