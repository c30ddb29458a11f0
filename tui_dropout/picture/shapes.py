"""Box, block and Braille characters as polygons in a cell's pixels.

A font's own would leave gaps between cells. Unicode's names spell out the geometry, as in
"BOX DRAWINGS DOWN LIGHT AND RIGHT HEAVY", so the shapes are read from the names.
"""

import math
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tui_dropout.picture.grid import CELL_HEIGHT, CELL_WIDTH

# Always clockwise, so that polygons which overlap in one SVG path leave no hole.
Polygon = tuple[tuple[float, float], ...]

_THICKNESS = {"LIGHT": 1, "SINGLE": 1, "HEAVY": 3, "DOUBLE": 5}
_SIDES = {
    **{side: (side,) for side in ("LEFT", "RIGHT", "UP", "DOWN")},
    "HORIZONTAL": ("LEFT", "RIGHT"),
    "VERTICAL": ("UP", "DOWN"),
}
_OPPOSITE = {"LEFT": "RIGHT", "RIGHT": "LEFT", "UP": "DOWN", "DOWN": "UP"}
_DASHES = {"DOUBLE": 2, "TRIPLE": 3, "QUADRUPLE": 4}
_NUMERATORS = {"ONE": 1, "THREE": 3, "FIVE": 5, "SEVEN": 7}
_DENOMINATORS = {"QUARTER": 4, "EIGHTH": 8}
_SHADES = {"░": 0.25, "▒": 0.5, "▓": 0.75}
_BRAILLE_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))  # by bit
# The middle of a pixel, so that lines of odd thickness have sharp edges.
_CENTRE_X = (CELL_WIDTH - 1) // 2 + 0.5
_CENTRE_Y = (CELL_HEIGHT - 1) // 2 + 0.5


class Shape(NamedTuple):
    polygons: tuple[Polygon, ...]
    opacity: float = 1


@lru_cache(maxsize=1024)
def shape_of(cluster: str) -> Shape | None:
    """The shape that draws a cluster, or None if it is the font's to draw."""
    if len(cluster) != 1:
        return None
    if cluster in _SHADES:
        return Shape((rectangle(0, 0, CELL_WIDTH, CELL_HEIGHT),), _SHADES[cluster])
    if "─" <= cluster <= "╿":
        return Shape(tuple(_box(unicodedata.name(cluster))))
    if is_block(cluster):
        return Shape(tuple(_block(unicodedata.name(cluster))))
    if "\u2800" <= cluster <= "\u28ff":
        return Shape(tuple(_braille(ord(cluster))))
    return None


def is_block(character: str) -> bool:
    return "▀" <= character <= "▟"


def rectangle(left: float, top: float, right: float, bottom: float) -> Polygon:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _braille(bits: int) -> Iterator[Polygon]:
    for bit, (column, row) in enumerate(_BRAILLE_DOTS):
        if bits >> bit & 1:
            left, top = column * CELL_WIDTH // 2 + 1, row * CELL_HEIGHT // 4 + 1
            yield rectangle(left, top, left + 3, top + 3)


def _block(name: str) -> Iterator[Polygon]:
    match name.split():
        case ["QUADRANT", *_]:
            for quadrant in name.split(" AND "):
                yield _block_against(quadrant.split(), 0.5)
        case [side, numerator, denominator, "BLOCK"]:
            share = _NUMERATORS[numerator] / _DENOMINATORS[denominator.removesuffix("S")]
            yield _block_against([side], share)
        case [side, "HALF", "BLOCK"]:
            yield _block_against([side], 0.5)
        case _:
            yield rectangle(0, 0, CELL_WIDTH, CELL_HEIGHT)


def _block_against(sides: list[str], share: float) -> Polygon:
    return rectangle(
        round(CELL_WIDTH * (1 - share)) if "RIGHT" in sides else 0,
        round(CELL_HEIGHT * (1 - share)) if "LOWER" in sides else 0,
        round(CELL_WIDTH * share) if "LEFT" in sides else CELL_WIDTH,
        round(CELL_HEIGHT * share) if "UPPER" in sides else CELL_HEIGHT,
    )


def _box(name: str) -> Iterator[Polygon]:
    match name.removeprefix("BOX DRAWINGS ").split():
        case [_, "ARC", vertical, "AND", horizontal]:
            yield _rounded_corner(
                1 if horizontal == "RIGHT" else -1, 1 if vertical == "DOWN" else -1
            )
        case [_, "DIAGONAL", "CROSS"]:
            yield from (_diagonal(0), _diagonal(CELL_WIDTH))
        case [_, "DIAGONAL", "UPPER", side, *_]:
            yield _diagonal(0 if side == "LEFT" else CELL_WIDTH)
        case [weight, count, "DASH", direction]:
            yield from _dashes(direction == "HORIZONTAL", _THICKNESS[weight], _DASHES[count])
        case words:
            arms = _arms(" ".join(words))
            for side in arms:
                yield from _arm(side, arms)


def _arms(name: str) -> dict[str, int]:
    """The thickness of the line from the centre to each side that has one."""
    arms: dict[str, int] = {}
    thickness = 0
    for clause in name.split(" AND "):
        words = clause.split()
        # A clause that names no weight shares that of the one before.
        thickness = next((_THICKNESS[word] for word in words if word in _THICKNESS), thickness)
        arms |= {side: thickness for word in words for side in _SIDES.get(word, ())}
    return arms


def _arm(side: str, arms: dict[str, int]) -> Iterator[Polygon]:
    """One side's line, or pair of lines, reaching as far past the centre as its join needs."""
    double = _THICKNESS["DOUBLE"]
    horizontal = side in _SIDES["HORIZONTAL"]
    before, after = (
        arms.get(flank, 0) for flank in _SIDES["VERTICAL" if horizontal else "HORIZONTAL"]
    )
    to_far_edge = max(before, after, 1) / 2
    to_near_line = 1 - double / 2
    if arms[side] == double:
        lines = [
            (offset, 1, to_near_line if flank == double else to_far_edge)
            for offset, flank in ((-2, before), (2, after))
        ]
    else:
        ends_at_pair = before == after == double and _OPPOSITE[side] not in arms
        lines = [(0, arms[side], to_near_line if ends_at_pair else to_far_edge)]
    centre, length = (_CENTRE_X, CELL_WIDTH) if horizontal else (_CENTRE_Y, CELL_HEIGHT)
    for offset, thickness, reach in lines:
        start, end = (0, centre + reach) if side in ("LEFT", "UP") else (centre - reach, length)
        yield _line(horizontal, start, end, thickness, offset)


def _dashes(horizontal: bool, thickness: int, count: int) -> Iterator[Polygon]:
    pitch = (CELL_WIDTH if horizontal else CELL_HEIGHT) / count
    for dash in range(count):
        yield _line(horizontal, round(dash * pitch), round((dash + 0.6) * pitch), thickness)


def _line(horizontal: bool, start: float, end: float, thickness: int, offset: int = 0) -> Polygon:
    edge = (_CENTRE_Y if horizontal else _CENTRE_X) + offset - thickness / 2
    if horizontal:
        return rectangle(start, edge, end, edge + thickness)
    return rectangle(edge, start, edge + thickness, end)


def _diagonal(top: int) -> Polygon:
    bottom = CELL_WIDTH - top
    return (top - 0.6, 0), (top + 0.6, 0), (bottom + 0.6, CELL_HEIGHT), (bottom - 0.6, CELL_HEIGHT)


def _rounded_corner(x_sign: int, y_sign: int) -> Polygon:
    """A quarter circle with a straight tail to each of the two sides that the signs point at."""
    radius = CELL_WIDTH // 2 - 1
    pivot_x, pivot_y = _CENTRE_X + x_sign * radius, _CENTRE_Y + y_sign * radius
    side_x, side_y = CELL_WIDTH * (x_sign > 0), CELL_HEIGHT * (y_sign > 0)

    def edge(distance: float) -> Polygon:
        arc = [
            (
                pivot_x - x_sign * distance * math.cos(angle),
                pivot_y - y_sign * distance * math.sin(angle),
            )
            for angle in map(math.radians, range(0, 91, 15))
        ]
        return (arc[0][0], side_y), *arc, (side_x, arc[-1][1])

    outline = edge(radius + 0.5) + edge(radius - 0.5)[::-1]
    return outline if x_sign == y_sign else outline[::-1]
