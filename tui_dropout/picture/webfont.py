"""The few glyphs that a picture uses, as a CSS rule that carries them."""

from base64 import b64encode
from collections.abc import Iterable
from io import BytesIO

from fontTools.subset import Options, Subsetter  # type: ignore[import-untyped]
from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

from tui_dropout.picture.font import FAMILY, Face, font_path


def font_face_rule(face: Face, characters: Iterable[str]) -> str:
    weight = "bold" if face.bold else "normal"
    style = "italic" if face.italic else "normal"
    data = b64encode(_subset(face, characters)).decode()
    return (
        f'@font-face{{font-family:"{FAMILY}";font-weight:{weight};font-style:{style};'
        f"src:url(data:font/woff;base64,{data})}}"
    )


def _subset(face: Face, characters: Iterable[str]) -> bytes:
    # Accents keep their placement. Ligatures go, because they would leave the grid.
    options = Options(layout_features=["mark", "mkmk"], hinting=False)
    options.drop_tables += ["FFTM", "GSUB"]
    subsetter = Subsetter(options)
    subsetter.populate(unicodes=map(ord, characters))
    woff = BytesIO()
    with TTFont(font_path(face), recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(woff)
    return woff.getvalue()
