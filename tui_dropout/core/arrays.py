"""Names for the arrays that the mathematics passes around."""

import math
from typing import Any, TypeAlias, TypeVar

import numpy as np

Vector: TypeAlias = "np.ndarray[Any, np.dtype[np.float64]]"
Floats: TypeAlias = "np.ndarray[Any, np.dtype[np.floating[Any]]]"
Mask: TypeAlias = "np.ndarray[Any, np.dtype[np.bool_]]"
States: TypeAlias = "np.ndarray[Any, np.dtype[np.uint32]]"
Numbers: TypeAlias = "np.ndarray[Any, Any]"  # any of those

AnyArray = TypeVar("AnyArray", bound=Numbers)


def frozen(array: AnyArray) -> AnyArray:
    """Make an array read-only, so that states can share it."""
    array.setflags(write=False)
    return array


def vector(*numbers: float) -> Vector:
    return frozen(np.array(numbers, dtype=np.float64))


def spread(values: Any, shape: tuple[int, ...]) -> Numbers:
    """As many values as the shape holds, row by row, or fewer that are repeated to fill it."""
    array: Numbers = np.asarray(values)
    if array.size == (size := math.prod(shape)):
        return array.reshape(shape)
    # A view saves memory, but takes longer to make than a short array.
    return np.full(shape, array) if size < 1000 else np.broadcast_to(array, shape)
