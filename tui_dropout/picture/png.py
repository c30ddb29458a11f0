"""A frame as a full-colour PNG."""

from typing import BinaryIO

import numpy as np
from PIL import Image

from tui_dropout.picture.frame import Frame
from tui_dropout.picture.raster import OVERHANG, Pixels, Tile, assemble, coverage, tiles_of


def write(frame: Frame, file: BinaryIO) -> None:
    numbers: dict[Tile, int] = {}
    layout = [[numbers.setdefault(tile, len(numbers)) for tile in row] for row in tiles_of(frame)]
    pixels = assemble(np.array([_paint(tile) for tile in numbers]), layout)
    Image.fromarray(pixels[OVERHANG:-OVERHANG]).save(file, "PNG")


def _paint(tile: Tile) -> Pixels:
    opacity = coverage(tile.mark)[..., np.newaxis] / 255
    pixels: Pixels = np.rint(opacity * tile.colour + (1 - opacity) * tile.background).astype(
        np.uint8
    )
    return pixels
