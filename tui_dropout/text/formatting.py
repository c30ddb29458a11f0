"""Numbers as answers, as commands, and in comparisons."""

from collections.abc import Iterator
from math import hypot
from typing import Any

import numpy as np

from tui_dropout.core.arrays import Vector

NOISE = 1e-12  # anything smaller is what float arithmetic leaves of a zero
_SMALLEST_PLAIN, _LARGEST_PLAIN = 0.00005, 1e12
_CHUNK = 2048
_BITS = bytes.maketrans(b"\0\1", b"01")
_TYPED_DECIMALS = 8


def answer(x: float) -> str:
    """Four decimals, or an exponent where they would hide the value. Never -0.0000."""
    size = abs(x)
    if _SMALLEST_PLAIN <= size <= _LARGEST_PLAIN:
        return f"{x:.4f}"
    return "0.0000" if size < NOISE else f"{x:.4e}"


def answers(values: "np.ndarray[Any, Any]") -> str:
    """A vector on one line; a mask as 0 and 1."""
    if len(values) > _CHUNK:
        return " ".join(map(answers, _chunks(values)))
    if values.dtype.kind == "b":
        return " ".join(values.tobytes().translate(_BITS).decode())
    # One format call for them all is twice as quick, and right unless a number needs more care.
    numbers = values.tolist()
    text = " %.4f" * len(numbers) % tuple(numbers)
    is_plain = "-0.0000" not in text and text.count(" 0.0000") == numbers.count(0)
    if is_plain and hypot(*numbers) < _LARGEST_PLAIN:
        return text[1:]
    return " ".join(map(answer, numbers))


def _chunks(values: Vector) -> Iterator[Vector]:
    return (values[start : start + _CHUNK] for start in range(0, len(values), _CHUNK))


def exact(x: float) -> str:
    """The shortest text that reads back as x."""
    return repr(x + 0.0).removesuffix(".0")


def exacts(values: Vector) -> str:
    is_long = len(values) > _CHUNK
    return " ".join(map(exacts, _chunks(values)) if is_long else map(exact, values.tolist()))


def comparison(u: float, p: float) -> tuple[str, str]:
    """u and p, with as many decimals as it takes for them to compare as the true values do."""
    is_short = round(p, _TYPED_DECIMALS) == p
    for decimals in range(4, 16):
        places = _TYPED_DECIMALS if is_short else decimals
        shown_u, shown_p = round(u, decimals), round(p, places)
        # TRACE shows u alone, so it must hold against the true p too.
        if shown_u < 1 and _order(u, p) == _order(shown_u, p) == _order(shown_u, shown_p):
            if shown_p in (0, 1):  # which p must not seem to be, unless it is
                return f"{u:.{decimals}f}", exact(p)
            return f"{u:.{decimals}f}", f"{p:.{places}f}".rstrip("0")
    return exact(u), exact(p)


def shown_draw(u: float, p: float) -> str:
    """A draw's side of `comparison`. Nearly every draw is far enough from p for four decimals."""
    return f"{u:.4f}" if abs(u - p) > 2e-4 and u < 0.9999 else comparison(u, p)[0]


def _order(a: float, b: float) -> tuple[bool, bool]:
    return a < b, a > b


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"


def listed(items: "list[str]", joint: str = "and") -> str:
    """a, b and c."""
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {joint} {items[-1]}"
