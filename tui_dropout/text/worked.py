"""Arithmetic written as on paper: short numbers, and ≈ wherever rounding hides digits."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tui_dropout.core.arrays import Mask, Vector
from tui_dropout.text.formatting import NOISE

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
MOST_LISTED = 8


class Side(NamedTuple):
    """One side of an equation. It is not exact if a number in it was rounded."""

    text: str
    exact: bool = True

    def __str__(self) -> str:
        return self.text


def given(x: float) -> Side:
    """A number that was typed: however small, it is no rounding noise."""
    if x == 0:
        return Side("0")
    x = float(x)
    size = abs(x)
    plain = 1e-4 <= size < 1e12
    short = round(x, 4) if plain and size >= 1000 else float(f"{x:.7g}")
    is_exact = abs(short - x) <= size * 1e-12
    if not is_exact:
        short = round(x, 4) if plain and size >= 0.1 else float(f"{x:.4g}")
    text = repr(short).removesuffix(".0") if plain else f"{short:.7g}"
    return Side(re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−"), is_exact)


def number(x: float) -> Side:
    """A computed number."""
    return given(0.0 if abs(x) < NOISE else x)


def about(x: float) -> str:
    """A computed number in a sentence."""
    side = number(x)
    return side.text if side.exact else f"≈{side.text}"


def rough(x: float, digits: int = 4) -> str:
    """A measured number, of which a few digits say enough."""
    return given(float(f"{x:.{digits}g}")).text


def shown_elements(n: int, most: int = MOST_LISTED) -> Sequence[int]:
    """Every element of a short vector; the first few and the last of a long one."""
    return range(n) if n <= most else [*range(most - 2), n - 1]


def _joined(parts: Sequence[Side], joint: str, n: int) -> Side:
    """The shown elements of n, with … where the others would stand."""
    texts = [part.text for part in parts]
    if len(parts) < n:
        texts.insert(-1, "…")
    return Side(joint.join(texts), all(part.exact for part in parts))


def numbers(values: "Vector | Mask", most: int = MOST_LISTED) -> Side:
    parts = [number(float(values[j])) for j in shown_elements(len(values), most)]
    text, is_exact = _joined(parts, ", ", len(values))
    return Side(f"[{text}]", is_exact)


def added(terms: Sequence[Side], n: int) -> Side:
    text, is_exact = _joined(terms, " + ", n)
    return Side(text.replace("+ −", "− "), is_exact)


def total(terms: Sequence[float]) -> Side:
    """0.09 + 0.12 − 0.5"""
    return added([number(term) for term in terms], len(terms))


def substitute(formula: str, **values: Side) -> Side:
    """Put numbers for the letters: βv − ηg becomes 0.9(0.1) − 0.1(−1.2)."""
    used: list[Side] = []

    def put(match: re.Match[str]) -> str:
        side = values[match[0]]
        used.append(side)
        before = formula[match.start() - 1 : match.start()] if match.start() else "("
        is_factor = before not in " (/"
        is_signed = side.text.startswith("−") and before != "("
        return f"({side.text})" if is_factor or is_signed else side.text

    text = re.sub(f"[{''.join(values)}]", put, formula)
    return Side(text, all(side.exact for side in used))


def chain(name: str, *sides: Side) -> str:
    """name = side = side …, leaving out a side that only repeats the one before."""
    text, previous = name, Side("")
    for side in sides:
        if side.text != previous.text:
            text += f" {'=' if side.exact and previous.exact else '≈'} {side.text}"
            previous = side
    return text


def indexed(symbol: str, j: int) -> str:
    """Element j's symbol, counted from 1 as on paper."""
    return symbol + str(j + 1).translate(_SUBSCRIPTS)
