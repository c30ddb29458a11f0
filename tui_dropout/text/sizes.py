"""Text past a limit, found in a few quick passes before anything reads it closely."""

import re

from tui_dropout.text.limits import MAX_DIGITS, MAX_ELEMENTS
from tui_dropout.text.refusal import Refusal

_DIGITS = b"0123456789"
_SEPARATORS = b" \t\r\n;&])"
_DIGITS_TO_ZERO = bytes.maketrans(_DIGITS + b".", b"0" * 11)
_OUTLINE = bytes.maketrans(_DIGITS + _SEPARATORS, b"0" * 10 + b" " * len(_SEPARATORS))
_NOT_IN_OUTLINE = bytes(set(range(256)) - set(_DIGITS + _SEPARATORS + b","))
# Each of these may come with digits that are no element of their own: 1 / 2, 2 × 10³, Out[3]:
_JOINERS = ("/", "⁄", "∕", "×", "·", "⋅", "*", "x", ":", "\\times", "\\cdot", "pt]")
_PIECE = 2**22


def too_many() -> Refusal:
    return Refusal(f"this vector has over {MAX_ELEMENTS:,} elements, the limit; give fewer")


def too_many_digits(span: tuple[int, int] | None = None) -> Refusal:
    return Refusal(f"a number has over {MAX_DIGITS:,} digits, the limit; shorten it", span)


def refuse_long_numbers(text: str) -> None:
    if len(text) > MAX_DIGITS:
        data, run = text.encode("ascii", "replace"), b"0" * (MAX_DIGITS + 1)
        if run in data.translate(_DIGITS_TO_ZERO, b"."):
            start = data.translate(_DIGITS_TO_ZERO).find(run)
            raise too_many_digits((start, start + len(run)))


def refuse_long_vector(text: str, spare: int = 0) -> None:
    """Never overcounts. What it lets through is counted exactly once it has been split."""
    if len(text) <= 2 * MAX_ELEMENTS:
        return
    most = MAX_ELEMENTS + spare + _other_numbers(text)
    commas_separate = "." in text
    groups = runs = 0  # of digits: 0,5 is one group of two runs
    for start in range(0, len(text), _PIECE):
        piece = text[start : start + _PIECE].encode("ascii", "replace")
        outline = piece.translate(_OUTLINE, _NOT_IN_OUTLINE)
        if start + _PIECE >= len(text):
            outline += b" "
        ends = outline.count(b"0 ")
        groups += ends + outline.count(b"0, ")
        runs += ends + outline.count(b"0,")
        commas_separate = commas_separate or b",0,0," in outline
        if (runs if commas_separate else max(groups, runs // 2)) > most:
            raise too_many()


def _other_numbers(text: str) -> int:
    """At most how many groups of digits are no elements."""
    count = sum(text.count(joiner) for joiner in _JOINERS if joiner[0] in text)
    if "=" in text:
        count += 4 * text.count("=")  # shape=(1, 1, 1, 3)
    if "dtype:" in text[-100:]:
        count += text.count("\n")  # the index of a pandas Series
    if re.match(r"\s*+\[1\] ", text[:100]):
        count += text.count("[")  # the index of each line that R prints
    return count
