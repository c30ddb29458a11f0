"""The numbers that people mean by floats: 0.1 is a tenth, and 0.3333333333333333 a third."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

_LARGEST_DENOMINATOR = 10**6


def _as_written(text: str) -> Fraction:
    return Fraction(*Decimal(text).as_integer_ratio())  # Fraction's own parser is slow


@lru_cache(maxsize=1024)
def meant(x: float) -> Fraction:
    x = float(x)
    if float(short := f"{x:.15g}") == x:
        return _as_written(short)
    simple = Fraction(x).limit_denominator(_LARGEST_DENOMINATOR)
    return simple if float(simple) == x else _as_written(repr(x))


@lru_cache(maxsize=16)
def complement(probability: float) -> float:
    """1 − probability as done on paper: 1 − 0.8 is 0.2, not 0.19999999999999996."""
    return float(1 - meant(probability))


@lru_cache(maxsize=16)
def keep_share(p: float) -> float:
    """1 − p as any program has it, unless p is so near 1 that this would show in an answer."""
    return 1 - p if math.isclose(1 - p, complement(p), rel_tol=1e-14) else complement(p)
