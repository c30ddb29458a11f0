"""An update's numbers as they come out on paper, where 0.1 + 0.2 − 0.3 is 0."""

import math
from collections.abc import Callable
from decimal import Context
from fractions import Fraction
from itertools import repeat
from operator import truediv
from weakref import WeakKeyDictionary

import numpy as np

from tui_dropout.core import expressions as ex
from tui_dropout.core.arrays import Vector
from tui_dropout.core.exact import meant
from tui_dropout.core.expressions import Element, Expr, Index, Symbol
from tui_dropout.core.update import Update

_HAND_SIZED = 300  # numbers in an update; a larger one is shown as float64 has it
_MOST_BITS, _HIGHEST_POWER = 200, 64  # past which a fraction is not worth keeping exact

_FORTY_DIGITS = Context(prec=40, Emin=-700, Emax=700)

_known: WeakKeyDictionary[Update, dict[tuple[str, Index], Fraction]] = WeakKeyDictionary()


@np.errstate(all="raise", under="ignore")
def _in_floats(function: Callable[..., float], *arguments: Fraction) -> float:
    return function(*map(np.float64, arguments))


def _ratio(expr: Expr, value_of: Callable[[Expr], Fraction]) -> tuple[int, int]:
    """Not in lowest terms: reducing at every operation would take most of the time."""
    if not expr.parts:
        return value_of(expr).as_integer_ratio()
    (above, below), *others = map(_ratio, expr.parts, repeat(value_of))
    if isinstance(expr, ex.Product):
        for a, b in others:
            above, below = above * a, below * b
    elif isinstance(expr, ex.Sum):
        for a, b in others:
            above, below = above * b + a * below, below * b
    elif isinstance(expr, ex.Negative):
        above = -above
    elif isinstance(expr, ex.Quotient):
        above, below = above * others[0][1], below * others[0][0]
    elif isinstance(expr, ex.Power):
        return _power(Fraction(above, below), Fraction(*others[0])).as_integer_ratio()
    elif isinstance(expr, ex.Call):
        result = _in_floats(expr.function.apply, x := Fraction(above, below))
        return (x if result == float(x) else meant(result)).as_integer_ratio()
    if not below:
        raise ZeroDivisionError
    return above, below


def _power(x: Fraction, n: Fraction) -> Fraction:
    if n.denominator == 1 and abs(n.numerator) <= _HIGHEST_POWER:
        return _manageable(x**n.numerator)
    return meant(_in_floats(pow, x, n))


def _number(leaf: Expr) -> Fraction:
    assert isinstance(leaf, ex.Number)
    if type(leaf.value) is Fraction:
        return leaf.value
    if not math.isfinite(leaf.value):
        raise ArithmeticError
    return meant(leaf.value)


def exactly(expr: Expr, value_of: Callable[[Expr], Fraction] = _number) -> Fraction:
    """One element's formula, in fractions. Raises ArithmeticError where it has no value."""
    return Fraction(*_ratio(expr, value_of)) if expr.parts else value_of(expr)


def _manageable(x: Fraction) -> Fraction:
    above, below = x.as_integer_ratio()
    is_small = (abs(above) | below).bit_length() <= _MOST_BITS
    return x if is_small else Fraction(_FORTY_DIGITS.divide(above, below))


def _from_step(update: Update, symbol: Symbol, index: Index) -> Fraction:
    def value_of(e: Expr) -> Fraction:
        return exact_value(update, e.symbol, e.index) if isinstance(e, Element) else _number(e)

    expr = update.model.element_formula(symbol, index)
    computed = float(symbol.pick(update.trace, index))
    try:
        value = _manageable(exactly(expr, value_of))
    except ArithmeticError:  # such as the logarithm of an output that has rounded to 0
        return meant(computed)
    is_off = expr.all_of(ex.Call) and not math.isclose(value, computed, rel_tol=1e-9, abs_tol=1e-12)
    return meant(computed) if is_off else value


def _inherited(update: Update) -> dict[tuple[str, Index], Fraction]:
    origin = update.start.origin
    if origin is None:
        return {}
    made = [symbol for symbol in origin.model.steps if symbol.name in origin.model.carried]
    return {
        (origin.model.carried[symbol.name], index): exact_value(origin, symbol, index)
        for symbol in made
        for index in map(symbol.index, range(symbol.size))
    }


def exact_value(update: Update, symbol: Symbol, index: Index = (0, 0)) -> Fraction:
    if update.model.size > _HAND_SIZED:
        return Fraction(f"{float(symbol.pick(update.trace, index)):.15g}")
    if (known := _known.get(update)) is None:
        known = _known[update] = _inherited(update)
    if (value := known.get(key := (symbol.name, index))) is None:
        if symbol in update.model.steps:
            value = known[key] = _from_step(update, symbol, index)
        else:
            value = known[key] = meant(float(symbol.pick(update.trace, index)))
    return value


def exact_array(update: Update, symbol: Symbol) -> Vector:
    """The floats nearest to the exact values, in the symbol's shape."""
    if update.model.size > _HAND_SIZED:
        return np.broadcast_to(update[symbol], symbol.shape)
    values = (exact_value(update, symbol, symbol.index(j)) for j in range(symbol.size))
    return np.array([truediv(*x.as_integer_ratio()) for x in values]).reshape(symbol.shape)
