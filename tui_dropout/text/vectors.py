"""A vector, as people type or paste it: the one reader for commands, fields, answers and files."""

import re
from itertools import islice

import numpy as np

from tui_dropout.core.arrays import Mask, Vector, frozen
from tui_dropout.text import typography
from tui_dropout.text.formatting import exact
from tui_dropout.text.limits import MAX_ELEMENTS
from tui_dropout.text.numbers import token_value
from tui_dropout.text.refusal import Refusal

# On these characters float() agrees with `token_value`, unless it overflows or underflows.
_BARE = re.compile(r"[0-9.eE+\- ]*")
_LONGEST_SAFE = 300  # digits that cannot overflow or underflow without an exponent
_SEPARATORS_IN_WRAPPING = 16


def too_many() -> Refusal:
    return Refusal(f"this vector has over {MAX_ELEMENTS:,} elements, the limit; give fewer")


def refuse_if_plainly_too_long(text: str) -> None:
    """At once, before any slower look at the text."""
    if len(text) > MAX_ELEMENTS:
        most = max(map(text.count, (",", ";", "&", "[", "(")))
        if most > MAX_ELEMENTS + _SEPARATORS_IN_WRAPPING:
            raise too_many()


def read_vector(text: str) -> Vector:
    is_bare = _BARE.fullmatch(text) and "- " not in text
    if not is_bare:
        refuse_if_plainly_too_long(text)
    typography.refuse_long_numbers(text)
    if not is_bare:
        text = _spaced(text)
    tokens = text.split(None, MAX_ELEMENTS)
    if len(tokens) > MAX_ELEMENTS:
        raise too_many()
    if not tokens:
        raise Refusal("there are no numbers; type them with spaces between, as in 4 8 2 6")
    typography.refuse_spaced_thousands(text)
    values = _values(tokens, text, bool(is_bare))
    if "\n" in text:
        _refuse_table(text, len(tokens))
    return frozen(values)


def _spaced(text: str) -> str:
    """Each number where it was, with only spaces between, and line ends between rows."""
    from tui_dropout.text import commas, printouts

    text = printouts.unwrapped(typography.plain(text))
    for ellipsis in ("...", "…", "⋯", "⋮"):
        if (place := text.find(ellipsis)) >= 0:
            raise Refusal(
                "the print-out is cut short with '...', so numbers are missing; print all of it, "
                "as x.tolist() does",
                (place, place + len(ellipsis)),
            )
    if '"' in text or "'" in text:
        text = commas.unquoted(text)
    opener = text.lstrip()[:1] if text.lstrip()[:1] in ("[", "(", "{") else ""
    if any(bracket in text for bracket in "[](){}"):
        text = printouts.without_brackets(text)
    if "," in text:
        text = commas.with_points(text, opener)
    if "," in text or ";" in text:
        if gap := re.match(r"\s*[,;]", text) or re.search(r"[,;]\s*[,;](?=[\s,;]*[^\s,;])", text):
            place = gap.end() - 1
            raise Refusal(
                f"a number is missing before '{text[place]}'; put it in, or remove the mark",
                (place, place + 1),
            )
        printouts.refuse_rows(text)
        text = text.replace(",", " ").replace(";", " ")
    return text.replace("\n", " ") if opener else text


def _values(tokens: list[str], text: str, is_bare: bool) -> Vector:
    """float() where it is safe, and the full reader for every token where it is not."""
    if is_bare or _BARE.fullmatch(text.replace("\n", " ").replace("\t", " ")):
        try:
            values = np.fromiter(map(float, tokens), np.float64, len(tokens))
        except ValueError:
            pass
        else:
            if "e" in text or "E" in text or len(text) > _LONGEST_SAFE:
                for index in np.flatnonzero(np.isinf(values) | (values == 0)).tolist():
                    if tokens[index].strip("-0."):
                        _value(tokens, index, text)
            return values
    return np.array([_value(tokens, index, text) for index in range(len(tokens))])


def _value(tokens: list[str], index: int, text: str) -> float:
    try:
        return token_value(tokens[index])
    except Refusal as refusal:
        place = next(islice(re.finditer(r"\S+", text), index, None))
        where = f"element {index + 1:,}: " if len(tokens) > 1 else ""
        raise Refusal(f"{where}{refusal}", place.span()) from None


def _refuse_table(text: str, count: int) -> None:
    rows = text.strip()
    if "\n" in rows and count > 1 and (wide := re.search(r"\S[^\S\n]+\S", text)):
        raise Refusal(
            "this is a table of several columns, not a vector; keep one row or one column, or put "
            "[ ] round it if it is one list",
            wide.span(),
        )


def as_mask(values: Vector) -> Mask:
    wrong = (values != 0) & (values != 1)
    if wrong.any():
        j = int(wrong.argmax())
        raise Refusal(
            f"element {j + 1:,} is {exact(float(values[j]))}, but a mask holds only 1 (kept) and "
            "0 (dropped)"
        )
    kept: Mask = values == 1
    return frozen(kept)


def read_bits(text: str) -> Vector:
    """A mask's numbers: [True, False] will do, and 0,1 can only be two elements."""
    if "True" in text or "False" in text:
        text = re.sub(r"\bTrue\b", "1   ", re.sub(r"\bFalse\b", "0    ", text))
    return read_vector(text.replace(",", " ") if re.fullmatch("[01],[01]", text) else text)
