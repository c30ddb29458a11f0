import json

import pyte
import pytest

from tests.picture.drawing import frame_of, random_frames, written


def cast_of(shots):
    header, *events = map(json.loads, written(".cast", shots).splitlines())
    return header, events


def replay(shots):
    """The terminal after each event."""
    header, events = cast_of(shots)
    screen = pyte.Screen(header["width"], header["height"])
    stream = pyte.Stream(screen)
    for _, _, output in events:
        stream.feed(output)
        yield screen


def test_the_header_says_nothing_of_the_host():
    header, _ = cast_of([(frame_of("abc", "def"), 1)])
    assert header == {"version": 2, "width": 3, "height": 2}


def test_repeats_merge_and_the_last_frame_is_held():
    _, events = cast_of([(frame_of("a"), 0.1), (frame_of("a"), 0.2), (frame_of("b"), 2)])
    assert [event[:2] for event in events] == [[0, "o"], [0.3, "o"], [2.3, "o"]]


def test_only_changed_rows_are_written_again():
    _, events = cast_of([(frame_of("same", "old "), 1), (frame_of("same", "new "), 1)])
    assert "new" in events[1][2]
    assert "same" not in events[1][2]


@pytest.mark.parametrize("seed", range(5))
def test_a_terminal_shows_every_frame(seed):
    frames = random_frames(seed)
    for frame, screen in zip([*frames, frames[-1]], replay((f, 1) for f in frames), strict=True):
        assert screen.cursor.hidden
        for y, row in enumerate(frame):
            for x, span in enumerate(row):
                cell = screen.buffer[y][x]
                colours = tuple(bytes.fromhex(cell.fg)), tuple(bytes.fromhex(cell.bg))
                assert (cell.data, *colours, cell.bold, cell.underscore, cell.italics) == span


@pytest.mark.parametrize("text", ["漢", "x̂y", "yx̂", "❤️", "👩‍💻"])
def test_wide_and_combining_characters_keep_the_grid(text):
    *_, screen = replay([(frame_of("top..", f"{text}|{text}"), 1)])
    assert screen.display[0] == "top.."
    assert screen.buffer[1][2].data == "|"


def test_escape_codes_in_text_are_not_obeyed():
    *_, screen = replay([(frame_of("a\x1b[2J\x9b\r\n\x07[b]"), 1)])
    assert screen.display == ["a[2J[b]"]
