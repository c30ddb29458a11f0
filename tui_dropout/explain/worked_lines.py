"""A step with one element's numbers put in. A line gets the digits that make it add up."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tui_dropout.core import expressions as ex
from tui_dropout.core.expressions import Expr, Index, Symbol
from tui_dropout.core.steps import Step
from tui_dropout.core.update import Update
from tui_dropout.explain.document import Document, Line, maths
from tui_dropout.explain.exact_values import Ratio, exact_ratio, exactly
from tui_dropout.explain.notation import name, written
from tui_dropout.text.equations import (
    MOST_LISTED,
    Side,
    as_decimal,
    bracketed,
    chain,
    given,
    last_place,
    lost_digits,
    rounded,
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
def _printed(x: Ratio, extra: int = 0) -> tuple[ex.Number, bool]:
    """The number as it is printed, and whether that is exact."""
    text, is_exact = given(as_decimal(*x), extra)
    return ex.Number(_read(text).as_integer_ratio(), text), is_exact


def _read(text: str) -> Decimal:
    return Decimal(text.replace("−", "-"))


def _size(expr: Expr) -> int:
    return len(expr.all_of(Expr))


def _abridged(expr: Expr) -> Expr:
    parts = expr.parts
    if all(len(total.parts) <= _MOST_TERMS for total in expr.all_of(ex.Sum)):
        return expr
    if isinstance(expr, ex.Sum) and len(parts) > _MOST_TERMS:
        parts = (*parts[:3], ex.OMITTED, parts[-1])
    return expr.with_parts(*[_abridged(part) for part in parts])


def _gap(one: Ratio, other: Ratio) -> Decimal:
    return as_decimal(abs(one[0] * other[1] - other[0] * one[1]), one[1] * other[1])


def _adding_up(fill: Callable[[int], _Filled], result: Ratio) -> _Filled:
    """With the fewest extra digits at which what is printed comes to the result as printed."""
    if (usual := fill(0)).is_exact:
        return usual
    shown = _printed(result)[0]
    # It may be printed whole, with more digits than usual.
    unit = min(last_place(as_decimal(*result)), Decimal(f"1e{_read(shown.text).as_tuple()[2]}"))
    for extra in _EXTRA_DIGITS:
        filled = fill(extra) if extra else usual
        if filled.is_exact or (value := exactly(filled.expr)) == shown.value:
            return filled
        if value and result[0] and _gap(value, shown.value) < unit / 2:
            return filled
        if ex.OMITTED in filled.expr.walk():
            break
    return usual


def _substituted(update: Update, expr: Expr, result: Ratio) -> _Filled:
    def fill(extra: int) -> _Filled:
        numbers, is_exact = {}, True
        for element in expr.all_of(ex.Element):
            x = exact_ratio(update, element.symbol, element.index)
            number, is_whole = _printed(x, extra)
            if not is_whole and element.symbol.size == 1:  # a rate keeps what tells it from 1
                share = x[0] / x[1]
                number, is_whole = _printed(x, max(extra, lost_digits(1 - share, share) - 2))
            numbers[element], is_exact = number, is_exact and is_whole
        return _Filled(expr.substitute(numbers), is_exact)

    return _adding_up(fill, result)


def _term_by_term(opening: _Filled, result: Ratio) -> _Filled | None:
    """A sum's terms, or a quotient's two halves, each worked out from the numbers printed."""
    expr, is_sum = opening.expr, isinstance(opening.expr, ex.Sum)
    if not is_sum and not isinstance(expr, ex.Quotient):
        return None
    parts = ex.operands(expr, ex.Sum) if is_sum else expr.parts
    if not any((part.parts[0] if isinstance(part, ex.Negative) else part).parts for part in parts):
        return None
    values = [value for value in map(exactly, parts) if value]
    if len(values) < len(parts):
        return None
    if not (is_sum and opening.is_exact) and len([x for x in values if x[0]]) < 2:
        return None

    def fill(extra: int) -> _Filled:
        numbers, is_exact = list[Expr](), opening.is_exact
        for above, below in values:
            if not opening.is_exact:  # the last digits of a product of roundings mean nothing
                above, below = rounded(as_decimal(above, below), extra).as_integer_ratio()
            number, is_whole = _printed((abs(above) if is_sum else above, below), extra)
            numbers.append(-number if is_sum and above < 0 else number)
            is_exact &= is_whole
        return _Filled(type(expr)(*numbers), is_exact)

    return _adding_up(fill, result)


def _saturates(expr: Expr) -> bool:
    calls = expr.all_of(ex.Call)
    return any(call.function.saturates and exactly(call.parts[0]) != (0, 1) for call in calls)


def working(update: Update, step: Step, index: Index = (0, 0)) -> Working:
    symbol = step.symbol
    expr, result = update.model.element_formula(symbol, index), exact_ratio(update, symbol, index)
    shown, is_whole = _printed(result)
    if _size(expr) > _MOST_TERMS and _size(expr := _abridged(expr)) > _MOST_PARTS:
        return Working(name(symbol, index), [Side(shown.text, is_whole)])
    opening = _substituted(update, expr, result)
    is_true = not (expr.all_of(ex.Call) and _saturates(opening.expr))
    sides = [Side(written(opening.expr), opening.is_exact)]
    if middle := _term_by_term(opening, result):
        sides.append(Side(written(middle.expr), is_true and middle.is_exact))
    is_whole = is_whole and is_true and exactly((middle or opening).expr) in (None, shown.value)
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
        printed, is_exact = _printed(exact_ratio(update, symbol, (i, j)))
        return Side(printed.text, is_exact)

    def row(i: int) -> Side:
        return bracketed([number(i, j) for j in shown_elements(columns, most)], columns)

    if rows > 1:
        return bracketed([row(i) for i in shown_elements(rows, max(most // 2, 3))], rows)
    return row(0) if symbol.axes[1].is_numbered else number(0, 0)


def stated(update: Update, symbol: Symbol, most: int = MOST_LISTED) -> str:
    """v = [0.21, −0.09]"""
    return chain(name(symbol), value_of(update, symbol, most))
