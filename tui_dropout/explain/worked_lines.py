"""A step with one element's numbers put in. A line gets the digits that make it add up."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from tui_dropout.core import expressions as ex
from tui_dropout.core.expressions import Expr, Index, Symbol
from tui_dropout.core.steps import Step
from tui_dropout.core.update import Update
from tui_dropout.explain.document import Document, Line, maths
from tui_dropout.explain.exact_values import exact_value, exactly
from tui_dropout.explain.notation import name, written
from tui_dropout.text.equations import (
    MOST_LISTED,
    Side,
    bracketed,
    chain,
    given,
    last_place,
    lost_digits,
    shown_elements,
)

_MOST_TERMS = 12
_MOST_PARTS = 400  # of a formula that is still worth reading with its numbers put in
_EXTRA_DIGITS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 24, 40)


class Working(NamedTuple):
    """A name, then the sides of its equation from the substitution to the value."""

    name: str
    sides: Sequence[Side]

    def __str__(self) -> str:
        return chain(self.name, *self.sides)

    @property
    def unsolved(self) -> str:
        return chain(self.name, self.sides[0])


class _Filled(NamedTuple):
    expr: Expr
    is_exact: bool  # whether no number in it was rounded


@lru_cache(maxsize=4096)
def _printed_ratio(ratio: tuple[int, int], extra: int) -> tuple[ex.Number, bool]:
    text, is_exact = given(Fraction(*ratio), extra)
    return ex.Number(Fraction(*Decimal(text.replace("−", "-")).as_integer_ratio()), text), is_exact


def _printed(x: Fraction, extra: int = 0) -> tuple[ex.Number, bool]:
    """The number as it is printed, and whether that is exact."""
    return _printed_ratio(x.as_integer_ratio(), extra)


def _abridged(expr: Expr) -> Expr:
    parts = expr.parts
    if all(len(total.parts) <= _MOST_TERMS for total in expr.all_of(ex.Sum)):
        return expr
    if isinstance(expr, ex.Sum) and len(parts) > _MOST_TERMS:
        parts = (*parts[:3], ex.OMITTED, parts[-1])
    return expr.with_parts(*[_abridged(part) for part in parts])


def _value(expr: Expr) -> Fraction | None:
    try:
        return exactly(expr)
    except ArithmeticError:
        return None


def _adding_up(fill: Callable[[int], _Filled], result: Fraction) -> _Filled:
    """With the fewest extra digits at which what is printed comes to the result as printed."""
    if (usual := fill(0)).is_exact:
        return usual
    shown = _printed(result)[0].value
    reach = last_place(result) / 2 if result else Fraction(0)
    while shown % (2 * reach or 1):  # it is printed whole, with more digits than usual
        reach /= 10
    for extra in _EXTRA_DIGITS:
        filled = fill(extra) if extra else usual
        value = _value(filled.expr)
        if filled.is_exact or value == shown or (value is not None and abs(value - shown) < reach):
            return filled
        if ex.OMITTED in filled.expr.walk():
            break
    return usual


def _digits_to_tell_from_1(element: ex.Element, x: Fraction) -> int:
    """Those that a rate keeps beyond the usual."""
    is_rate = element.symbol.size == 1 and not _printed(x)[1]
    return lost_digits(1 - float(x), float(x)) - 2 if is_rate else 0


def _substituted(update: Update, expr: Expr, result: Fraction) -> _Filled:
    elements = expr.all_of(ex.Element)

    def fill(extra: int) -> _Filled:
        numbers, is_exact = {}, True
        for element in elements:
            x = exact_value(update, element.symbol, element.index)
            digits = max(extra, _digits_to_tell_from_1(element, x))
            numbers[element], is_whole = _printed(x, digits)
            is_exact &= is_whole
        return _Filled(expr.substitute(numbers), is_exact)

    return _adding_up(fill, result)


def _term_by_term(opening: _Filled, result: Fraction) -> _Filled | None:
    """A sum's terms, or a quotient's two halves, each worked out from the numbers printed."""
    expr, is_sum = opening.expr, isinstance(opening.expr, ex.Sum)
    halves = expr.parts if isinstance(expr, ex.Quotient) else ()
    parts = ex.operands(expr, ex.Sum) if is_sum else halves
    bare = (part.parts[0] if isinstance(part, ex.Negative) else part for part in parts)
    if not any(part.parts for part in bare):
        return None
    values = [value for part in parts if (value := _value(part)) is not None]
    if len(values) < len(parts):
        return None
    if sum(map(bool, values)) < 2 and not (is_sum and opening.is_exact):
        return None

    def term(x: Fraction, extra: int) -> tuple[Expr, bool]:
        if x and not opening.is_exact:  # the last digits of a product of roundings mean nothing
            unit = last_place(x) / 10**extra
            x = round(x / unit) * unit
        is_subtracted = is_sum and x.numerator < 0
        number, is_exact = _printed(-x if is_subtracted else x, extra)
        return -number if is_subtracted else number, is_exact and opening.is_exact

    def fill(extra: int) -> _Filled:
        numbers, exact = zip(*(term(x, extra) for x in values), strict=True)
        return _Filled(type(expr)(*numbers), all(exact))

    return _adding_up(fill, result)


def _saturates(expr: Expr) -> bool:
    calls = expr.all_of(ex.Call)
    return any(call.function.saturates and _value(call.parts[0]) != 0 for call in calls)


def working(update: Update, step: Step, index: Index = (0, 0)) -> Working:
    symbol = step.symbol
    expr, result = update.model.element_formula(symbol, index), exact_value(update, symbol, index)
    if len((expr := _abridged(expr)).all_of(Expr)) > _MOST_PARTS:
        return Working(name(symbol, index), [given(result)])
    opening = _substituted(update, expr, result)
    is_true = not (expr.all_of(ex.Call) and _saturates(opening.expr))
    sides = [Side(written(opening.expr), opening.is_exact)]
    if middle := _term_by_term(opening, result):
        sides.append(Side(written(middle.expr), is_true and middle.is_exact))
    shown, is_whole = _printed(result)
    is_whole = is_whole and is_true and _value((middle or opening).expr) in (None, shown.value)
    return Working(name(symbol, index), [*sides, Side(shown.text, is_whole)])


def with_gap(lines: Document, n: int) -> Document:
    """The lines of the shown elements of n, saying how many are left out."""
    if len(lines) == n:
        return lines
    return [*lines[:-1], Line("code", f"  … {n - len(lines):,} more in the same way"), lines[-1]]


def shown_indices(symbol: Symbol) -> list[Index]:
    """A small matrix is worked whole."""
    most = MOST_LISTED * (1 + (min(symbol.shape) > 1 and symbol.size <= 2 * MOST_LISTED))
    return [symbol.index(position) for position in shown_elements(symbol.size, most)]


def step_lines(update: Update, step: Step) -> Document:
    lines: Document = [maths(str(working(update, step, i))) for i in shown_indices(step.symbol)]
    return with_gap(lines, step.symbol.size)


def value_of(update: Update, symbol: Symbol, most: int = MOST_LISTED) -> Side:
    """A number, a list, or a list of rows, with at most `most` items in each."""
    rows, columns = symbol.shape

    def number(i: int, j: int) -> Side:
        printed, is_exact = _printed(exact_value(update, symbol, (i, j)))
        return Side(printed.text, is_exact)

    def row(i: int) -> Side:
        return bracketed([number(i, j) for j in shown_elements(columns, most)], columns)

    if rows > 1:
        return bracketed([row(i) for i in shown_elements(rows, max(most // 2, 3))], rows)
    return row(0) if symbol.axes[1].is_numbered else number(0, 0)


def stated(update: Update, symbol: Symbol, most: int = MOST_LISTED) -> str:
    """v = [0.21, −0.09]"""
    return chain(name(symbol), value_of(update, symbol, most))
