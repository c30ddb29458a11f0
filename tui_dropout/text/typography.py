"""What word processors, PDFs and LaTeX do to numbers, undone.

Each rewrite keeps the text's length, so that a fault's place is also its place in what was typed.
"""

import re
from collections.abc import Callable

from tui_dropout.text.limits import MAX_DIGITS
from tui_dropout.text.quoting import quoted
from tui_dropout.text.refusal import Refusal

_LOOKALIKES = {
    "-": "−–—‐‑‒﹣－",
    "+": "＋",
    "/": "⁄∕",
    ",": "，、",
    ";": "；",
    "%": "％",
    "(": "（⟨",
    ")": "）⟩",
    "[": "［",
    "]": "］",
    '"': "“”„",
    "'": "‘’",
    " ": "\xa0\u2009\u202f\u3000",
    "": "\u200b\u200e\u200f\u2060\ufeff",  # unseen, so they take no place on screen either
}
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)

_GROUPED = r"(?<![\d.])[1-9]\d{0,2}%s"
_TYPESET_THOUSANDS = _GROUPED % r"(?:[\xa0\u2009\u202f]|\\,)\d{3}(?!\d)"
_PLAIN_THOUSANDS = _GROUPED % r" 0\d\d(?!\d)"


def _over(match: re.Match[str]) -> str:
    sign, top, bottom = match[1], (match[2] or match[3] or ""), (match[4] or match[5] or "")
    return f"{sign}{top.strip()}/{bottom.strip()}".removeprefix("--")


_LATEX: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\\\\(?:\[\w+\])?", ";"),
    (r"\\begin\{(?:array\}\{[clr| ]*|[pbBvV]?matrix\*?|smallmatrix)\}", "["),
    (r"\\end\{(?:array|[pbBvV]?matrix\*?|smallmatrix)\}", "]"),
    (r"\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle)(?![a-zA-Z])|\\[][(),;:! ]|\$|&", " "),
    (r"\\[lcv]?dots", "..."),
    (r"\\langle|\\\{", "("),
    (r"\\rangle|\\\}", ")"),
    (r"\\(?:times|cdot)", "×"),
    (r"(?<=\d)\{,\}(\d+)", r".\1"),
    (r"(?<![\d.])(-?)\\[dt]?frac ?(?:\{([^{}]*)\}|(\d)) ?(?:\{([^{}]*)\}|(\d))", _over),
    (r"\\%", "%"),
]


def rewrite(
    pattern: str, replacement: str | Callable[[re.Match[str]], str], text: str, flags: int = 0
) -> str:
    """re.sub, padded with spaces to the length of what it replaces."""

    def padded(match: re.Match[str]) -> str:
        if callable(replacement):
            return replacement(match).ljust(len(match[0]))
        return (match.expand(replacement) if "\\" in replacement else replacement).ljust(
            len(match[0])
        )

    return re.sub(pattern, padded, text, flags=flags)


def refuse_long_numbers(text: str) -> None:
    if len(text) > MAX_DIGITS:
        digits = text.encode("ascii", "replace").translate(_DIGITS_TO_ZERO, b".")
        if b"0" * (MAX_DIGITS + 1) in digits:
            raise Refusal(f"a number has over {MAX_DIGITS:,} digits, the limit; shorten it")


def _refuse_thousands(pattern: str, text: str) -> None:
    if match := re.search(pattern, text):
        raise Refusal(
            f"the space in {quoted(match[0])} may group thousands; leave it out of one number, "
            "or put a comma and a space between two",
            match.span(),
        )


def refuse_spaced_thousands(text: str) -> None:
    if re.search(r" 0\d\d", text):
        _refuse_thousands(_PLAIN_THOUSANDS, text)


def plain(text: str) -> str:
    """The same numbers in the characters of a keyboard, with no space inside any of them."""
    if any(space in text for space in ("\xa0", "\u2009", "\u202f", "\\,")):
        _refuse_thousands(_TYPESET_THOUSANDS, text)
    if not text.isascii():
        for simple, lookalikes in _LOOKALIKES.items():
            for lookalike in lookalikes:
                text = text.replace(lookalike, simple)
    if "\\" in text or "&" in text or (text.count("$") == 2 and text.rstrip(" .").endswith("$")):
        for pattern, replacement in _LATEX:
            text = rewrite(pattern, replacement, text)
    return _closed_up(text)


def _closed_up(text: str) -> str:
    if " %" in text:
        text = rewrite(r"(?<=[\d.]) +%", "%", text)
    if " /" in text or "/ " in text:
        text = rewrite(r"(?<=[\d.]) */ *([-+]?[\d.]+)", r"/\1", text)
    if "10" in text and any(mark in text for mark in "×·⋅*^"):
        text = rewrite(r"(?<=[\d.]) *[×·⋅*x] *(10[^\s,;\])]+)", r"×\1", text)
    if "- " in text or "+ " in text:
        # Only where no number stands before the sign: 1 - 2 might be a sum.
        text = rewrite(r"(^ *|[,;\[(] *)([-+]) +(?=[\d.])", _signed, text)
    return text


def _signed(match: re.Match[str]) -> str:
    return match[1].ljust(len(match[0]) - 1) + match[2]
