"""One line being typed.

Textual's Input lays the screen out again for each key and renders all of its text, which a pasted
vector of a million numbers cannot afford.
"""

import re
from itertools import pairwise

from rich.cells import cell_len

from tui_dropout.text.quoting import printable
from tui_dropout.ui.rows import Row, Span

_WORD_REACH = 200


class Editor:
    def __init__(self, text: str = "") -> None:
        self.set(text)
        self._is_selected = bool(text)  # typing replaces it, unless the cursor is moved first

    def set(self, text: str, fault: tuple[int, int] | None = None) -> None:
        self.text, self.fault, self._is_selected = text, fault, False
        self.cursor = min(fault[1], len(text)) if fault else len(text)

    def insert(self, text: str) -> None:
        self._replace(0 if self._is_selected else self.cursor, self.cursor, text)

    def _replace(self, start: int, stop: int, text: str = "") -> None:
        self.text = self.text[:start] + text + self.text[stop:]
        self.cursor, self.fault, self._is_selected = start + len(text), None, False

    def _reached_by(self, motion: str) -> int:
        before = self.text[max(0, self.cursor - _WORD_REACH) : self.cursor]
        after = self.text[self.cursor : self.cursor + _WORD_REACH]
        return (
            self.cursor
            + {
                "left": -len(before[-1:]),
                "right": len(after[:1]),
                "word left": -len(re.findall(r"\S*\s*\Z", before)[0]),
                "word right": len(re.findall(r"\A\s*\S*", after)[0]),
                "start": -self.cursor,
                "end": len(self.text) - self.cursor,
            }[motion]
        )

    def move(self, motion: str) -> None:
        self.cursor, self._is_selected = self._reached_by(motion), False

    def delete(self, motion: str) -> None:
        start, stop = sorted((self.cursor, self._reached_by(motion)))
        self._replace(start, stop)

    def row(self, width: int, ghost: str = "", has_cursor: bool = True) -> Row:
        """The stretch round the cursor. `ghost` is shown faintly after the text."""
        start = max(0, self.cursor - width + 2)
        while start < self.cursor and cell_len(_shown(self.text[start : self.cursor])) > width - 2:
            start += 1
        stop = min(len(self.text), start + width)
        low, high = self.fault or (0, 0)
        marks = {start, stop, low, high, self.cursor, self.cursor + 1}
        cuts = sorted(mark for mark in marks if start <= mark <= stop)
        plain = "selected bold" if self._is_selected else "text"
        row = [Span("…", "dim")] if start else []
        for begin, end in pairwise(cuts):
            is_cursor = has_cursor and begin == self.cursor
            role = "cursor" if is_cursor else "fault" if low <= begin < high else plain
            row.append(Span(_shown(self.text[begin:end]), role))
        if has_cursor and self.cursor == len(self.text):
            return [*row, Span(ghost[:1] or " ", "cursor"), Span(ghost[1:], "dim")]
        return [*row, Span(ghost, "dim")]


def _shown(text: str) -> str:
    return printable(text.replace("\n", "⏎"))
