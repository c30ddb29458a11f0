"""DejaVu Sans Mono: where its files are, and which face draws a character."""

import unicodedata
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

from tui_dropout.picture.frame import Span
from tui_dropout.picture.grid import clusters
from tui_dropout.picture.shapes import shape_of

FAMILY = "DejaVu Sans Mono"
ADVANCE = 1233 / 2048  # the width of every glyph, in ems

_REPLACEMENT = "\ufffd"
# Scale and drop in pixels that match the subscripts and superscripts which the font does have.
_SCRIPTS = {"<sub>": (0.65, 1), "<super>": (0.65, -5)}


class Face(NamedTuple):
    bold: bool = False
    italic: bool = False


class Glyph(NamedTuple):
    """A character that its face has, to be drawn centred in a cell, `drop` below the baseline."""

    character: str
    face: Face
    scale: float = 1
    drop: int = 0


def face_of(span: Span) -> Face:
    return Face(span.bold, span.italic)


def glyphs_of(cluster: str, face: Face) -> list[Glyph]:
    """The glyphs to draw over one another for a cluster, or else the replacement character."""
    found = [glyph for character in cluster if (glyph := _find(character, face))]
    return found if len(found) == len(cluster) else [Glyph(_REPLACEMENT, Face())]


def missing_glyphs(text: str) -> set[str]:
    """The characters of `text` that a picture would show as the replacement character."""
    return {
        character
        for cluster, _ in clusters(text)
        if not shape_of(cluster)
        for character in cluster
        if not _find(character, Face())
    }


@cache
def font_path(face: Face) -> Path:
    # Matplotlib only carries the files: importing it would take longer than drawing a demo.
    style = "Bold" * face.bold + "Oblique" * face.italic
    name = f"DejaVuSansMono-{style}" if style else "DejaVuSansMono"
    relative = f"matplotlib/mpl-data/fonts/ttf/{name}.ttf"
    return Path(str(distribution("matplotlib").locate_file(relative)))


def _find(character: str, face: Face) -> Glyph | None:
    for fallback in (face, Face(face.bold), Face()):
        if ord(character) in _code_points(fallback):
            return Glyph(character, fallback)
    match unicodedata.decomposition(character).split():
        case [script, code] if script in _SCRIPTS and (plain := _find(chr(int(code, 16)), face)):
            return Glyph(plain.character, plain.face, *_SCRIPTS[script])
    return None


@cache
def _code_points(face: Face) -> frozenset[int]:
    with TTFont(font_path(face), lazy=True) as font:
        return frozenset(font.getBestCmap())
