from rich.segment import ControlType, Segment
from rich.style import Style

from tui_dropout.picture.frame import Span, row_from_segments


def row_of(*pieces):
    return row_from_segments(Segment(text, Style.parse(style)) for text, style in pieces)


def test_neighbours_that_look_alike_are_joined():
    plain = "#010203 on #040506"
    row = row_of(
        ("a", plain), ("", "red"), ("b", "reverse #040506 on #010203"), ("c", f"b u i {plain}")
    )
    assert row == (
        Span("ab", (1, 2, 3), (4, 5, 6)),
        Span("c", (1, 2, 3), (4, 5, 6), bold=True, underline=True, italic=True),
    )


def test_dim_text_fades_towards_its_background():
    assert row_of(("a", "dim #646400 on #000064")) == (Span("a", (66, 66, 34), (0, 0, 100)),)


def test_control_segments_are_left_out():
    assert row_from_segments([Segment("\x1b[H", None, [(ControlType.HOME,)])]) == ()
